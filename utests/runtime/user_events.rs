//! User events, and errors that travel through them.
//!
//! Kernel: none
//! Spec: OpenCL API, Event Objects

mod doomed;
mod failed;

use super::events::expect_called;
use super::fixtures::{Queue, expect_complete};
use crate::support::events::expect_status;
use cl_utest::api::{Info, UserEvent, buffer_holding, create_context, create_queue, on, set_event_callback, wait};
use cl_utest::sys::*;
use cl_utest::{Data, Handle, NULL, Need, Outcome, Result, Test, Want, constant, make_utest};

const ERROR: i32 = -77;

/// A user event belongs to no queue, is submitted until it is set, and then completes.
fn user_event(t: &Test) -> Outcome {
    let user_event = UserEvent::new(t.context())?;
    let info = Info::Event(user_event.event());
    t.expect_info(info, constant!(CL_EVENT_COMMAND_TYPE), CL_COMMAND_USER)?;
    t.expect_info_address(info, constant!(CL_EVENT_COMMAND_QUEUE), NULL)?;
    t.expect_info_address(info, constant!(CL_EVENT_CONTEXT), t.context())?;
    expect_status(t, "of a new user event", user_event.event(), Want::equal(CL_SUBMITTED))?;
    user_event.complete()?;
    wait(&[user_event.event()])?;
    expect_complete(t, "after it was set", user_event.event())
}
make_utest!(user_event, requires = [Need::OpenCl(1, 1)]);

/// A user event's callback runs when the event is set.
fn user_event_callback(t: &Test) -> Outcome {
    let user_event = UserEvent::new(t.context())?;
    let callback = set_event_callback(user_event.event(), constant!(CL_COMPLETE))?;
    user_event.complete()?;
    expect_called(t, callback.wait(), Want::Exactly(CL_COMPLETE))
}
make_utest!(user_event_callback, requires = [Need::OpenCl(1, 1)]);

/// A read that waits for a user event sees what another queue wrote before the event was set.
fn user_event_delays_a_read(t: &Test) -> Outcome {
    let (queue, bytes) = (Queue::new(t, 0)?, t.random::<u8>(100));
    let buffer = buffer_holding(t.context(), 0, &[0; 100])?;
    let (user_event, mut written, mut done) = (UserEvent::new(t.context())?, Handle::event(), Handle::event());
    let command = on(&queue).non_blocking().after(&[user_event.event()]).recording(&mut done);
    let read = command.read_into(&buffer, 0, 100, Data::poisoned(100))?;
    on(t.queue()).recording(&mut written).write(&buffer, 0, &bytes)?;
    wait(&[&written])?;
    user_event.complete()?;
    t.expect_bytes("the read", &read.wait()?, &bytes)
}
make_utest!(user_event_delays_a_read, requires = [Need::OpenCl(1, 1)]);

// A failed command may take its context with it, so these cases have their own.

/// A user event that is set to an error keeps that status, and waiting for it reports a failed event.
fn user_event_fails(t: &Test) -> Outcome {
    let context = create_context(t.device())?;
    let user_event = UserEvent::new(&context)?;
    user_event.set_status(ERROR)?;
    expect_status(t, "after it was set to an error", user_event.event(), Want::equal(ERROR))?;
    t.expect_error(wait(&[user_event.event()]), &[CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST])
}
make_utest!(user_event_fails, requires = [Need::OpenCl(1, 1)]);

/// A command that waits for a user event, in a context of its own.
struct WaitingCommand {
    event: Handle,
    user_event: UserEvent,
    /// The buffer, the queue and the context, to be released last.
    _objects: [Handle; 3],
}

impl WaitingCommand {
    fn new(t: &Test) -> Result<Self> {
        let context = create_context(t.device())?;
        let queue = create_queue(&context, t.device(), 0)?;
        let (buffer, user_event, mut event) =
            (buffer_holding(&context, 0, &[0; 64])?, UserEvent::new(&context)?, Handle::event());
        on(&queue).after(&[user_event.event()]).recording(&mut event).copy((&buffer, 0), (&buffer, 32), 16)?;
        Ok(Self { event, user_event, _objects: [buffer, queue, context] })
    }
}

/// The completion callback of a command that a user event's error terminates gets an error.
fn user_event_fails_callback(t: &Test) -> Outcome {
    let waiting = WaitingCommand::new(t)?;
    let callback = set_event_callback(&waiting.event, constant!(CL_COMPLETE))?;
    waiting.user_event.set_status(ERROR)?;
    // The wait flushes the queue. Whether it reports the error is the next test's rule.
    t.expect_error(wait(&[&waiting.event]), &[CL_SUCCESS, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST])?;
    expect_called(t, callback.wait_while_busy(), Want::Between(i32::MIN, -1))
}
make_utest!(user_event_fails_callback, requires = [Need::OpenCl(1, 1)]);

/// An error in a user event terminates the commands that wait for it, which a wait for them reports.
/// What other calls on the context then do is up to the driver.
fn user_event_terminates_commands(t: &Test) -> Outcome {
    let waiting = WaitingCommand::new(t)?;
    waiting.user_event.set_status(ERROR)?;
    t.expect_error(wait(&[&waiting.event]), &[CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST])
}
make_utest!(user_event_terminates_commands, requires = [Need::OpenCl(1, 1)]);
