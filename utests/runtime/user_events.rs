//! User events, and errors that travel through them.
//!
//! Kernel: none
//! Spec: OpenCL API, Event Objects

use super::events::{expect_called, on_status};
use super::stage::{Queue, expect_complete, expect_status};
use crate::support::api::{Gate, Info, buffer_holding, context, expect_bytes, expect_value, on, wait};
use cl_utest::sys::*;
use cl_utest::{Data, Handle, NULL, Need, Outcome, Result, Test, Want, constant, create, make_utest};

const ERROR: i32 = -77;

/// A user event belongs to no queue, is submitted until it is set, and then completes.
fn user_event(t: &Test) -> Outcome {
    let gate = Gate::new(t.context())?;
    let info = Info::Event(gate.event());
    expect_value(t, info, constant!(CL_EVENT_COMMAND_TYPE), CL_COMMAND_USER)?;
    info.expect_address(t, constant!(CL_EVENT_COMMAND_QUEUE), NULL)?;
    info.expect_address(t, constant!(CL_EVENT_CONTEXT), t.context())?;
    expect_status(t, "of a new user event", gate.event(), CL_SUBMITTED, CL_SUBMITTED)?;
    gate.open()?;
    wait(&[gate.event()])?;
    expect_complete(t, "after it was set", gate.event())
}
make_utest!(user_event, requires = [Need::OpenCl(1, 1)]);

/// A user event's callback runs when the event is set.
fn user_event_callback(t: &Test) -> Outcome {
    let gate = Gate::new(t.context())?;
    let callback = on_status(gate.event(), constant!(CL_COMPLETE))?;
    gate.open()?;
    expect_called(t, &callback, Want::Exactly(CL_COMPLETE))
}
make_utest!(user_event_callback, requires = [Need::OpenCl(1, 1)]);

/// A read that waits for a user event sees what another queue wrote before the event was set.
fn user_event_delays_a_read(t: &Test) -> Outcome {
    let (queue, bytes) = (Queue::new(t, 0)?, t.random::<u8>(100));
    let (buffer, host) = (buffer_holding(t.context(), 0, &[0; 100])?, Data::poisoned(100));
    let (gate, mut written, mut read) = (Gate::new(t.context())?, Handle::event(), Handle::event());
    on(&queue).non_blocking().after(&[gate.event()]).recording(&mut read).read_into(&buffer, 0, 100, &host)?;
    on(t.queue()).recording(&mut written).write(&buffer, 0, &bytes)?;
    wait(&[&written])?;
    gate.open()?;
    wait(&[&read])?;
    expect_bytes(t, "the read", &host, &bytes)
}
make_utest!(user_event_delays_a_read, requires = [Need::OpenCl(1, 1)]);

// A failed command may take its context with it, so these cases have their own.

/// A user event that is set to an error keeps that status, and waiting for it reports a failed event.
fn user_event_fails(t: &Test) -> Outcome {
    let context = context(t)?;
    let gate = Gate::new(&context)?;
    gate.set(ERROR)?;
    expect_status(t, "after it was set to an error", gate.event(), ERROR, ERROR)?;
    t.expect_error(wait(&[gate.event()]), &[CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST])
}
make_utest!(user_event_fails, requires = [Need::OpenCl(1, 1)]);

/// A command that waits for a user event, in a context of its own.
struct HeldCommand {
    event: Handle,
    gate: Gate,
    /// The buffer, the queue and the context, to be released last.
    _objects: [Handle; 3],
}

impl HeldCommand {
    fn new(t: &Test) -> Result<Self> {
        let context = context(t)?;
        // SAFETY: no host memory is passed.
        let queue = unsafe { create!(clCreateCommandQueue(&context, t.device(), 0)) }?;
        let (buffer, gate, mut event) = (buffer_holding(&context, 0, &[0; 64])?, Gate::new(&context)?, Handle::event());
        on(&queue).after(&[gate.event()]).recording(&mut event).copy((&buffer, 0), (&buffer, 32), 16)?;
        Ok(Self { event, gate, _objects: [buffer, queue, context] })
    }
}

/// The completion callback of a command that a user event's error terminates gets an error.
fn user_event_fails_callback(t: &Test) -> Outcome {
    let held = HeldCommand::new(t)?;
    let callback = on_status(&held.event, constant!(CL_COMPLETE))?;
    held.gate.set(ERROR)?;
    // The wait flushes the queue. What it returns is the next test's rule.
    let _ = wait(&[&held.event]);
    expect_called(t, &callback, Want::Between(i32::MIN, -1))
}
make_utest!(user_event_fails_callback, requires = [Need::OpenCl(1, 1)]);

/// An error in a user event terminates the commands that wait for it, which a wait for them reports.
/// What other calls on the context then do is up to the driver.
fn user_event_terminates_commands(t: &Test) -> Outcome {
    let held = HeldCommand::new(t)?;
    held.gate.set(ERROR)?;
    t.expect_error(wait(&[&held.event]), &[CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST])
}
make_utest!(user_event_terminates_commands, requires = [Need::OpenCl(1, 1)]);
