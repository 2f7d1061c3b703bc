//! The event that a replay gives, and the events that it waits for.
//!
//! Kernel: command_buffer.cl next_value
//! Spec: OpenCL API, Enqueuing a Command-Buffer

use super::support::calls::{create, enqueue, enqueue_with_event, finalize, replay};
use super::support::counter::Counter;
use super::support::device::{OUT_OF_ORDER, other_context, queue};
use super::support::memory::Kind;
use super::support::recording::record;
use super::support::samples::{COPY, Sample};
use super::support::scene::Scene;
use super::support::{COMMAND_BUFFER, poll};
use crate::support::tables::{Row, pairs};
use cl_utest::api::{Info, UserEvent, finish, flush, set_event_callback, wait};
use cl_utest::sys::*;
use cl_utest::{Constant, Data, Handle, Outcome, Result, Test, constant, let_the_driver_run, make_utest};

const QUEUES: [Row<u64>; 2] = [Row("in_order", 0), Row("out_of_order", OUT_OF_ORDER)];

fn status(event: &Handle) -> Result<Data<i32>> {
    Info::Event(event).get(constant!(CL_EVENT_COMMAND_EXECUTION_STATUS))
}

/// Checks that a replay has not started, though the driver has had the time.
pub fn expect_waiting(t: &Test, queue: &Handle, event: &Handle) -> Outcome {
    flush(queue)?;
    let_the_driver_run();
    t.expect_at_most("the status while waiting", (&Data::new(&[CL_SUBMITTED]), 0), (&status(event)?, 0))
}

/// A replay's event belongs to its queue and context, completes, and calls its callback once.
fn replay_event(t: &Test) -> Outcome {
    let counter = Counter::new(t, 0)?;
    let commands = counter.recorded(&[])?;
    let event = enqueue_with_event(&commands, &[], &[])?;
    let callback = set_event_callback(&event, constant!(CL_COMPLETE))?;
    wait(&[&event])?;
    counter.expect(t, "after the wait", 1)?;
    t.expect_info(Info::Event(&event), constant!(CL_EVENT_COMMAND_EXECUTION_STATUS), CL_COMPLETE)?;
    t.expect_info_address(Info::Event(&event), constant!(CL_EVENT_COMMAND_QUEUE), &counter.queue)?;
    t.expect_info_address(Info::Event(&event), constant!(CL_EVENT_CONTEXT), t.context())?;
    t.check(callback.wait()).title("the callback").each(|field| [Some(1), Some(CL_COMPLETE), None][field])
}
make_utest!(replay_event, requires = [COMMAND_BUFFER]);

/// The type of a replay's event is `CL_COMMAND_COMMAND_BUFFER_KHR`.
fn replay_command_type(t: &Test) -> Outcome {
    let counter = Counter::new(t, 0)?;
    let event = enqueue_with_event(&counter.recorded(&[])?, &[], &[])?;
    wait(&[&event])?;
    t.expect_info(Info::Event(&event), constant!(CL_EVENT_COMMAND_TYPE), CL_COMMAND_COMMAND_BUFFER_KHR)
}
make_utest!(replay_command_type, requires = [COMMAND_BUFFER], harm = Query);

/// On a queue with profiling, a replay's times are in order, and it starts after the replay before it has ended.
///
/// Spec: OpenCL API, Profiling Operations on Memory Objects and Kernels
fn replay_profiling(t: &Test) -> Outcome {
    let counter = Counter::new(t, CL_QUEUE_PROFILING_ENABLE)?;
    let commands = counter.recorded(&[])?;
    let names = constant!(
        CL_PROFILING_COMMAND_QUEUED,
        CL_PROFILING_COMMAND_SUBMIT,
        CL_PROFILING_COMMAND_START,
        CL_PROFILING_COMMAND_END
    );
    let mut ended = Data::new(&[0u64]);
    for _ in 0..2 {
        let event = enqueue_with_event(&commands, &[], &[])?;
        finish(&counter.queue)?;
        let times = names.iter().map(|&name| Info::Profiling(&event).get(name)).collect::<Result<Vec<Data<u64>>>>()?;
        for (pair, Constant(_, name)) in times.windows(2).zip(names) {
            t.expect_at_most(name, (&pair[0], 0), (&pair[1], 0))?;
        }
        t.expect_at_most("the end of the replay before", (&ended, 0), (&times[2], 0))?;
        ended = times.into_iter().last().expect("there are four times");
    }
    counter.expect(t, "after the replays", 2)
}
make_utest!(replay_profiling, requires = [COMMAND_BUFFER]);

/// No command of a replay starts before every event of its wait list has completed.
fn replay_behind_events(t: &Test, Row(_, properties): Row<u64>) -> Outcome {
    let counter = Counter::new(t, properties)?;
    let (commands, other) = (counter.recorded(&[])?, t.new_queue(0)?);
    let (complete, gate) = (UserEvent::completed(t.context())?, UserEvent::new(t.context())?);
    let pending = counter.enqueue(&other, &[gate.event()])?;
    flush(&other)?;
    let event = enqueue_with_event(&commands, &[], &[complete.event(), &pending, complete.event()])?;
    expect_waiting(t, &counter.queue, &event)?;
    let last = counter.enqueue(&other, &[&event])?;
    gate.complete()?;
    wait(&[&last])?;
    counter.expect(t, "after a pending event", 3)?;
    finish(&counter.queue)?;
    enqueue(&commands, &[], &[&pending, &event], None)?;
    finish(&counter.queue)?;
    counter.expect(t, "after complete events", 4)
}
make_utest!(replay_behind_events, requires = [COMMAND_BUFFER], params = QUEUES);

/// A replay that waits for a user event is terminated when that event gets an error status. If it already has one, the
/// replay may also be refused.
///
/// Kernel: none
/// Spec: OpenCL API, Event Objects
fn replay_behind_failed_event(t: &Test, Row(_, has_failed): Row<bool>) -> Outcome {
    // A terminated command may spoil its context.
    let (context, queue) = other_context(t)?;
    let scene = Scene::in_context(t, Sample(COPY, Kind::Buffer, Kind::Buffer), &context, queue)?;
    let (commands, gate) = (scene.recorded()?, UserEvent::new(&context)?);
    if has_failed {
        gate.set_status(-1)?;
    }
    let event = match enqueue_with_event(&commands, &[], &[gate.event()]) {
        Err(stop) if has_failed => {
            return t.expect_error::<()>(Err(stop), &[CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST]);
        }
        event => event?,
    };
    flush(&scene.queue)?;
    if !has_failed {
        gate.set_status(-1)?;
    }
    poll(|| Ok(status(&event)?[0] <= CL_COMPLETE))?;
    t.expect_at_most("the status", (&status(&event)?, 0), (&Data::new(&[-1]), 0))
}
make_utest!(
    replay_behind_failed_event,
    requires = [COMMAND_BUFFER],
    params = [Row("later", false), Row("already", true)]
);

/// A command buffer with no command, or only a barrier, can be replayed, and still waits for its wait list.
///
/// Kernel: none
fn empty(t: &Test, (Row(_, barriers), Row(_, properties)): (Row<usize>, Row<u64>)) -> Outcome {
    let queue = queue(t, properties)?;
    let (commands, gate) = (create(&[&queue], &[])?, UserEvent::new(t.context())?);
    (0..barriers).try_for_each(|_| record(&commands).barrier())?;
    finalize(&commands)?;
    replay(&commands, &queue)?;
    let event = enqueue_with_event(&commands, &[], &[gate.event()])?;
    expect_waiting(t, &queue, &event)?;
    gate.complete()?;
    wait(&[&event])
}
make_utest!(
    empty,
    requires = [COMMAND_BUFFER],
    params = pairs([Row("no_command", 0), Row("only_a_barrier", 1)], QUEUES)
);
