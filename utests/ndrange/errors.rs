//! Launches that must be refused for their objects, arguments or wait list.
//!
//! Kernel: ndrange/launches.cl count_items
//! Spec: OpenCL API, Executing Kernels

use super::counter::Counter;
use super::source;
use cl_utest::api::{UserEvent, create_context, create_queue, on};
use cl_utest::sys::*;
use cl_utest::{Arg, Handle, NULL, NdRange, Need, Object, Outcome, Result, Test, call, make_utest};

/// Launches one work-item, with the objects and the wait list as they are written.
macro_rules! one_item {
    ($queue:expr, $kernel:expr, $count:expr, $events:expr) => {
        // SAFETY: there is one size for the one dimension, and no list is shorter than its count unless NULL.
        unsafe { call!(clEnqueueNDRangeKernel($queue, $kernel, 1, NULL, &[1_usize], NULL, $count, $events, NULL)) }
    };
}

/// An event that has completed, so that a driver that wrongly takes it does not wait for ever.
fn completed_event(context: &Handle) -> Result<UserEvent> {
    UserEvent::completed(context)
}

/// A NULL queue gives `CL_INVALID_COMMAND_QUEUE`, and a NULL kernel `CL_INVALID_KERNEL`.
fn error_null_object(t: &Test, object: &str) -> Outcome {
    let counter = Counter::new(t)?;
    match object {
        "queue" => t.expect_error(one_item!(NULL, &counter.kernel, 0, NULL), &[CL_INVALID_COMMAND_QUEUE]),
        _ => t.expect_error(one_item!(t.queue(), NULL, 0, NULL), &[CL_INVALID_KERNEL]),
    }?;
    counter.expect_none_ran(t)
}
make_utest!(error_null_object, harm = ErrorCode, params = ["queue", "kernel"]);

/// A queue or an awaited event of another context than the kernel's gives `CL_INVALID_CONTEXT`.
fn error_other_context(t: &Test, object: &str) -> Outcome {
    let counter = Counter::new(t)?;
    let other = create_context(t.device())?;
    if object == "queue" {
        let queue = create_queue(&other, t.device(), 0)?;
        t.expect_error(one_item!(&queue, &counter.kernel, 0, NULL), &[CL_INVALID_CONTEXT])?;
    } else {
        let event = completed_event(&other)?;
        t.expect_error(one_item!(t.queue(), &counter.kernel, 1, &[event.event()]), &[CL_INVALID_CONTEXT])?;
    }
    counter.expect_none_ran(t)
}
make_utest!(error_other_context, requires = [Need::OpenCl(1, 1)], harm = ErrorCode, params = ["queue", "event"]);

/// A kernel with an argument that was never set gives `CL_INVALID_KERNEL_ARGS`, and runs once it is set.
///
/// Kernel: ndrange/launches.cl stir
fn error_unset_argument(t: &Test, unset: &str) -> Outcome {
    let kernel = t.kernel(source("stir"))?;
    let values = t.buffer(&[2_u32])?;
    match unset {
        "buffer" => 7_u32.set(kernel.handle(), 1),
        _ => values.set(kernel.handle(), 0),
    }?;
    t.expect_error(one_item!(t.queue(), &kernel, 0, NULL), &[CL_INVALID_KERNEL_ARGS])?;
    kernel.set_args((&values, 7_u32))?;
    on(t.queue()).launch_range(&kernel, NdRange::any_local([1]))?;
    t.expect_each(&values.read()?, |_| 2 * 33 + 7)
}
make_utest!(error_unset_argument, harm = ErrorCode, params = ["buffer", "scalar"]);

/// A wait list that disagrees with its count, or holds a NULL event, gives `CL_INVALID_EVENT_WAIT_LIST`.
fn error_wait_list(t: &Test, fault: &str) -> Outcome {
    let (counter, event) = (Counter::new(t)?, completed_event(t.context())?);
    let launched = match fault {
        "count_without_list" => one_item!(t.queue(), &counter.kernel, 1, NULL),
        "list_without_count" => one_item!(t.queue(), &counter.kernel, 0, &[event.event()]),
        _ => one_item!(t.queue(), &counter.kernel, 2, &[event.event(), &Handle::event()]),
    };
    t.expect_error(launched, &[CL_INVALID_EVENT_WAIT_LIST])?;
    counter.expect_none_ran(t)
}
make_utest!(
    error_wait_list,
    requires = [Need::OpenCl(1, 1)],
    harm = ErrorCode,
    params = ["count_without_list", "list_without_count", "null_event"],
);
