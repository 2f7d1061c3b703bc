//! Each command has its effect, and has it after the commands that it follows, however that order is expressed.
//!
//! Kernel: runtime/steps.cl take_step
//! Spec: OpenCL API, Event Objects

use crate::runtime::commands::{CommandType, Fixture, all_commands};
use crate::runtime::fixtures::{OUT_OF_ORDER, Queue, expect_complete, expect_waiting};
use cl_utest::api::{UserEvent, finish, on, wait};
use cl_utest::{Handle, Need, Outcome, Result, Test, let_the_driver_run, make_utest};

/// A fixture that is not ready for its command until some writes in `queue` have run, which wait for `gate`.
struct Held<'t> {
    // Fields drop in order, and a queue cannot finish while its commands are held.
    gate: UserEvent,
    writes: Vec<Handle>,
    queue: Queue,
    other_queue: Queue,
    fixture: Fixture<'t>,
}

impl<'t> Held<'t> {
    fn new(t: &'t Test<'t>, kind: &CommandType, properties: u64) -> Result<Self> {
        let (queue, other_queue, fixture) = (Queue::new(t, properties)?, Queue::new(t, 0)?, kind.prepare(t)?);
        let gate = UserEvent::new(t.context())?;
        let writes = fixture.restore_after(&queue, gate.event())?;
        Ok(Self { gate, writes, queue, other_queue, fixture })
    }

    fn writes(&self) -> Vec<&Handle> {
        self.writes.iter().collect()
    }

    fn let_go(&self) -> Outcome {
        self.gate.complete()?;
        self.queue.flush()
    }

    /// Checks that the command of `event` waits until the writes are let go, and then has its effect.
    fn expect_waits(self, t: &Test, event: &Handle) -> Outcome {
        expect_waiting(t, "while earlier commands wait", event)?;
        self.let_go()?;
        wait(&[event])?;
        self.expect_done(t)
    }

    fn expect_done(self, t: &Test) -> Outcome {
        self.fixture.expect_done(t)?;
        self.fixture.clean_up()
    }
}

/// A command waits for the commands of another queue that are in its wait list.
fn after_other_queue(t: &Test, kind: &CommandType) -> Outcome {
    let (held, mut event) = (Held::new(t, kind, 0)?, Handle::event());
    kind.enqueue(&held.fixture, on(&held.other_queue).after(&held.writes()).recording(&mut event))?;
    held.expect_waits(t, &event)
}
make_utest!(after_other_queue, requires = [Need::OpenCl(1, 2)], params = all_commands());

/// In an in-order queue, a command with neither a wait list nor an event follows the earlier commands, and `clFinish`
/// waits for it.
///
/// Spec: OpenCL API, Out-of-Order Execution of Kernels and Memory Object Commands
fn without_events(t: &Test, kind: &CommandType) -> Outcome {
    let held = Held::new(t, kind, 0)?;
    kind.enqueue(&held.fixture, on(&held.queue))?;
    let_the_driver_run();
    held.gate.complete()?;
    finish(&held.queue)?;
    held.expect_done(t)
}
make_utest!(without_events, requires = [Need::OpenCl(1, 2)], params = all_commands());

/// In an out-of-order queue, a command waits for its wait list, also if that names each event twice.
///
/// Spec: OpenCL API, Out-of-Order Execution of Kernels and Memory Object Commands
fn out_of_order(t: &Test, kind: &CommandType) -> Outcome {
    let (held, mut event) = (Held::new(t, kind, OUT_OF_ORDER.value())?, Handle::event());
    kind.enqueue(&held.fixture, on(&held.queue).after(&held.writes().repeat(2)).recording(&mut event))?;
    held.expect_waits(t, &event)
}
make_utest!(out_of_order, requires = [Need::OpenCl(1, 2)], params = all_commands());

/// In an out-of-order queue, a command with neither a wait list nor an event stays between two barriers.
///
/// Spec: OpenCL API, Markers, Barriers and Waiting for Events
fn between_barriers(t: &Test, kind: &CommandType) -> Outcome {
    let (held, mut event) = (Held::new(t, kind, OUT_OF_ORDER.value())?, Handle::event());
    on(&held.queue).barrier()?;
    kind.enqueue(&held.fixture, on(&held.queue))?;
    on(&held.queue).recording(&mut event).barrier()?;
    held.expect_waits(t, &event)
}
make_utest!(between_barriers, requires = [Need::OpenCl(1, 2)], params = all_commands());

/// A command runs if its wait list holds only events that are already complete, however many.
fn after_complete_events(t: &Test, kind: &CommandType) -> Outcome {
    let (held, mut event) = (Held::new(t, kind, 0)?, Handle::event());
    held.let_go()?;
    wait(&held.writes())?;
    let complete = [held.writes(), vec![held.gate.event()]].concat().repeat(23);
    kind.enqueue(&held.fixture, on(&held.other_queue).after(&complete).recording(&mut event))?;
    wait(&[&event])?;
    held.expect_done(t)
}
make_utest!(after_complete_events, requires = [Need::OpenCl(1, 2)], params = all_commands());

/// A blocking command follows its wait list and gives an event, and a blocking read or map is done when it returns.
fn blocking(t: &Test, kind: &CommandType) -> Outcome {
    let (held, mut event) = (Held::new(t, kind, 0)?, Handle::event());
    held.let_go()?;
    kind.enqueue_blocking(&held.fixture, on(&held.other_queue).after(&held.writes()).recording(&mut event))?;
    // A blocking write need only have taken its bytes.
    if !kind.ends_on_host() {
        wait(&[&event])?;
    }
    held.fixture.expect_done(t)?;
    wait(&[&event])?;
    expect_complete(t, "after a wait", &event)?;
    held.fixture.clean_up()
}
make_utest!(blocking, requires = [Need::OpenCl(1, 2)], params = all_commands().filter(|kind| kind.can_block()));
