//! The order of commands: within a queue, across queues, and around markers and barriers.
//!
//! Kernel: runtime/steps.cl take_step

mod deprecated;
mod with_wait_lists;

use super::fixtures::{IN_ORDER, ITEMS, OUT_OF_ORDER, Queue, Steps, expect_complete, expect_waiting, steps_kernel};
use crate::support::tables::{Row, pairs};
use cl_utest::api::{Command, UserEvent, finish, on, poll, wait};
use cl_utest::{Handle, Need, Object, Outcome, Test, make_utest};

/// An in-order queue runs commands one after the other, also when they have piled up behind an event.
///
/// Spec: OpenCL API, Out-of-Order Execution of Kernels and Memory Object Commands
fn queue_keeps_order(t: &Test) -> Outcome {
    let (steps, queue, mut last) = (Steps::new(t)?, Queue::new(t, 0)?, Handle::event());
    let (user_event, amounts) = (UserEvent::new(t.context())?, t.random::<u32>(100));
    steps.take(on(&queue).after(&[user_event.event()]), amounts[0])?;
    amounts[1..99].iter().try_for_each(|&amount| steps.take(on(&queue), amount))?;
    steps.take(on(&queue).recording(&mut last), amounts[99])?;
    expect_waiting(t, "of a command behind one that waits", &last)?;
    user_event.complete()?;
    wait(&[&last])?;
    steps.expect(t, &amounts)
}
make_utest!(queue_keeps_order, requires = [Need::OpenCl(1, 1)]);

/// Events chain commands, whichever of several queues they are in.
///
/// Spec: OpenCL API, Event Objects
fn event_chain(t: &Test, (Row(_, properties), Row(_, count)): (Row<u64>, Row<usize>)) -> Outcome {
    let steps = Steps::new(t)?;
    let queues = (0..count).map(|_| Queue::new(t, properties)).collect::<cl_utest::Result<Vec<_>>>()?;
    let (user_event, amounts) = (UserEvent::new(t.context())?, t.random::<u32>(13));
    let mut previous = user_event.event().retain()?;
    for (queue, &amount) in queues.iter().cycle().zip(&amounts) {
        let mut event = Handle::event();
        steps.take(on(queue).after(&[&previous]).recording(&mut event), amount)?;
        previous = event;
    }
    expect_waiting(t, "of the chain's last command", &previous)?;
    user_event.complete()?;
    queues.iter().try_for_each(Queue::flush)?;
    wait(&[&previous])?;
    steps.expect(t, &amounts)
}
make_utest!(
    event_chain,
    requires = [Need::OpenCl(1, 1)],
    params = pairs([IN_ORDER, OUT_OF_ORDER], [Row("one_queue", 1), Row("three_queues", 3)])
);

/// A command that waits for two branches sees the results of both.
///
/// Kernel: runtime/steps.cl take_step combine
/// Spec: OpenCL API, Event Objects
fn fork_and_join(t: &Test, Row(_, properties): Row<u64>) -> Outcome {
    let (left, right, combine) = (Steps::new(t)?, Steps::new(t)?, steps_kernel(t, "combine")?);
    let (dst, queues) = (t.output::<u32>(ITEMS)?, [Queue::new(t, properties)?, Queue::new(t, properties)?]);
    let (user_event, [mut copied, mut a, mut b, mut joined]) =
        (UserEvent::new(t.context())?, [(); 4].map(|()| Handle::event()));
    let (from, to) = ((left.values.handle(), 0), (right.values.handle(), 0));
    on(&queues[0]).after(&[user_event.event()]).recording(&mut copied).copy(from, to, 4 * ITEMS)?;
    right.take(on(&queues[1]).after(&[&copied]).recording(&mut b), 9)?;
    left.take(on(&queues[0]).after(&[&copied]).recording(&mut a), 4)?;
    combine.set_args((&left.values, &right.values, &dst))?;
    on(&queues[0]).after(&[&a, &b]).recording(&mut joined).launch(&combine, ITEMS)?;
    user_event.complete()?;
    queues.iter().try_for_each(Queue::flush)?;
    wait(&[&joined])?;
    t.expect_each(&dst.read()?, |i| left.after(&[4], i).wrapping_mul(7).wrapping_sub(left.after(&[9], i)))
}
make_utest!(fork_and_join, requires = [Need::OpenCl(1, 1)], params = [IN_ORDER, OUT_OF_ORDER]);

type SyncPoint = Row<fn(Command) -> Outcome>;
const SYNC_POINTS: [SyncPoint; 2] =
    [Row("marker", |command| command.marker()), Row("barrier", |command| command.barrier())];

/// A marker or barrier with no wait list completes only after all earlier commands of its queue.
///
/// Spec: OpenCL API, Markers, Barriers and Waiting for Events
fn waits_for_earlier_commands(t: &Test, (Row(_, enqueue), Row(_, properties)): (SyncPoint, Row<u64>)) -> Outcome {
    let (waiting, ready, queue) = (Steps::new(t)?, Steps::new(t)?, Queue::new(t, properties)?);
    let (user_event, mut event) = (UserEvent::new(t.context())?, Handle::event());
    waiting.take(on(&queue).after(&[user_event.event()]), 1)?;
    ready.take(on(&queue), 2)?;
    enqueue(on(&queue).recording(&mut event))?;
    expect_waiting(t, "while an earlier command waits", &event)?;
    user_event.complete()?;
    wait(&[&event])?;
    waiting.expect(t, &[1])?;
    ready.expect(t, &[2])
}
make_utest!(
    waits_for_earlier_commands,
    requires = [Need::OpenCl(1, 2)],
    params = pairs(SYNC_POINTS, [IN_ORDER, OUT_OF_ORDER])
);

/// In an out-of-order queue, no later command starts before a barrier has completed.
///
/// Spec: OpenCL API, Markers, Barriers and Waiting for Events
fn barrier_holds_later_commands(t: &Test, Row(_, has_list): Row<bool>) -> Outcome {
    let (steps, queue) = (Steps::new(t)?, Queue::new(t, OUT_OF_ORDER.value())?);
    let (user_event, mut first, mut second) = (UserEvent::new(t.context())?, Handle::event(), Handle::event());
    steps.take(on(&queue).after(&[user_event.event()]).recording(&mut first), 1)?;
    on(&queue).after(&[&first][..has_list.into()]).barrier()?;
    steps.take(on(&queue).recording(&mut second), 2)?;
    expect_waiting(t, "of a command behind a barrier", &second)?;
    user_event.complete()?;
    finish(&queue)?;
    expect_complete(t, "after clFinish", &second)?;
    steps.expect(t, &[1, 2])
}
make_utest!(
    barrier_holds_later_commands,
    requires = [Need::OpenCl(1, 2)],
    params = [Row("without_wait_list", false), Row("with_wait_list", true)]
);

/// A command waits for each of many user events, whichever is set last, and many commands can wait for one.
///
/// Spec: OpenCL API, Event Objects
fn many_events(t: &Test, Row(_, properties): Row<u64>) -> Outcome {
    const COUNT: usize = 300;
    let (steps, queue, mut step) = (Steps::new(t)?, Queue::new(t, properties)?, Handle::event());
    let user_events = (0..COUNT).map(|_| UserEvent::new(t.context())).collect::<cl_utest::Result<Vec<_>>>()?;
    let wait_list: Vec<&Handle> = user_events.iter().map(UserEvent::event).collect();
    steps.take(on(&queue).after(&wait_list).recording(&mut step), 1)?;
    let mut markers: Vec<Handle> = (0..COUNT).map(|_| Handle::event()).collect();
    markers.iter_mut().try_for_each(|marker| on(&queue).after(&[&step]).recording(marker).marker())?;
    let (last, others) = (&user_events[COUNT - 7], (1..COUNT).map(|turn| &user_events[(7 * turn + COUNT - 7) % COUNT]));
    others.into_iter().try_for_each(UserEvent::complete)?;
    expect_waiting(t, "while one event of many is not complete", &step)?;
    last.complete()?;
    wait(&markers.iter().collect::<Vec<_>>())?;
    expect_complete(t, "after a wait for the commands behind it", &step)?;
    steps.expect(t, &[1])
}
make_utest!(many_events, requires = [Need::OpenCl(1, 2)], params = [IN_ORDER, OUT_OF_ORDER]);

/// A flush is enough for commands to complete, and neither it nor `clFinish` minds an empty queue.
///
/// Spec: OpenCL API, Flush and Finish
fn flush_starts_commands(t: &Test, Row(_, properties): Row<u64>) -> Outcome {
    let (steps, queue, mut event) = (Steps::new(t)?, Queue::new(t, properties)?, Handle::event());
    queue.flush()?;
    finish(&queue)?;
    // The first launch may have to compile the kernel, which takes no bounded time.
    steps.take(on(&queue), 1)?;
    finish(&queue)?;
    steps.take(on(&queue).recording(&mut event), 2)?;
    queue.flush()?;
    poll(&[&event]);
    expect_complete(t, "some time after a flush", &event)?;
    finish(&queue)?;
    steps.expect(t, &[1, 2])
}
make_utest!(flush_starts_commands, params = [IN_ORDER, OUT_OF_ORDER]);

/// `clFinish` waits for commands that have already been flushed.
///
/// Spec: OpenCL API, Flush and Finish
fn finish_after_flush(t: &Test) -> Outcome {
    let (steps, queue, mut last) = (Steps::new(t)?, Queue::new(t, 0)?, Handle::event());
    let amounts = t.random::<u32>(200);
    amounts[..199].iter().try_for_each(|&amount| steps.take(on(&queue), amount))?;
    steps.take(on(&queue).recording(&mut last), amounts[199])?;
    queue.flush()?;
    finish(&queue)?;
    expect_complete(t, "after clFinish", &last)?;
    wait(&[&last])?;
    steps.expect(t, &amounts)
}
make_utest!(finish_after_flush);

/// Releasing a queue flushes it, and its commands still run.
///
/// Spec: OpenCL API, Command-Queues
fn released_queue(t: &Test) -> Outcome {
    let (steps, queue, mut event) = (Steps::new(t)?, t.new_queue(0)?, Handle::event());
    steps.take(on(&queue), 1)?;
    steps.take(on(&queue).recording(&mut event), 2)?;
    queue.release()?;
    wait(&[&event])?;
    steps.expect(t, &[1, 2])
}
make_utest!(released_queue);
