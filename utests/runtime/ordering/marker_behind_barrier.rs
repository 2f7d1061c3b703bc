//! A marker whose own wait list is already complete.
//!
//! Kernel: none
//! Spec: OpenCL API, Markers, Barriers and Waiting for Events

use crate::runtime::fixtures::Queue;
use crate::support::events::expect_status;
use cl_utest::api::{UserEvent, on, wait};
use cl_utest::sys::*;
use cl_utest::{Handle, Need, Outcome, Test, Want, let_the_driver_run, make_utest};

/// In an out-of-order queue, a barrier holds back a later marker even if all that the marker waits for is complete.
fn marker_behind_barrier(t: &Test) -> Outcome {
    let queue = Queue::new(t, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)?;
    let (start, mut complete, mut marker) = (UserEvent::new(t.context())?, Handle::event(), Handle::event());
    on(t.queue()).recording(&mut complete).marker()?;
    wait(&[&complete])?;
    on(&queue).after(&[start.event()]).barrier()?;
    on(&queue).after(&[&complete]).recording(&mut marker).marker()?;
    let_the_driver_run();
    expect_status(t, "behind the barrier", &marker, Want::Between(CL_SUBMITTED, CL_QUEUED))?;
    start.complete()?;
    wait(&[&marker])
}
make_utest!(marker_behind_barrier, requires = [Need::OpenCl(1, 2)]);
