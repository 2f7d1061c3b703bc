//! `clGetEventProfilingInfo`. Times are only compared with each other.
//!
//! Kernel: runtime/steps.cl take_step
//! Spec: OpenCL API, Profiling Operations on Memory Objects and Kernels

use super::commands::{CommandType, all_commands};
use super::fixtures::{Queue, Steps};
use crate::support::tables::Row;
use cl_utest::api::{Info, UserEvent, on, wait};
use cl_utest::sys::*;
use cl_utest::{Constant, Data, Handle, Need, Outcome, Result, Test, Want, constant, make_utest};

const STAGES: [Constant<u32>; 5] = constant!(
    CL_PROFILING_COMMAND_QUEUED,
    CL_PROFILING_COMMAND_SUBMIT,
    CL_PROFILING_COMMAND_START,
    CL_PROFILING_COMMAND_END,
    CL_PROFILING_COMMAND_COMPLETE,
);

fn time(t: &Test, event: &Handle, stage: Constant<u32>) -> Result<Data<u64>> {
    let time = Info::Profiling(event).get::<u64>(stage)?;
    t.premise(|| t.expect_eq(&format!("the size of {}", stage.1), time.size(), 8))?;
    t.check(&time).title(stage.1).each(|_| Want::Between(0, u64::MAX))?;
    Ok(time)
}

fn expect_ascending(t: &Test, moments: &[(&Handle, Constant<u32>)]) -> Outcome {
    let times = moments.iter().map(|&(event, stage)| time(t, event, stage)).collect::<Result<Vec<_>>>()?;
    for (pair, times) in moments.windows(2).zip(times.windows(2)) {
        t.expect_at_most(&format!("{} and {}", pair[0].1.1, pair[1].1.1), (&times[0], 0), (&times[1], 0))?;
    }
    Ok(())
}

/// A command is queued, submitted, started, ended and (from OpenCL 2.0 on) completed in that order.
fn profiling(t: &Test, kind: &CommandType) -> Outcome {
    if kind.code == CL_COMMAND_SVM_FREE {
        t.require(Need::OpenCl(3, 0))?;
    }
    let (fixture, queue, mut event) = (kind.prepare(t)?, Queue::new(t, CL_QUEUE_PROFILING_ENABLE)?, Handle::event());
    kind.enqueue(&fixture, on(&queue).recording(&mut event))?;
    wait(&[&event])?;
    let stages = if t.device().supports(Need::OpenCl(2, 0)) { 5 } else { 4 };
    expect_ascending(t, &STAGES.map(|stage| (&event, stage))[..stages])?;
    fixture.clean_up()
}
make_utest!(profiling, requires = [Need::OpenCl(1, 2)], params = all_commands());

/// In an in-order queue, a kernel starts no earlier than the one before it ends.
fn profiling_in_sequence(t: &Test) -> Outcome {
    let (steps, queue) = (Steps::new(t)?, Queue::new(t, CL_QUEUE_PROFILING_ENABLE)?);
    let [mut first, mut second] = [Handle::event(), Handle::event()];
    steps.take(on(&queue).recording(&mut first), 1)?;
    steps.take(on(&queue).recording(&mut second), 2)?;
    wait(&[&first, &second])?;
    let [_, _, start, end, _] = STAGES;
    expect_ascending(t, &[(&first, start), (&first, end), (&second, start), (&second, end)])?;
    steps.expect(t, &[1, 2])
}
make_utest!(profiling_in_sequence);

/// A command that waits for one of another queue starts no earlier than that ends, and was queued before then.
fn profiling_across_queues(t: &Test) -> Outcome {
    let new_queue = || Queue::new(t, CL_QUEUE_PROFILING_ENABLE);
    let (steps, queues) = (Steps::new(t)?, [new_queue()?, new_queue()?]);
    let (user_event, [mut first, mut second]) = (UserEvent::new(t.context())?, [Handle::event(), Handle::event()]);
    steps.take(on(&queues[0]).after(&[user_event.event()]).recording(&mut first), 1)?;
    steps.take(on(&queues[1]).after(&[&first]).recording(&mut second), 2)?;
    // This sets the times well apart.
    cl_utest::let_the_driver_run();
    user_event.complete()?;
    queues[0].flush()?;
    wait(&[&first, &second])?;
    let [queued, _, start, end, _] = STAGES;
    expect_ascending(t, &[(&second, queued), (&first, end), (&second, start)])
}
make_utest!(profiling_across_queues, requires = [Need::OpenCl(1, 1)]);

/// An event keeps its times after its queue has been released.
fn profiling_after_queue(t: &Test) -> Outcome {
    let (steps, queue, mut event) = (Steps::new(t)?, t.new_queue(CL_QUEUE_PROFILING_ENABLE)?, Handle::event());
    steps.take(on(&queue).recording(&mut event), 1)?;
    wait(&[&event])?;
    let [_, _, start, end, _] = STAGES;
    let before = [time(t, &event, start)?, time(t, &event, end)?];
    queue.release()?;
    for (stage, before) in [start, end].into_iter().zip(&before) {
        let (after, title) = (time(t, &event, stage)?, format!("{} before and after the release", stage.1));
        t.expect_at_most(&title, (before, 0), (&after, 0))?;
        t.expect_at_most(&title, (&after, 0), (before, 0))?;
    }
    Ok(())
}
make_utest!(profiling_after_queue);

#[derive(Clone, Copy)]
enum Untimed {
    PlainQueue,
    Unfinished,
    UserEvent,
}

/// There are no times for a command of a queue without profiling, for one that is not complete, or
/// for a user event.
///
/// Kernel: none
fn profiling_unavailable(t: &Test, Row(_, untimed): Row<Untimed>) -> Outcome {
    let properties = if matches!(untimed, Untimed::PlainQueue) { 0 } else { CL_QUEUE_PROFILING_ENABLE };
    let (buffer, queue) = (t.output::<u8>(8)?, Queue::new(t, properties)?);
    let (user_event, mut event, buffer) =
        (UserEvent::new(t.context())?, Handle::event(), cl_utest::Object::handle(&buffer));
    on(&queue).after(&[user_event.event()]).recording(&mut event).copy((buffer, 0), (buffer, 4), 4)?;
    if !matches!(untimed, Untimed::Unfinished) {
        user_event.complete()?;
        wait(&[&event])?;
    }
    let asked = if matches!(untimed, Untimed::UserEvent) { user_event.event() } else { &event };
    t.expect_error(Info::Profiling(asked).get_into(STAGES[3], 8), &[CL_PROFILING_INFO_NOT_AVAILABLE])
}
make_utest!(
    profiling_unavailable,
    requires = [Need::OpenCl(1, 1)],
    harm = ErrorCode,
    params = [
        Row("plain_queue", Untimed::PlainQueue),
        Row("unfinished", Untimed::Unfinished),
        Row("user_event", Untimed::UserEvent)
    ]
);
