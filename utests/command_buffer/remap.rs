//! `clRemapCommandBufferKHR`: copies of a command buffer for other queues.
//!
//! Kernel: none
//! Spec: OpenCL API, Remapping Command-Buffers

use super::support::arguments::{Arguments, FIRST, SECOND};
use super::support::calls::{create, finalize, remap, replay};
use super::support::counter::Counter;
use super::support::device::{OUT_OF_ORDER, other_context, queue, require_of_platform};
use super::support::info::{Subject, expect_state};
use super::support::recording::record;
use super::support::samples::{FUNCTIONS, Sample, VARIANTS};
use super::support::scene::Scene;
use super::support::shapes::Shapes;
use super::support::{MULTI_DEVICE, MUTABLE_DISPATCH};
use crate::support::tables::{Misuse, Row};
use cl_utest::sys::*;
use cl_utest::{Data, Handle, NULL, NdRange, Outcome, Test, constant, create, make_utest};

fn require_remapping(t: &Test) -> Outcome {
    require_of_platform(t, constant!(CL_COMMAND_BUFFER_PLATFORM_REMAP_QUEUES_KHR))
}

/// A remapped command does what the original does, also once the original has been released.
///
/// Kernel: command_buffer.cl mix_bytes
/// Table: command_buffer/support/samples.rs FUNCTIONS
fn remapped(t: &Test, Row(_, sample): Row<Sample>) -> Outcome {
    require_remapping(t)?;
    let mut scene = Scene::new(t, sample)?;
    let (original, other) = (scene.recorded()?, queue(t, 0)?);
    let copy = remap(&original, false, &[&other])?;
    scene.expect_replay(t, &original, "after the original's replay")?;
    original.release()?;
    scene.refill(t)?;
    replay(&copy, &other)?;
    scene.expect_run(t, "after the copy's replay")
}
make_utest!(
    remapped,
    requires = [MULTI_DEVICE],
    params = FUNCTIONS.into_iter().chain(VARIANTS.into_iter().filter(has_no_image))
);

fn has_no_image(Row(name, _): &Row<Sample>) -> bool {
    !name.contains("image")
}

/// A remapped launch has the arguments of its recording, not those that the kernel has by then.
///
/// Kernel: command_buffer.cl combine
fn remap_keeps_arguments(t: &Test) -> Outcome {
    require_remapping(t)?;
    let arguments = Arguments::new(t)?;
    let (original, other) = (create(&[&arguments.queue], &[])?, queue(t, 0)?);
    arguments.set(FIRST)?;
    arguments.record(record(&original))?;
    finalize(&original)?;
    arguments.set(SECOND)?;
    let copy = remap(&original, false, &[&other])?;
    original.release()?;
    replay(&copy, &other)?;
    arguments.expect(t, "after the replay", &[FIRST])
}
make_utest!(remap_keeps_arguments, requires = [MULTI_DEVICE]);

/// The copy of a command buffer that is recording is recording too, and from then on each has its own commands. Their
/// sync points carry over, also when the driver chooses the queues.
///
/// Kernel: command_buffer.cl next_value
fn remap_while_recording(t: &Test, Row(_, automatic): Row<bool>) -> Outcome {
    require_remapping(t)?;
    if automatic {
        require_of_platform(t, constant!(CL_COMMAND_BUFFER_PLATFORM_AUTOMATIC_REMAP_KHR))?;
    }
    let counter = Counter::new(t, 0)?;
    let (original, other) = (create(&[&counter.queue], &[])?, queue(t, 0)?);
    counter.record(&original)?;
    let copy = remap(&original, automatic, &[&other])?;
    expect_state(t, &copy, CL_COMMAND_BUFFER_STATE_RECORDING_KHR)?;
    Subject::Buffer(&copy).expect_object(t, constant!(CL_COMMAND_BUFFER_QUEUES_KHR), &other)?;
    finalize(&original)?;
    counter.record(&copy)?;
    finalize(&copy)?;
    replay(&original, &counter.queue)?;
    counter.expect(t, "after the original's replay", 1)?;
    replay(&copy, &other)?;
    counter.expect(t, "after the copy's replay", 3)
}
make_utest!(
    remap_while_recording,
    requires = [MULTI_DEVICE],
    params = [Row("explicit", false), Row("automatic", true)]
);

/// The copy of an executable command buffer is executable, and keeps the order that sync points give.
///
/// Kernel: command_buffer.cl next_value
fn remap_out_of_order(t: &Test) -> Outcome {
    require_remapping(t)?;
    let (counter, other) = (Counter::new(t, OUT_OF_ORDER)?, queue(t, OUT_OF_ORDER)?);
    let copy = remap(&counter.recorded(&[])?, false, &[&other])?;
    expect_state(t, &copy, CL_COMMAND_BUFFER_STATE_EXECUTABLE_KHR)?;
    (0..20).try_for_each(|_| replay(&copy, &other))?;
    counter.expect(t, "after the replays", 20)
}
make_utest!(remap_out_of_order, requires = [MULTI_DEVICE]);

/// For a handle of the original, remapping gives the handle of the same command in the copy.
///
/// Kernel: command_buffer.cl write_shape
fn remap_handles(t: &Test) -> Outcome {
    require_remapping(t)?;
    let range = NdRange::new([6, 9], [2, 3]).offset([0, 11]);
    let shapes = Shapes::new(t, &[range])?;
    let original = create(&[&shapes.queue], &[CL_COMMAND_BUFFER_FLAGS_KHR, CL_COMMAND_BUFFER_MUTABLE_KHR, 0])?;
    let (command, other) = (shapes.record_mutable(record(&original), range)?, queue(t, 0)?);
    finalize(&original)?;
    let mut copied = Handle::mutable_command();
    // SAFETY: each list has one element, as its count says.
    let copy =
        unsafe { create!(clRemapCommandBufferKHR(&original, CL_FALSE, 1, &[&other], 1, &[&command], &mut copied)) }?;
    replay(&copy, &other)?;
    shapes.expect(t, "the copy's replay", range)?;
    Subject::Command(&copied).expect_object(t, constant!(CL_MUTABLE_COMMAND_COMMAND_BUFFER_KHR), &copy)
}
make_utest!(remap_handles, requires = [MULTI_DEVICE, MUTABLE_DISPATCH]);

/// A command buffer and its queue.
type Original = (Handle, Handle);

const MISUSES: [Misuse<Original>; 6] = [
    Misuse("clRemapCommandBufferKHR::null", &[CL_INVALID_COMMAND_BUFFER_KHR], |_, (_, queue)| {
        // SAFETY: one queue is passed, as the count says.
        unsafe { create!(clRemapCommandBufferKHR(NULL, CL_FALSE, 1, &[queue], 0, NULL, NULL)) }.map(drop)
    }),
    Misuse("clRemapCommandBufferKHR::no_queues", &[CL_INVALID_VALUE], |_, (commands, _)| {
        remap(commands, false, &[]).map(drop)
    }),
    Misuse("clRemapCommandBufferKHR::too_many_queues", &[CL_INVALID_VALUE], |t, (commands, first)| {
        remap(commands, false, &[first, &queue(t, 0)?]).map(drop)
    }),
    Misuse("clRemapCommandBufferKHR::null_queue", &[CL_INVALID_COMMAND_QUEUE], |_, (commands, _)| {
        let queues = Data::new(&[0usize]);
        // SAFETY: the list has one element, as its count says.
        unsafe { create!(clRemapCommandBufferKHR(commands, CL_FALSE, 1, &queues, 0, NULL, NULL)) }.map(drop)
    }),
    Misuse("clRemapCommandBufferKHR::null_handles", &[CL_INVALID_VALUE], |_, (commands, queue)| {
        // SAFETY: one queue is passed, as the count says.
        unsafe { create!(clRemapCommandBufferKHR(commands, CL_FALSE, 1, &[queue], 1, NULL, NULL)) }.map(drop)
    }),
    Misuse("clRemapCommandBufferKHR::queue_of_other_context", &[CL_INVALID_CONTEXT], |t, (commands, _)| {
        let (_context, queue) = other_context(t)?;
        remap(commands, false, &[&queue]).map(drop)
    }),
];

/// Each misuse of remapping gives its error.
///
/// Table: MISUSES
fn remap_misuse(t: &Test, misuse: &Misuse<Original>) -> Outcome {
    require_remapping(t)?;
    let queue = queue(t, 0)?;
    misuse.check(t, &(create(&[&queue], &[])?, queue))
}
make_utest!(remap_misuse, requires = [MULTI_DEVICE], harm = ErrorCode, unnamed_params = &MISUSES);
