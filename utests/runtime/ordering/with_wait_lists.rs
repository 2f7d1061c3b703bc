//! Markers and barriers that have wait lists.
//!
//! Kernel: none
//! Spec: OpenCL API, Markers, Barriers and Waiting for Events

use crate::runtime::fixtures::Queue;
use crate::support::events::expect_status;
use crate::support::tables::Row;
use cl_utest::api::{Info, UserEvent, on, wait};
use cl_utest::sys::*;
use cl_utest::{Data, Handle, Need, Object, Outcome, Test, Want, constant, let_the_driver_run, make_utest};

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

/// The event of a marker or a barrier has that command's type, also when it waits for another command of its queue.
///
/// Spec: OpenCL API, Event Objects
fn command_type_with_wait_list(t: &Test, Row(_, command_type): Row<u32>) -> Outcome {
    let (buffer, mut filled, mut event) = (t.output::<u32>(16)?, Handle::event(), Handle::event());
    on(t.queue()).recording(&mut filled).fill(buffer.handle(), &Data::new(&[7]), 0, 64)?;
    let wait_list = [&filled];
    let command = on(t.queue()).after(&wait_list).recording(&mut event);
    if command_type == CL_COMMAND_MARKER { command.marker() } else { command.barrier() }?;
    t.expect_info(Info::Event(&event), constant!(CL_EVENT_COMMAND_TYPE), command_type)
}
make_utest!(
    command_type_with_wait_list,
    requires = [Need::OpenCl(1, 2)],
    harm = Query,
    params = [Row("marker", CL_COMMAND_MARKER), Row("barrier", CL_COMMAND_BARRIER)]
);
