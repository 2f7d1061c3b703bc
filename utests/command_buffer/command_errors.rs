//! What the recording calls must refuse. A refused command is not recorded, and its command buffer goes on working.
//!
//! Kernel: command_buffer.cl mix_bytes
//! Spec: OpenCL API, Recording Commands to a Command-Buffer

use super::support::calls::{create, finalize};
use super::support::device::{other_context, queue};
use super::support::memory::Kind::{Buffer, Image1d, Image2d, Null, SubBuffer, Svm};
use super::support::memory::{Memory, SIZE};
use super::support::recording::{Recording, record};
use super::support::samples::Command::*;
use super::support::samples::{AREA, COPY, FILL, FUNCTIONS, RECT, SVM_COPY, SVM_FILL, Sample};
use super::support::scene::Scene;
use super::support::{COMMAND_BUFFER, MUTABLE_DISPATCH, kernel};
use crate::support::tables::{Misuse, Row, pairs};
use cl_utest::api::{Rect, Texels};
use cl_utest::sys::*;
use cl_utest::{Data, Handle, NdRange, Object, Outcome, Stop, Test, make_utest};

/// Lets `mistake` fail on a new command buffer, which must then take and run another command.
fn still_works_after(t: &Test, mistake: impl FnOnce(&Handle) -> Outcome) -> Outcome {
    let mut witness = Scene::new(t, Sample(COPY, Buffer, Buffer))?;
    let commands = create(&[&witness.queue], &[])?;
    mistake(&commands)?;
    witness.record(record(&commands))?;
    finalize(&commands)?;
    witness.expect_replay(t, &commands, "of the next command")
}

type Mistake = (i32, fn(&Test, &Scene, Recording) -> Outcome);

const INVALID_LIST: i32 = CL_INVALID_SYNC_POINT_WAIT_LIST_KHR;

/// No sync point is valid in an empty command buffer.
const MISTAKES: [Row<Mistake>; 8] = [
    Row("null_command_buffer", (CL_INVALID_COMMAND_BUFFER_KHR, |_, scene, _| scene.record(Recording::default()))),
    Row("unlisted_queue", (CL_INVALID_COMMAND_QUEUE, |t, scene, how| scene.record(how.on(&queue(t, 0)?)))),
    Row("unknown_property", (CL_INVALID_VALUE, |_, scene, how| scene.record(how.with(&[0x7654, 1, 0])))),
    Row("null_wait_list", (INVALID_LIST, |_, scene, how| scene.record(how.miscounted(1, None)))),
    Row("wait_list_of_0", (INVALID_LIST, |_, scene, how| scene.record(how.miscounted(0, Some(&Data::new(&[1])))))),
    Row("sync_point_0", (INVALID_LIST, |_, scene, how| scene.record(how.after(&Data::new(&[0]))))),
    Row("sync_point_1", (INVALID_LIST, |_, scene, how| scene.record(how.after(&Data::new(&[1]))))),
    Row("mutable_handle", (CL_INVALID_VALUE, with_mutable_handle)),
];

fn with_mutable_handle(t: &Test, scene: &Scene, how: Recording) -> Outcome {
    if scene.kernel.is_some() && t.device().supports(MUTABLE_DISPATCH) {
        return Err(Stop::skip("needs a device without mutable dispatch"));
    }
    scene.record(how.mutable(&mut Handle::mutable_command()))
}

/// Each recording call refuses each mistake in the arguments that they have in common.
///
/// Table: MISTAKES
fn recording_error(t: &Test, (Row(_, (code, make)), Row(_, sample)): (Row<Mistake>, Row<Sample>)) -> Outcome {
    let mut scene = Scene::new(t, sample)?;
    still_works_after(t, |commands| t.expect_error(make(t, &scene, record(commands)), &[code]))?;
    scene.expect_unchanged(t, "of the refused command")
}
make_utest!(recording_error, requires = [COMMAND_BUFFER], harm = ErrorCode, params = pairs(MISTAKES, FUNCTIONS));

/// A finalized command buffer takes no more commands, and keeps those that it has.
///
/// Table: command_buffer/support/samples.rs FUNCTIONS
fn recording_after_finalize(t: &Test, Row(_, sample): Row<Sample>) -> Outcome {
    let (mut scene, mut late) = (Scene::new(t, sample)?, Scene::new(t, sample)?);
    let commands = scene.recorded()?;
    t.expect_error(late.record(record(&commands)), &[CL_INVALID_OPERATION])?;
    scene.expect_replay(t, &commands, "after the replay")?;
    late.expect_unchanged(t, "of the refused command")
}
make_utest!(recording_after_finalize, requires = [COMMAND_BUFFER], harm = ErrorCode, params = FUNCTIONS);

/// A command's memory must be of the command buffer's context.
///
/// Kernel: none
/// Table: command_buffer/support/samples.rs FUNCTIONS
fn memory_of_other_context(t: &Test, Row(_, sample @ Sample(command, source, _)): Row<Sample>) -> Outcome {
    let (context, queue) = other_context(t)?;
    let (own, other) = (Scene::new(t, sample)?, Scene::in_context(t, sample, &context, queue)?);
    still_works_after(t, |commands| {
        t.expect_error(command.record(record(commands), &own.from, &other.to, None), &[CL_INVALID_CONTEXT])?;
        if source == Null {
            return Ok(());
        }
        t.expect_error(command.record(record(commands), &other.from, &own.to, None), &[CL_INVALID_CONTEXT])
    })
}
make_utest!(
    memory_of_other_context,
    requires = [COMMAND_BUFFER],
    harm = ErrorCode,
    params = FUNCTIONS
        .into_iter()
        .filter(|&Row(_, Sample(command, _, to))| to != Svm && !matches!(command, Barrier | Launch))
);

/// A recorded kernel must be of the command buffer's context.
fn kernel_of_other_context(t: &Test) -> Outcome {
    let (scene, (_context, queue)) = (Scene::new(t, Sample(Launch, Buffer, Buffer))?, other_context(t)?);
    t.expect_error(scene.record(record(&create(&[&queue], &[])?)), &[CL_INVALID_CONTEXT])
}
make_utest!(kernel_of_other_context, requires = [COMMAND_BUFFER], harm = ErrorCode);

const VALUE: &[i32] = &[CL_INVALID_VALUE];
const MEMORY: &[i32] = &[CL_INVALID_MEM_OBJECT];
const PAST: Texels = Texels { origin: [8, 2, 0], ..AREA };
const DEEP: Texels = Texels { origin: [3, 2, 1], ..AREA };
const ROW: Texels = Texels { origin: [0; 3], region: [9, 1, 1] };
const PACKED: Rect = Rect::new([0; 3], 0, 0);

const fn rect(target: Rect, region: [usize; 3]) -> Sample {
    Sample(CopyRect([PACKED, target], region), Buffer, Buffer)
}

const fn fill(pattern_size: usize, offset: usize, size: usize) -> Sample {
    Sample(Fill { pattern_size, offset, size }, Null, Buffer)
}

const fn svm_fill(pattern_size: usize, offset: usize, size: usize) -> Sample {
    Sample(SvmFill { pattern_size, offset, size }, Null, Svm)
}

const INVALID: [Row<(&[i32], Sample)>; 35] = [
    Row("copy_from_null", (MEMORY, Sample(COPY, Null, Buffer))),
    Row("copy_to_null", (MEMORY, Sample(COPY, Buffer, Null))),
    Row("copy_to_image", (MEMORY, Sample(COPY, Buffer, Image2d))),
    Row("copy_past_source", (VALUE, Sample(CopyBuffer { offsets: [SIZE - 7, 0], size: 8 }, Buffer, Buffer))),
    Row("copy_past_target", (VALUE, Sample(CopyBuffer { offsets: [0, SIZE - 7], size: 8 }, Buffer, Buffer))),
    Row("copy_past_sub_buffer", (VALUE, Sample(CopyBuffer { offsets: [0, SIZE - 7], size: 8 }, Buffer, SubBuffer))),
    Row("rect_from_null", (MEMORY, Sample(RECT, Null, Buffer))),
    Row("rect_to_null", (MEMORY, Sample(RECT, Buffer, Null))),
    Row("rect_past_target", (VALUE, rect(Rect::new([0, 0, 9], 0, 0), [9, 4, 3 * 6]))),
    Row("rect_short_row_pitch", (VALUE, rect(Rect::new([0; 3], 8, 0), [9, 4, 3]))),
    Row("rect_empty_region", (VALUE, rect(PACKED, [9, 0, 3]))),
    Row("fill_null", (MEMORY, Sample(FILL, Null, Null))),
    Row("fill_past_end", (VALUE, fill(8, SIZE - 8, 16))),
    Row("fill_pattern_3", (VALUE, fill(3, 0, 12))),
    Row("fill_pattern_256", (VALUE, fill(256, 0, 256))),
    Row("fill_misaligned", (VALUE, fill(8, 4, 16))),
    Row("fill_part_of_pattern", (VALUE, fill(8, 8, 12))),
    Row("null_to_image", (MEMORY, Sample(BufferToImage(0, AREA), Null, Image2d))),
    Row("buffer_to_null", (MEMORY, Sample(BufferToImage(0, AREA), Buffer, Null))),
    Row("to_image_past_buffer", (VALUE, Sample(BufferToImage(SIZE - 8, AREA), Buffer, Image2d))),
    Row("to_image_past_image", (VALUE, Sample(BufferToImage(0, PAST), Buffer, Image2d))),
    Row("null_to_buffer", (MEMORY, Sample(ImageToBuffer(AREA, 0), Null, Buffer))),
    Row("image_to_null", (MEMORY, Sample(ImageToBuffer(AREA, 0), Image2d, Null))),
    Row("to_buffer_past_buffer", (VALUE, Sample(ImageToBuffer(AREA, SIZE - 8), Image2d, Buffer))),
    Row("to_buffer_past_image", (VALUE, Sample(ImageToBuffer(PAST, 0), Image2d, Buffer))),
    Row("copy_image_from_null", (MEMORY, Sample(CopyImage(ROW, [0; 3]), Null, Image1d))),
    Row("copy_image_past_source", (VALUE, Sample(CopyImage(PAST, [0; 3]), Image2d, Image2d))),
    Row("copy_image_past_target", (VALUE, Sample(CopyImage(AREA, PAST.origin), Image2d, Image2d))),
    Row("fill_image_null", (MEMORY, Sample(FillImage(ROW), Null, Null))),
    Row("fill_image_third_axis", (VALUE, Sample(FillImage(DEEP), Null, Image2d))),
    Row("svm_copy_from_null", (VALUE, Sample(SVM_COPY, Null, Svm))),
    Row("svm_copy_to_null", (VALUE, Sample(SVM_COPY, Svm, Null))),
    Row("svm_fill_null", (VALUE, Sample(SVM_FILL, Svm, Null))),
    Row("svm_fill_misaligned", (VALUE, svm_fill(8, 4, 16))),
    Row("svm_fill_part_of_pattern", (VALUE, svm_fill(8, 8, 12))),
];

/// A recording call refuses what the call that enqueues the same command refuses.
///
/// Kernel: none
/// Table: INVALID
fn invalid_command(t: &Test, Row(_, (codes, sample)): Row<(&[i32], Sample)>) -> Outcome {
    let mut scene = Scene::new(t, sample)?;
    still_works_after(t, |commands| t.expect_error(scene.record(record(commands)), codes))?;
    scene.expect_unchanged(t, "of the refused command")
}
make_utest!(invalid_command, requires = [COMMAND_BUFFER], harm = ErrorCode, params = INVALID);

/// A recorded copy within one memory must not overlap itself.
///
/// Kernel: none
fn overlapping_copy(t: &Test, Row(_, Sample(command, kind, _)): Row<Sample>) -> Outcome {
    let memory = Memory::new(t, t.context(), kind)?;
    let copy = |commands: &Handle| command.record(record(commands), &memory, &memory, None);
    still_works_after(t, |commands| t.expect_error(copy(commands), &[CL_MEM_COPY_OVERLAP]))
}
make_utest!(
    overlapping_copy,
    requires = [COMMAND_BUFFER],
    harm = ErrorCode,
    params = [
        Row("buffer", Sample(COPY, Buffer, Buffer)),
        Row("rectangle", rect(Rect::new([0, 1, 0], 0, 0), [9, 4, 3])),
        Row("image", Sample(CopyImage(AREA, [5, 6, 0]), Image2d, Image2d)),
        Row("svm", Sample(SVM_COPY, Svm, Svm)),
    ]
);

/// Records `take_time` with its argument set.
fn launch(t: &Test, commands: &Handle, work_dim: u32, range: NdRange) -> Outcome {
    let (kernel, value) = (kernel(t, "take_time")?, t.buffer(&[0u32])?);
    kernel.set_args((&value,))?;
    record(commands).nd_range_kernel(Some(kernel.handle()), work_dim, range)
}

const LAUNCHES: [Misuse<Handle>; 5] = [
    Misuse("clCommandNDRangeKernelKHR::null_kernel", &[CL_INVALID_KERNEL], |_, commands| {
        record(commands).nd_range_kernel(None, 1, NdRange::any_local([1]))
    }),
    Misuse("clCommandNDRangeKernelKHR::unset_arguments", &[CL_INVALID_KERNEL_ARGS], |t, commands| {
        // Arguments that can be updated need not be set, and by default they can.
        let fixed = [CL_MUTABLE_DISPATCH_UPDATABLE_FIELDS_KHR, 0, 0];
        let properties: &[u64] = if t.device().supports(MUTABLE_DISPATCH) { &fixed } else { &[] };
        record(commands).with(properties).launch(&kernel(t, "take_time")?, NdRange::any_local([1]))
    }),
    Misuse("clCommandNDRangeKernelKHR::no_dimension", &[CL_INVALID_WORK_DIMENSION], |t, commands| {
        launch(t, commands, 0, NdRange::any_local([1]))
    }),
    Misuse("clCommandNDRangeKernelKHR::too_many_dimensions", &[CL_INVALID_WORK_DIMENSION], |t, commands| {
        let most: u32 = t.device().info(CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS)?;
        launch(t, commands, most + 1, NdRange::any_local([1, 1, 1]))
    }),
    Misuse(
        "clCommandNDRangeKernelKHR::group_too_large",
        &[CL_INVALID_WORK_GROUP_SIZE, CL_INVALID_WORK_ITEM_SIZE],
        |t, commands| launch(t, commands, 1, NdRange::of_groups([1], [2 * t.device().max_work_group_size])),
    ),
];

/// `clCommandNDRangeKernelKHR` refuses what `clEnqueueNDRangeKernel` refuses.
///
/// Kernel: command_buffer.cl take_time
/// Table: LAUNCHES
fn invalid_launch(t: &Test, misuse: &Misuse<Handle>) -> Outcome {
    still_works_after(t, |commands| misuse.check(t, commands))
}
make_utest!(invalid_launch, requires = [COMMAND_BUFFER], harm = ErrorCode, unnamed_params = &LAUNCHES);
