//! The order of commands: within a queue, across queues, and around markers and barriers.
//!
//! Kernel: runtime/steps.cl take_step

use super::stage::{IN_ORDER, ITEMS, OUT_OF_ORDER, Queue, Steps, expect_complete, expect_held, steps_kernel};
use crate::support::api::{Command, Gate, Row, finish, on, pairs, wait};
use cl_utest::{Handle, Need, Object, Outcome, Test, make_utest};

/// An in-order queue runs commands one after the other, also when they have piled up behind an event.
///
/// Spec: OpenCL API, Out-of-Order Execution of Kernels and Memory Object Commands
fn queue_keeps_order(t: &Test) -> Outcome {
    let (steps, queue, mut last) = (Steps::new(t)?, Queue::new(t, 0)?, Handle::event());
    let (gate, amounts) = (Gate::new(t.context())?, t.random::<u32>(100));
    steps.take(on(&queue).after(&[gate.event()]), amounts[0])?;
    amounts[1..99].iter().try_for_each(|&amount| steps.take(on(&queue), amount))?;
    steps.take(on(&queue).recording(&mut last), amounts[99])?;
    expect_held(t, "of a command behind one that waits", &last)?;
    gate.open()?;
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
    let (gate, amounts) = (Gate::new(t.context())?, t.random::<u32>(13));
    let mut previous = gate.event().retain()?;
    for (queue, &amount) in queues.iter().cycle().zip(&amounts) {
        let mut event = Handle::event();
        steps.take(on(queue).after(&[&previous]).recording(&mut event), amount)?;
        previous = event;
    }
    expect_held(t, "of the chain's last command", &previous)?;
    gate.open()?;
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
    let (gate, [mut copied, mut a, mut b, mut joined]) = (Gate::new(t.context())?, [(); 4].map(|()| Handle::event()));
    let ends = ((left.values.handle(), 0), (right.values.handle(), 0));
    on(&queues[0]).after(&[gate.event()]).recording(&mut copied).copy(ends.0, ends.1, 4 * ITEMS)?;
    right.take(on(&queues[1]).after(&[&copied]).recording(&mut b), 9)?;
    left.take(on(&queues[0]).after(&[&copied]).recording(&mut a), 4)?;
    combine.set_args((&left.values, &right.values, &dst))?;
    on(&queues[0]).after(&[&a, &b]).recording(&mut joined).launch(&combine, ITEMS)?;
    gate.open()?;
    queues.iter().try_for_each(Queue::flush)?;
    wait(&[&joined])?;
    t.expect_each(&dst.read()?, |i| left.after(&[4], i).wrapping_mul(7).wrapping_sub(left.after(&[9], i)))
}
make_utest!(fork_and_join, requires = [Need::OpenCl(1, 1)], params = [IN_ORDER, OUT_OF_ORDER]);

type Fence = Row<fn(Command) -> Outcome>;
const FENCES: [Fence; 2] = [Row("marker", |command| command.marker()), Row("barrier", |command| command.barrier())];

/// A marker or barrier with no wait list completes only after all earlier commands of its queue.
///
/// Spec: OpenCL API, Markers, Barriers and Waiting for Events
fn waits_for_earlier_commands(t: &Test, (Row(_, fence), Row(_, properties)): (Fence, Row<u64>)) -> Outcome {
    let (held, free, queue) = (Steps::new(t)?, Steps::new(t)?, Queue::new(t, properties)?);
    let (gate, mut event) = (Gate::new(t.context())?, Handle::event());
    held.take(on(&queue).after(&[gate.event()]), 1)?;
    free.take(on(&queue), 2)?;
    fence(on(&queue).recording(&mut event))?;
    expect_held(t, "while an earlier command waits", &event)?;
    gate.open()?;
    wait(&[&event])?;
    held.expect(t, &[1])?;
    free.expect(t, &[2])
}
make_utest!(
    waits_for_earlier_commands,
    requires = [Need::OpenCl(1, 2)],
    params = pairs(FENCES, [IN_ORDER, OUT_OF_ORDER])
);

/// In an out-of-order queue, no later command starts before a barrier has completed.
///
/// Spec: OpenCL API, Markers, Barriers and Waiting for Events
fn barrier_holds_later_commands(t: &Test, Row(_, has_list): Row<bool>) -> Outcome {
    let (steps, queue) = (Steps::new(t)?, Queue::new(t, OUT_OF_ORDER.1)?);
    let (gate, mut first, mut second) = (Gate::new(t.context())?, Handle::event(), Handle::event());
    steps.take(on(&queue).after(&[gate.event()]).recording(&mut first), 1)?;
    on(&queue).after(&[&first][..has_list.into()]).barrier()?;
    steps.take(on(&queue).recording(&mut second), 2)?;
    expect_held(t, "of a command behind a barrier", &second)?;
    gate.open()?;
    finish(&queue)?;
    expect_complete(t, "after clFinish", &second)?;
    steps.expect(t, &[1, 2])
}
make_utest!(
    barrier_holds_later_commands,
    requires = [Need::OpenCl(1, 2)],
    params = [Row("without_wait_list", false), Row("with_wait_list", true)]
);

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
