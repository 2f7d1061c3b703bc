//! The callbacks of each command's event.
//!
//! Kernel: runtime/steps.cl take_step
//! Spec: OpenCL API, Event Objects

use crate::runtime::commands::{CommandType, all_commands};
use crate::runtime::fixtures::Queue;
use cl_utest::api::{UserEvent, finish, on, set_event_callback};
use cl_utest::sys::*;
use cl_utest::{Callback, Handle, Need, Outcome, Result, Test, constant, make_utest};

fn expect_one_call(t: &Test, title: String, callback: &Callback) -> Outcome {
    // Each callback that is missing takes a long time to find out.
    t.premise(|| t.check(callback.wait()).title(title).each(|field| (field == 0).then_some(1)))
}

/// A command's completion callbacks run once each, and by then it has had its effect.
fn completion_callbacks(t: &Test, kind: &CommandType) -> Outcome {
    let (fixture, queue, mut event) = (kind.prepare(t)?, Queue::new(t, 0)?, Handle::event());
    let user_event = UserEvent::new(t.context())?;
    kind.enqueue(&fixture, on(&queue).after(&[user_event.event()]).recording(&mut event))?;
    let callbacks = (0..3).map(|_| set_event_callback(&event, constant!(CL_COMPLETE))).collect::<Result<Vec<_>>>()?;
    event.release()?;
    user_event.complete()?;
    queue.flush()?;
    for (index, callback) in callbacks.iter().enumerate() {
        expect_one_call(t, format!("the calls of callback {index}"), callback)?;
    }
    fixture.expect_done(t)?;
    finish(&queue)?;
    fixture.clean_up()
}
make_utest!(completion_callbacks, requires = [Need::OpenCl(1, 2)], params = all_commands());

/// A callback for an earlier status runs too, once, for a command with no work to do.
///
/// Kernel: none
fn callback_for_skipped_status(t: &Test) -> Outcome {
    let (queue, mut marker) = (Queue::new(t, 0)?, Handle::event());
    let user_event = UserEvent::new(t.context())?;
    on(&queue).after(&[user_event.event()]).recording(&mut marker).marker()?;
    let statuses = constant!(CL_SUBMITTED, CL_RUNNING, CL_COMPLETE);
    let callbacks = statuses.iter().map(|&status| set_event_callback(&marker, status)).collect::<Result<Vec<_>>>()?;
    user_event.complete()?;
    finish(&queue)?;
    cl_utest::let_the_driver_run();
    for (status, callback) in statuses.iter().zip(&callbacks).rev() {
        expect_one_call(t, format!("the calls of the callback for {}", status.1), callback)?;
    }
    Ok(())
}
make_utest!(callback_for_skipped_status, requires = [Need::OpenCl(2, 0)]);
