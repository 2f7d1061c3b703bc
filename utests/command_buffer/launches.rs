//! Recorded launches: their ranges and their arguments.
//!
//! Spec: OpenCL API, Recording Commands to a Command-Buffer

use super::support::arguments::{Arguments, CHANGES, Choice, FIRST, NO_INPUT, SECOND};
use super::support::calls::{create, finalize, replay};
use super::support::device::{queue, require_capability, skip_unless};
use super::support::memory::{Kind, TEXEL};
use super::support::recording::record;
use super::support::samples::{Command, Sample};
use super::support::scene::Scene;
use super::support::shapes::Shapes;
use super::support::{COMMAND_BUFFER, kernel};
use crate::support::tables::Row;
use cl_utest::api::{Info, create_sampler};
use cl_utest::sys::*;
use cl_utest::{NdRange, Need, Outcome, Source, Test, constant, make_utest};

fn ranges() -> [Row<NdRange>; 7] {
    [
        Row("one_item", NdRange::new([1], [1])),
        Row("offset_1d", NdRange::new([20], [4]).offset([7])),
        Row("plain_2d", NdRange::new([6, 9], [2, 3])),
        Row("offset_2d", NdRange::new([6, 9], [2, 3]).offset([0, 11])),
        Row("offset_3d", NdRange::new([4, 9, 5], [2, 3, 1]).offset([5, 1, 13])),
        Row("any_local_1d", NdRange::any_local([37]).offset([3])),
        Row("any_local_3d", NdRange::any_local([3, 7, 5])),
    ]
}

/// Each replay of a launch has the dimensions, offset and sizes of its recording.
///
/// Kernel: command_buffer.cl write_shape
/// Table: ranges
fn nd_range(t: &Test, Row(_, range): Row<NdRange>) -> Outcome {
    let shapes = Shapes::new(t, &[range])?;
    let commands = create(&[&shapes.queue], &[])?;
    record(&commands).launch(&shapes.kernel, range)?;
    finalize(&commands)?;
    for round in 1..=2 {
        replay(&commands, &shapes.queue)?;
        shapes.expect(t, &format!("replay {round}"), range)?;
    }
    Ok(())
}
make_utest!(nd_range, requires = [COMMAND_BUFFER], params = ranges());

/// From OpenCL 2.1 on, a launch with a global size of 0 succeeds and runs nothing.
///
/// Kernel: command_buffer.cl write_shape
fn launch_of_no_items(t: &Test) -> Outcome {
    nd_range(t, Row("", NdRange { global: [0, 1, 1], ..NdRange::any_local([1]) }))
}
make_utest!(launch_of_no_items, requires = [COMMAND_BUFFER, Need::OpenCl(2, 1)]);

/// A recorded launch keeps the arguments that its kernel had, and the kernel keeps those that it is given later.
///
/// Kernel: command_buffer.cl combine
/// Table: command_buffer/support/arguments.rs CHANGES
fn keeps_arguments(t: &Test, Row(_, later): Row<Choice>) -> Outcome {
    let arguments = Arguments::new(t)?;
    let commands = create(&[&arguments.queue], &[])?;
    arguments.set(FIRST)?;
    arguments.record(record(&commands))?;
    arguments.change(FIRST, later)?;
    finalize(&commands)?;
    for round in 1..=2 {
        replay(&commands, &arguments.queue)?;
        arguments.expect(t, &format!("after replay {round}"), &[FIRST])?;
        arguments.launch()?;
        arguments.expect(t, &format!("after ordinary launch {round}"), &[later])?;
    }
    commands.release()?;
    arguments.launch()?;
    arguments.expect(t, "after the release", &[later])
}
make_utest!(keeps_arguments, requires = [COMMAND_BUFFER], params = CHANGES);

/// Each recording of one kernel takes the arguments of its own moment, among them a NULL buffer.
///
/// Kernel: command_buffer.cl combine
fn kernel_recorded_twice(t: &Test) -> Outcome {
    let arguments = Arguments::new(t)?;
    let commands = create(&[&arguments.queue], &[])?;
    for choice in [SECOND, NO_INPUT] {
        arguments.set(choice)?;
        arguments.record(record(&commands))?;
    }
    finalize(&commands)?;
    replay(&commands, &arguments.queue)?;
    arguments.expect(t, "after the replay", &[SECOND, NO_INPUT])
}
make_utest!(kernel_recorded_twice, requires = [COMMAND_BUFFER]);

/// A recorded launch may take images and a sampler, and the sampler outlives the command buffer.
///
/// Kernel: command_buffer.cl shift_right shift_right_without_sampler
fn image_arguments(t: &Test, Row(_, has_sampler): Row<bool>) -> Outcome {
    let kernel = kernel(t, if has_sampler { "shift_right" } else { "shift_right_without_sampler" })?;
    let mut scene = Scene::new(t, Sample(Command::Barrier, Kind::Image2d, Kind::Image2d))?;
    let sampler =
        create_sampler(t.context(), false, constant!(CL_ADDRESS_CLAMP_TO_EDGE), constant!(CL_FILTER_NEAREST))?;
    let ([width, height, _], commands) = (Kind::Image2d.whole().region, create(&[&scene.queue], &[])?);
    if has_sampler {
        kernel.set_args((&scene.from, &sampler, &scene.to))
    } else {
        kernel.set_args((&scene.from, &scene.to))
    }?;
    record(&commands).launch(&kernel, NdRange::any_local([width, height]))?;
    finalize(&commands)?;
    for round in 1..=2 {
        scene.refill(t)?;
        let shifted = |row: &[u8]| [&row[..TEXEL], &row[..row.len() - TEXEL]].concat();
        scene.expected[1] = scene.expected[0].chunks(width * TEXEL).flat_map(shifted).collect();
        replay(&commands, &scene.queue)?;
        scene.expect_unchanged(t, &format!("after replay {round}"))?;
    }
    commands.release()?;
    t.expect_info(Info::Sampler(&sampler), constant!(CL_SAMPLER_ADDRESSING_MODE), CL_ADDRESS_CLAMP_TO_EDGE)
}
make_utest!(
    image_arguments,
    requires = [COMMAND_BUFFER, Need::Images],
    params = [Row("alone", false), Row("with_sampler", true)]
);

/// A kernel with a required work-group size may be recorded with that size.
///
/// Kernel: command_buffer.cl in_pairs
fn required_group_size(t: &Test) -> Outcome {
    skip_unless(t.device().max_work_item_sizes[0] >= 2, "larger work-groups")?;
    let (kernel, queue, out) = (kernel(t, "in_pairs")?, queue(t, 0)?, t.output::<u32>(8)?);
    let commands = create(&[&queue], &[])?;
    kernel.set_args((&out,))?;
    t.expect_error(record(&commands).launch(&kernel, NdRange::new([8], [1])), &[CL_INVALID_WORK_GROUP_SIZE])?;
    record(&commands).launch(&kernel, NdRange::new([8], [2]))?;
    finalize(&commands)?;
    replay(&commands, &queue)?;
    t.expect_each(&out.read()?, |_| 2)
}
make_utest!(required_group_size, requires = [COMMAND_BUFFER]);

/// Each replay prints what its kernels print in that replay, and no more.
///
/// Kernel: command_buffer_printf.cl print_and_count
fn printf(t: &Test) -> Outcome {
    require_capability(t, constant!(CL_COMMAND_BUFFER_CAPABILITY_KERNEL_PRINTF_KHR))?;
    let kernel = t.kernel(Source::file("command_buffer_printf", "print_and_count"))?;
    let (queue, count) = (queue(t, 0)?, t.buffer(&[0i32])?);
    let commands = create(&[&queue], &[])?;
    kernel.set_args((&count, 47))?;
    record(&commands).launch(&kernel, NdRange::new([1], [1]))?;
    finalize(&commands)?;
    (0..3).try_for_each(|round| t.printed(|| replay(&commands, &queue))?.expect(&format!("47: {round}\n")))
}
make_utest!(printf, requires = [COMMAND_BUFFER]);
