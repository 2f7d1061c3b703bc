//! What the calls on a command buffer as a whole must refuse.
//!
//! Kernel: none
//! Spec: OpenCL API, Creating Command-Buffer Objects
//! Spec: OpenCL API, Enqueuing a Command-Buffer

use super::support::calls::{create, enqueue, finalize};
use super::support::device::{
    ANY_SUPPORTED_QUEUE, FINALIZES_ONCE, NO_PENDING_STATE, has_revision, other_context, queue, require_revision,
    require_revision_before, skip_unless,
};
use super::support::info::Subject;
use super::support::memory::Kind;
use super::support::samples::{COPY, Sample};
use super::support::scene::Scene;
use super::support::{COMMAND_BUFFER, MULTI_DEVICE};
use crate::support::tables::Misuse;
use cl_utest::api::{UserEvent, finish};
use cl_utest::sys::*;
use cl_utest::{Data, Handle, NULL, Outcome, Stop, Test, call, constant, create, make_utest};

/// A finalized command buffer and its queue.
struct Ready {
    commands: Handle,
    queue: Handle,
}

const VALUE: &[i32] = &[CL_INVALID_VALUE];
const BUFFER: &[i32] = &[CL_INVALID_COMMAND_BUFFER_KHR];
const OPERATION: &[i32] = &[CL_INVALID_OPERATION];
const FLAGS: u64 = CL_COMMAND_BUFFER_FLAGS_KHR;

/// Makes a call that is meant to be refused.
macro_rules! misuse {
    ($how:ident!($($call:tt)*)) => {
        // SAFETY: no list that is passed is shorter than its count.
        unsafe { $how!($($call)*) }.map(drop)
    };
}

/// A list of one object that is NULL.
fn null_object() -> Data<usize> {
    Data::new(&[0])
}

const MISUSES: [Misuse<Ready>; 25] = [
    Misuse("clCreateCommandBufferKHR::no_queues", VALUE, |_, f| {
        misuse!(create!(clCreateCommandBufferKHR(0, &[&f.queue], NULL)))
    }),
    Misuse("clCreateCommandBufferKHR::null_queues", VALUE, |_, _| {
        misuse!(create!(clCreateCommandBufferKHR(1, NULL, NULL)))
    }),
    Misuse("clCreateCommandBufferKHR::null_queue", &[CL_INVALID_COMMAND_QUEUE], |_, _| {
        misuse!(create!(clCreateCommandBufferKHR(1, &null_object(), NULL)))
    }),
    Misuse("clCreateCommandBufferKHR::two_queues", VALUE, |t, f| {
        skip_unless(!t.device().supports(MULTI_DEVICE), "a device without cl_khr_command_buffer_multi_device")?;
        create(&[&f.queue, &queue(t, 0)?], &[]).map(drop)
    }),
    Misuse("clCreateCommandBufferKHR::unknown_property", VALUE, |_, f| create(&[&f.queue], &[0x7654, 0, 0]).map(drop)),
    Misuse("clCreateCommandBufferKHR::unknown_flag", VALUE, |_, f| create(&[&f.queue], &[FLAGS, 1 << 29, 0]).map(drop)),
    Misuse("clCreateCommandBufferKHR::repeated_property", VALUE, |_, f| {
        create(&[&f.queue], &[FLAGS, 0, FLAGS, 0, 0]).map(drop)
    }),
    Misuse("clRetainCommandBufferKHR::null", BUFFER, |_, _| misuse!(call!(clRetainCommandBufferKHR(NULL)))),
    Misuse("clReleaseCommandBufferKHR::null", BUFFER, |_, _| misuse!(call!(clReleaseCommandBufferKHR(NULL)))),
    Misuse("clFinalizeCommandBufferKHR::null", BUFFER, |_, _| misuse!(call!(clFinalizeCommandBufferKHR(NULL)))),
    Misuse("clFinalizeCommandBufferKHR::twice", OPERATION, |t, f| {
        require_revision(t, FINALIZES_ONCE)?;
        finalize(&f.commands)
    }),
    Misuse("clGetCommandBufferInfoKHR::null", BUFFER, |_, _| {
        let (name, mut size) = (constant!(CL_COMMAND_BUFFER_STATE_KHR), Data::<usize>::poisoned(1));
        misuse!(call!(clGetCommandBufferInfoKHR(NULL, name, 0, NULL, &mut size)))
    }),
    Misuse("clGetCommandBufferInfoKHR::unknown_name", VALUE, |_, f| {
        Subject::Buffer(&f.commands).get_into(constant!(CL_MEM_SIZE), 8).map(drop)
    }),
    Misuse("clEnqueueCommandBufferKHR::null", BUFFER, |_, _| {
        misuse!(call!(clEnqueueCommandBufferKHR(0, NULL, NULL, 0, NULL, NULL)))
    }),
    Misuse("clEnqueueCommandBufferKHR::not_finalized", OPERATION, |_, f| {
        enqueue(&create(&[&f.queue], &[])?, &[], &[], None)
    }),
    Misuse("clEnqueueCommandBufferKHR::pending", OPERATION, |t, f| {
        require_revision_before(t, NO_PENDING_STATE)?;
        let gate = UserEvent::new(t.context())?;
        enqueue(&f.commands, &[], &[gate.event()], None).map_err(|stop| Stop::fail(stop.to_string()))?;
        enqueue(&f.commands, &[], &[], None)
    }),
    Misuse("clEnqueueCommandBufferKHR::null_queues", VALUE, |_, f| {
        misuse!(call!(clEnqueueCommandBufferKHR(1, NULL, &f.commands, 0, NULL, NULL)))
    }),
    Misuse("clEnqueueCommandBufferKHR::list_of_0_queues", VALUE, |_, f| {
        misuse!(call!(clEnqueueCommandBufferKHR(0, &[&f.queue], &f.commands, 0, NULL, NULL)))
    }),
    Misuse("clEnqueueCommandBufferKHR::too_many_queues", VALUE, |t, f| {
        enqueue(&f.commands, &[&f.queue, &queue(t, 0)?], &[], None)
    }),
    Misuse("clEnqueueCommandBufferKHR::null_queue", &[CL_INVALID_COMMAND_QUEUE], |_, f| {
        misuse!(call!(clEnqueueCommandBufferKHR(1, &null_object(), &f.commands, 0, NULL, NULL)))
    }),
    Misuse("clEnqueueCommandBufferKHR::queue_with_other_properties", &[CL_INCOMPATIBLE_COMMAND_QUEUE_KHR], |t, f| {
        require_revision_before(t, ANY_SUPPORTED_QUEUE)?;
        let required: u64 = t.device().info(CL_DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR)?;
        enqueue(&f.commands, &[&t.new_queue(required ^ CL_QUEUE_PROFILING_ENABLE)?], &[], None)
    }),
    Misuse("clEnqueueCommandBufferKHR::null_wait_list", &[CL_INVALID_EVENT_WAIT_LIST], |_, f| {
        misuse!(call!(clEnqueueCommandBufferKHR(0, NULL, &f.commands, 1, NULL, NULL)))
    }),
    Misuse("clEnqueueCommandBufferKHR::wait_list_of_0", &[CL_INVALID_EVENT_WAIT_LIST], |t, f| {
        let event = UserEvent::completed(t.context())?;
        misuse!(call!(clEnqueueCommandBufferKHR(0, NULL, &f.commands, 0, &[event.event()], NULL)))
    }),
    Misuse("clEnqueueCommandBufferKHR::null_event", &[CL_INVALID_EVENT_WAIT_LIST], |_, f| {
        misuse!(call!(clEnqueueCommandBufferKHR(0, NULL, &f.commands, 1, &null_object(), NULL)))
    }),
    Misuse("clEnqueueCommandBufferKHR::event_of_other_context", &[CL_INVALID_CONTEXT], |t, f| {
        let (context, _queue) = other_context(t)?;
        enqueue(&f.commands, &[], &[UserEvent::completed(&context)?.event()], None)
    }),
];

/// Lets `mistake` fail, after which the command buffer must still run its command.
fn still_replays_after(t: &Test, mistake: impl FnOnce(&Ready) -> Outcome) -> Outcome {
    let mut scene = Scene::new(t, Sample(COPY, Kind::Buffer, Kind::Buffer))?;
    let ready = Ready { commands: scene.recorded()?, queue: scene.queue.retain()? };
    mistake(&ready)?;
    finish(&scene.queue)?;
    scene.refill(t)?;
    scene.expect_replay(t, &ready.commands, "after the next replay")
}

/// Each misuse gives its error, and leaves the command buffer as it was.
///
/// Table: MISUSES
fn misuse(t: &Test, misuse: &Misuse<Ready>) -> Outcome {
    still_replays_after(t, |ready| misuse.check(t, ready))
}
make_utest!(misuse, requires = [COMMAND_BUFFER], harm = ErrorCode, unnamed_params = &MISUSES);

/// A substitute queue must be of the command buffer's context. Before revision 0.9.7 another one is also incompatible.
fn substitute_queue_of_other_context(t: &Test) -> Outcome {
    let codes = [CL_INVALID_CONTEXT, CL_INCOMPATIBLE_COMMAND_QUEUE_KHR];
    let codes = if has_revision(t, ANY_SUPPORTED_QUEUE)? { &codes[..1] } else { &codes };
    let (_context, queue) = other_context(t)?;
    still_replays_after(t, |ready| t.expect_error(enqueue(&ready.commands, &[&queue], &[], None), codes))
}
make_utest!(substitute_queue_of_other_context, requires = [COMMAND_BUFFER], harm = ErrorCode);
