//! `clEnqueueCommandBufferKHR` among other commands, other replays and other queues.
//!
//! Kernel: command_buffer.cl next_value
//! Spec: OpenCL API, Enqueuing a Command-Buffer

use super::events::expect_waiting;
use super::support::COMMAND_BUFFER;
use super::support::calls::{create, enqueue, enqueue_with_event, finalize, replay};
use super::support::counter::Counter;
use super::support::device::{
    ANY_SUPPORTED_QUEUE, OUT_OF_ORDER, queue, repeated_use, require_revision, simultaneous_use,
};
use crate::support::tables::Row;
use cl_utest::api::{Info, UserEvent, finish, on, wait};
use cl_utest::sys::*;
use cl_utest::{Handle, Outcome, Test, constant, make_utest};

/// Recording a copy and a launch runs neither. Each replay of the command buffer then runs both once, in the order of
/// their sync point.
///
/// Spec: OpenCL API, Command-Buffers
fn record_and_replay(t: &Test) -> Outcome {
    let counter = Counter::new(t, 0)?;
    let commands = counter.recorded(&[])?;
    finish(&counter.queue)?;
    counter.expect(t, "after recording", 0)?;
    for round in 1..=2 {
        replay(&commands, &counter.queue)?;
        counter.expect(t, &format!("after replay {round}"), round)?;
    }
    commands.release()
}
make_utest!(record_and_replay, requires = [COMMAND_BUFFER]);

/// Once a replay is over, by any way of waiting for it, the command buffer may be enqueued again.
fn replay_again_after(t: &Test, Row(_, has_event): Row<bool>) -> Outcome {
    const REPLAYS: usize = 300;
    let counter = Counter::new(t, 0)?;
    let commands = counter.recorded(&[])?;
    for _ in 0..REPLAYS {
        if has_event { wait(&[&enqueue_with_event(&commands, &[], &[])?]) } else { replay(&commands, &counter.queue) }?;
    }
    counter.expect(t, "after the replays", REPLAYS)
}
make_utest!(
    replay_again_after,
    requires = [COMMAND_BUFFER],
    params = [Row("clFinish", false), Row("clWaitForEvents", true)]
);

/// In an in-order queue, replays run in turn with each other and with ordinary commands, which may also come while a
/// command buffer is being recorded.
fn replay_among_commands(t: &Test) -> Outcome {
    let counter = Counter::new(t, 0)?;
    let (first, second) = (counter.recorded(&[])?, create(&[&counter.queue], &[])?);
    let gate = UserEvent::new(t.context())?;
    counter.record(&second)?;
    counter.enqueue(&counter.queue, &[gate.event()])?;
    let event = enqueue_with_event(&first, &[], &[])?;
    counter.record(&second)?;
    counter.enqueue(&counter.queue, &[])?;
    finalize(&second)?;
    enqueue(&second, &[], &[], None)?;
    let last = counter.enqueue(&counter.queue, &[])?;
    expect_waiting(t, &counter.queue, &event)?;
    gate.complete()?;
    wait(&[&last])?;
    counter.expect(t, "after all commands", 6)
}
make_utest!(replay_among_commands, requires = [COMMAND_BUFFER]);

#[derive(Clone, Copy, PartialEq)]
enum Chain {
    InOrderQueue,
    Events,
    Barriers,
}

/// A command buffer may be enqueued while its earlier replays wait, if it is ordered behind them. Before revision 0.9.8
/// that takes `CL_COMMAND_BUFFER_SIMULTANEOUS_USE_KHR`.
fn back_to_back(t: &Test, Row(_, chain): Row<Chain>) -> Outcome {
    const REPLAYS: usize = 8;
    let counter = Counter::new(t, if chain == Chain::InOrderQueue { 0 } else { OUT_OF_ORDER })?;
    let (commands, gate) = (counter.recorded(repeated_use(t)?)?, UserEvent::new(t.context())?);
    let mut last = enqueue_with_event(&commands, &[], &[gate.event()])?;
    for _ in 1..REPLAYS {
        if chain == Chain::Barriers {
            on(&counter.queue).barrier()?;
        }
        let after: &[&Handle] = if chain == Chain::Events { &[&last] } else { &[] };
        last = enqueue_with_event(&commands, &[], after)?;
    }
    expect_waiting(t, &counter.queue, &last)?;
    gate.complete()?;
    wait(&[&last])?;
    counter.expect(t, "after the replays", REPLAYS)
}
make_utest!(
    back_to_back,
    requires = [COMMAND_BUFFER],
    params =
        [Row("in_order_queue", Chain::InOrderQueue), Row("events", Chain::Events), Row("barriers", Chain::Barriers)]
);

/// With simultaneous use, a command buffer may be pending in two queues with no order between the replays.
fn simultaneous_replays(t: &Test) -> Outcome {
    let counter = Counter::new(t, 0)?;
    let (commands, other) = (counter.recorded(simultaneous_use(t)?)?, queue(t, 0)?);
    let gates = [UserEvent::new(t.context())?, UserEvent::new(t.context())?];
    let first = enqueue_with_event(&commands, &[], &[gates[0].event()])?;
    let second = enqueue_with_event(&commands, &[&other], &[gates[1].event()])?;
    gates[0].complete()?;
    wait(&[&first])?;
    expect_waiting(t, &other, &second)?;
    gates[1].complete()?;
    wait(&[&second])?;
    counter.expect(t, "after both replays", 2)
}
make_utest!(simultaneous_replays, requires = [COMMAND_BUFFER]);

/// A replay on a substitute queue is a command of that queue, and the next replay is on the original one again. From
/// revision 0.9.7 on their properties may differ.
fn substitute_queue(t: &Test, Row(_, [recorded, substitute]): Row<[u64; 2]>) -> Outcome {
    if recorded != substitute {
        require_revision(t, ANY_SUPPORTED_QUEUE)?;
    }
    let counter = Counter::new(t, recorded)?;
    let (commands, other) = (counter.recorded(&[])?, queue(t, substitute)?);
    let (named, default): (&[&Handle], &[&Handle]) = (&[&counter.queue], &[]);
    for (runs, (queues, used)) in (1..).zip([(&[&other][..], &other), (default, named[0]), (named, named[0])]) {
        let event = enqueue_with_event(&commands, queues, &[])?;
        finish(used)?;
        counter.expect(t, &format!("after replay {runs}"), runs)?;
        t.expect_info_address(Info::Event(&event), constant!(CL_EVENT_COMMAND_QUEUE), used)?;
    }
    Ok(())
}
make_utest!(
    substitute_queue,
    requires = [COMMAND_BUFFER],
    params = [
        Row("in_order", [0, 0]),
        Row("out_of_order", [OUT_OF_ORDER; 2]),
        Row("with_profiling", [0, CL_QUEUE_PROFILING_ENABLE]),
        Row("out_of_order_for_in_order", [0, OUT_OF_ORDER]),
        Row("in_order_for_out_of_order", [OUT_OF_ORDER, 0]),
    ]
);
