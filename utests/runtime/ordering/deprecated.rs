//! The marker, the barrier and the wait of OpenCL 1.0, which later versions deprecate and still have.
//!
//! Kernel: runtime/steps.cl take_step
//! Spec: OpenCL API, Markers, Barriers and Waiting for Events

use crate::runtime::fixtures::{IN_ORDER, OUT_OF_ORDER, Queue, Steps, expect_waiting};
use crate::support::tables::{Row, pairs};
use cl_utest::api::{Info, UserEvent, finish, on, wait};
use cl_utest::sys::*;
use cl_utest::{Handle, Need, Outcome, Test, constant, make_utest};

const ORDERS: [Row<u64>; 2] = [IN_ORDER, OUT_OF_ORDER];

/// A marker completes only after all earlier commands of its queue.
fn legacy_marker(t: &Test, (_, Row(_, properties)): (&str, Row<u64>)) -> Outcome {
    let (steps, queue, mut event) = (Steps::new(t)?, Queue::new(t, properties)?, Handle::event());
    let user_event = UserEvent::new(t.context())?;
    steps.take(on(&queue).after(&[user_event.event()]), 1)?;
    on(&queue).recording(&mut event).legacy_marker()?;
    expect_waiting(t, "while an earlier command waits", &event)?;
    user_event.complete()?;
    wait(&[&event])?;
    t.expect_info(Info::Event(&event), constant!(CL_EVENT_COMMAND_TYPE), CL_COMMAND_MARKER)?;
    steps.expect(t, &[1])
}
make_utest!(legacy_marker, requires = [Need::OpenCl(1, 1)], unnamed_params = pairs(["clEnqueueMarker"], ORDERS));

/// No command passes a barrier.
fn legacy_barrier(t: &Test, (_, Row(_, properties)): (&str, Row<u64>)) -> Outcome {
    let (steps, queue, mut event) = (Steps::new(t)?, Queue::new(t, properties)?, Handle::event());
    let user_event = UserEvent::new(t.context())?;
    steps.take(on(&queue).after(&[user_event.event()]), 1)?;
    on(&queue).legacy_barrier()?;
    steps.take(on(&queue).recording(&mut event), 2)?;
    expect_waiting(t, "of a command behind a barrier", &event)?;
    user_event.complete()?;
    finish(&queue)?;
    steps.expect(t, &[1, 2])
}
make_utest!(legacy_barrier, requires = [Need::OpenCl(1, 1)], unnamed_params = pairs(["clEnqueueBarrier"], ORDERS));

/// Later commands of the queue wait for the events of an enqueued wait.
fn enqueued_wait(t: &Test, (_, Row(_, properties)): (&str, Row<u64>)) -> Outcome {
    let (steps, other, queue) = (Steps::new(t)?, Queue::new(t, 0)?, Queue::new(t, properties)?);
    let (user_event, mut first, mut second) = (UserEvent::new(t.context())?, Handle::event(), Handle::event());
    steps.take(on(&other).after(&[user_event.event()]).recording(&mut first), 1)?;
    on(&queue).after(&[user_event.event(), &first]).wait_for_events()?;
    steps.take(on(&queue).recording(&mut second), 2)?;
    expect_waiting(t, "of a command behind an enqueued wait", &second)?;
    user_event.complete()?;
    other.flush()?;
    finish(&queue)?;
    steps.expect(t, &[1, 2])
}
make_utest!(enqueued_wait, requires = [Need::OpenCl(1, 1)], unnamed_params = pairs(["clEnqueueWaitForEvents"], ORDERS));
