//! The errors of the calls on events, of the enqueued waits, and of `clFlush` and `clFinish`.
//!
//! Kernel: none
//! Spec: OpenCL API, Event Objects
//! Spec: OpenCL API, Markers, Barriers and Waiting for Events
//! Spec: OpenCL API, Profiling Operations on Memory Objects and Kernels
//! Spec: OpenCL API, Flush and Finish

use crate::support::tables::Misuse;
use cl_utest::api::{Info, UserEvent, buffer_holding, create_context, on, wait};
use cl_utest::sys::*;
use cl_utest::{Callback, Constant, Handle, NULL, Need, Outcome, Test, call, constant, create, make_utest};

const VALUE: &[i32] = &[CL_INVALID_VALUE];
const EVENT: &[i32] = &[CL_INVALID_EVENT];
const QUEUE: &[i32] = &[CL_INVALID_COMMAND_QUEUE];
const UNKNOWN: Constant<u32> = Constant(0, "0");

macro_rules! misuse {
    ($how:ident, $($call:tt)*) => {
        // SAFETY: no call here passes a count above the length of its list, or any other host memory.
        unsafe { $how!($($call)*) }.map(drop)
    };
}

/// Each gets the event of a command that has completed in a queue with profiling.
#[rustfmt::skip]
static MISUSES: &[Misuse<Handle>] = &[
    Misuse("clCreateUserEvent::null_context", &[CL_INVALID_CONTEXT], |_, _| misuse!(create, clCreateUserEvent(NULL))),
    Misuse("clSetUserEventStatus::null_event", EVENT, |_, _| misuse!(call, clSetUserEventStatus(NULL, CL_COMPLETE))),
    Misuse("clSetUserEventStatus::event_of_a_command", &[CL_INVALID_EVENT, CL_INVALID_OPERATION], |_, event| misuse!(call, clSetUserEventStatus(event, CL_COMPLETE))),
    Misuse("clWaitForEvents::list_without_count", VALUE, |_, event| misuse!(call, clWaitForEvents(0, &[event]))),
    Misuse("clWaitForEvents::count_without_list", VALUE, |_, _| misuse!(call, clWaitForEvents(1, NULL))),
    Misuse("clWaitForEvents::null_event", EVENT, |_, event| wait(&[event, &Handle::event()])),
    Misuse("clGetEventInfo::null_event", EVENT, |_, _| Info::Event(&Handle::event()).get_into(constant!(CL_EVENT_COMMAND_TYPE), 4).map(drop)),
    Misuse("clGetEventInfo::unknown_name", VALUE, |_, event| Info::Event(event).get_into(UNKNOWN, 64).map(drop)),
    Misuse("clGetEventInfo::short_answer", VALUE, |_, event| Info::Event(event).get_into(constant!(CL_EVENT_COMMAND_EXECUTION_STATUS), 3).map(drop)),
    Misuse("clGetEventProfilingInfo::null_event", EVENT, |_, _| Info::Profiling(&Handle::event()).get_into(constant!(CL_PROFILING_COMMAND_END), 8).map(drop)),
    Misuse("clGetEventProfilingInfo::unknown_name", VALUE, |_, event| Info::Profiling(event).get_into(UNKNOWN, 64).map(drop)),
    Misuse("clGetEventProfilingInfo::short_answer", VALUE, |_, event| Info::Profiling(event).get_into(constant!(CL_PROFILING_COMMAND_END), 7).map(drop)),
    Misuse("clSetEventCallback::null_event", EVENT, |_, _| {
        let callback = Callback::default();
        misuse!(call, clSetEventCallback(NULL, CL_COMPLETE, &callback, &callback))
    }),
    Misuse("clSetEventCallback::null_function", VALUE, |_, event| misuse!(call, clSetEventCallback(event, CL_COMPLETE, NULL, NULL))),
    Misuse("clSetEventCallback::negative_status", VALUE, |_, event| cl_utest::api::set_event_callback(event, Constant(-1, "-1")).map(drop)),
    Misuse("clRetainEvent::null_event", EVENT, |_, _| misuse!(call, clRetainEvent(NULL))),
    Misuse("clReleaseEvent::null_event", EVENT, |_, _| misuse!(call, clReleaseEvent(NULL))),
    Misuse("clEnqueueMarker::null_event", VALUE, |t, _| on(t.queue()).legacy_marker()),
    Misuse("clEnqueueMarker::null_queue", QUEUE, |_, _| misuse!(call, clEnqueueMarker(NULL, &mut Handle::event()))),
    Misuse("clEnqueueBarrier::null_queue", QUEUE, |_, _| misuse!(call, clEnqueueBarrier(NULL))),
    Misuse("clEnqueueMarkerWithWaitList::null_queue", QUEUE, |_, _| misuse!(call, clEnqueueMarkerWithWaitList(NULL, 0, NULL, NULL))),
    Misuse("clEnqueueBarrierWithWaitList::null_queue", QUEUE, |_, _| misuse!(call, clEnqueueBarrierWithWaitList(NULL, 0, NULL, NULL))),
    Misuse("clEnqueueWaitForEvents::null_queue", QUEUE, |_, event| misuse!(call, clEnqueueWaitForEvents(NULL, 1, &[event]))),
    Misuse("clEnqueueWaitForEvents::no_events", VALUE, |t, _| on(t.queue()).wait_for_events()),
    Misuse("clEnqueueWaitForEvents::list_without_count", VALUE, |t, event| on(t.queue()).after(&[event]).miscounted().wait_for_events()),
    Misuse("clEnqueueWaitForEvents::count_without_list", VALUE, |t, _| on(t.queue()).miscounted().wait_for_events()),
    Misuse("clEnqueueWaitForEvents::event_of_other_context", &[CL_INVALID_CONTEXT], |t, _| {
        let context = create_context(t.device())?;
        on(t.queue()).after(&[UserEvent::completed(&context)?.event()]).wait_for_events()
    }),
    Misuse("clFlush::null_queue", QUEUE, |_, _| misuse!(call, clFlush(NULL))),
    Misuse("clFinish::null_queue", QUEUE, |_, _| misuse!(call, clFinish(NULL))),
];

/// Each call refuses the mistake that the case is named after, with the code that the specification lists.
fn event_misuse(t: &Test, misuse: &Misuse<Handle>) -> Outcome {
    let (queue, mut event) = (t.new_queue(CL_QUEUE_PROFILING_ENABLE)?, Handle::event());
    let buffer = buffer_holding(t.context(), 0, &[0; 8])?;
    on(&queue).recording(&mut event).copy((&buffer, 0), (&buffer, 4), 4)?;
    wait(&[&event])?;
    misuse.check(t, &event)
}
make_utest!(event_misuse, requires = [Need::OpenCl(1, 2)], harm = ErrorCode, unnamed_params = MISUSES);
