//! Kernels that enqueue kernels.

use super::fixtures::{ITEMS, stepped};
use crate::support::tables::Row;
use cl_utest::api::{Info, create_queue_with_properties, finish, on};
use cl_utest::sys::*;
use cl_utest::{Handle, Need, Outcome, Result, Source, Test, constant, make_utest};

pub const DEVICE_ENQUEUE: Need = Need::Feature("__opencl_c_device_enqueue");
const DEFAULT: u64 = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT;

pub fn default_queue(t: &Test) -> Result<Handle> {
    create_queue_with_properties(t.context(), t.device(), &[CL_QUEUE_PROPERTIES.into(), DEFAULT, 0])
}

/// A child runs over its range with the values that its block captured, after whatever it was told to
/// wait for, and before its parent counts as complete.
///
/// Kernel: runtime/enqueue.cl *
/// Spec: OpenCL C, Enqueuing Kernels
fn device_enqueue(t: &Test, Row(template, steps): Row<u32>) -> Outcome {
    let kernel = t.kernel(Source::template("runtime/enqueue", template).newest_language())?;
    let (_queue, start, amount) = (default_queue(t)?, t.random::<u32>(ITEMS), 1000_u32);
    let (values, accepted) = (t.buffer(&start)?, t.output::<i32>(1)?);
    kernel.set_args((&values, ITEMS as u32, amount, &accepted))?;
    on(t.queue()).launch(&kernel, 1)?;
    finish(t.queue())?;
    t.premise(|| t.check(&accepted.read()?).title("whether the enqueues succeeded").each(|_| 1))?;
    t.expect_each(&values.read()?, |i| (amount + 1..=amount + steps).fold(start[i], stepped))
}
make_utest!(
    device_enqueue,
    requires = [DEVICE_ENQUEUE],
    params = [
        Row("child_captures", 1),
        Row("child_has_local_memory", 1),
        Row("child_has_offset", 1),
        Row("child_waits_for_parent", 2),
        Row("children_follow_events", 2),
        Row("child_enqueues_again", 2),
    ]
);

/// A device has one default queue, which has the properties that it was created with.
///
/// Kernel: none
/// Spec: OpenCL API, Command-Queues
fn device_queue(t: &Test) -> Outcome {
    let queue = default_queue(t)?;
    t.expect_info(Info::Queue(&queue), constant!(CL_QUEUE_PROPERTIES), DEFAULT)?;
    if t.device().supports(Need::OpenCl(2, 1)) {
        t.expect_info_address(Info::Queue(t.queue()), constant!(CL_QUEUE_DEVICE_DEFAULT), &queue)?;
    }
    Ok(())
}
make_utest!(device_queue, requires = [DEVICE_ENQUEUE]);
