//! Events that one thread completes or fails while others wait for them, or enqueue commands behind them.
//!
//! Kernel: none
//! Spec: OpenCL API, Multiple Host Threads
//! Spec: OpenCL API, Event Objects

use super::mixing::{BYTES, Values};
use super::race::{self, THREAD_SAFETY, THREADS};
use crate::support::events::unless_refused;
use crate::support::tables::Row;
use cl_utest::api::{Info, UserEvent, create_context, create_queue, finish, flush, on, set_event_callback, wait};
use cl_utest::sys::*;
use cl_utest::{Handle, Outcome, Result, Stop, Test, Want, call, constant, make_utest, untraced};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::time::Duration;

const ROUNDS: usize = 30;
const ERROR: i32 = -77;

/// `clSetUserEventStatus`, for a thread that does not own the event.
pub fn set_status(event: &Handle, status: i32) -> Outcome {
    // SAFETY: no host memory is passed.
    unsafe { call!(clSetUserEventStatus(event, status)) }
}

/// Fails unless a flushed command completes or is terminated. A wait would hang where a driver has lost the command.
pub fn await_end(event: &Handle) -> Outcome {
    for _ in 0..2000 {
        if untraced(|| Info::Event(event).value::<i32>(constant!(CL_EVENT_COMMAND_EXECUTION_STATUS)))? <= CL_COMPLETE {
            return Ok(());
        }
        std::thread::sleep(Duration::from_millis(1));
    }
    Err(Stop::fail("a command neither completes nor is terminated, though its user event has been set"))
}

/// A copy that waits for a user event, in a queue of its own.
pub struct HeldCopy {
    pub user_event: UserEvent,
    pub event: Handle,
    pub target: Values,
    pub queue: Handle,
    pub source: Handle,
}

impl HeldCopy {
    pub fn new(t: &Test, context: &Handle) -> Result<Self> {
        let (source, mut target) = (Values::new(t, context)?, Values::new(t, context)?);
        let (queue, mut event) = (create_queue(context, t.device(), 0)?, Handle::event());
        let user_event = UserEvent::new(context)?;
        let command = on(&queue).after(&[user_event.event()]).recording(&mut event);
        command.copy((&source.buffer, 0), (&target.buffer, 0), BYTES)?;
        target.expected = source.expected;
        Ok(Self { user_event, event, target, queue, source: source.buffer })
    }
}

/// Waits, given the user event, the command's event and the queue, and gives the event that is then complete.
type Wait = for<'a> fn(&'a Handle, &'a Handle, &'a Handle) -> Result<&'a Handle>;

const WAITS: [Row<Wait>; 3] = [
    Row("user_event", |user_event, _, _| wait(&[user_event]).map(|()| user_event)),
    Row("command", |_, event, _| wait(&[event]).map(|()| event)),
    Row("queue", |_, event, queue| finish(queue).map(|()| event)),
];

/// All threads that wait for one event or queue wake up when another thread completes the user event, and none sooner.
///
/// Table: WAITS
fn waiters(t: &Test, Row(_, block): Row<Wait>) -> Outcome {
    (0..ROUNDS).try_for_each(|round| {
        let held = HeldCopy::new(t, t.context())?;
        let (user_event, event, queue) = (held.user_event.event(), &held.event, &held.queue);
        race::all(|thread| {
            if thread == 0 {
                // In some rounds the others are asleep by then, and in some they are falling asleep.
                std::thread::sleep(Duration::from_micros(round as u64 % 3 * 100));
                return set_status(user_event, CL_COMPLETE);
            }
            // A reproducer has one thread, which would wait for ever.
            let ended = untraced(|| block(user_event, event, queue))?;
            let status = untraced(|| Info::Event(ended).value::<i32>(constant!(CL_EVENT_COMMAND_EXECUTION_STATUS)))?;
            t.expect_eq(&format!("the status in {}", race::title(thread)), status, CL_COMPLETE)
        })?;
        held.target.expect(t, "the copy", on(queue))
    })
}
make_utest!(waiters, requires = [THREAD_SAFETY], params = WAITS);

/// All threads that wait for a command wake up with an error when another thread fails its user event.
fn waiters_of_failed_command(t: &Test) -> Outcome {
    let context = create_context(t.device())?;
    let held = HeldCopy::new(t, &context)?;
    let (user_event, event) = (held.user_event.event(), &held.event);
    race::all(|thread| {
        if thread == 0 {
            cl_utest::let_the_driver_run();
            return set_status(user_event, ERROR);
        }
        let is_refused = matches!(untraced(|| wait(&[event])), Err(Stop::Refused { .. }));
        t.expect_eq(&format!("whether the wait in {} gives an error", race::title(thread)), is_refused, true)
    })
}
make_utest!(waiters_of_failed_command, requires = [THREAD_SAFETY]);

/// A callback runs once, whether it is registered before, while or after another thread completes the event.
fn callbacks_while_completing(t: &Test, Row(_, of_command): Row<bool>) -> Outcome {
    let callbacks = Mutex::new(Vec::new());
    for _ in 0..ROUNDS {
        let held = HeldCopy::new(t, t.context())?;
        let (user_event, queue) = (held.user_event.event(), &held.queue);
        let event = if of_command { &held.event } else { user_event };
        race::each(0..3, |thread, _| {
            if thread == 0 {
                return set_status(user_event, CL_COMPLETE).and_then(|()| finish(queue));
            }
            let set = (0..16).map(|_| set_event_callback(event, constant!(CL_COMPLETE))).collect::<Result<Vec<_>>>()?;
            callbacks.lock().expect("no thread has panicked").extend(set);
            Ok(())
        })?;
    }
    let fields = [Want::Exactly(1), Want::Exactly(CL_COMPLETE), Want::Undefined];
    callbacks.into_inner().expect("no thread has panicked").iter().try_for_each(|callback| {
        t.premise(|| {
            t.check(callback.wait_while_busy()).title("the calls [0] and the status [1]").each(|i| fields[i].clone())
        })
    })
}
make_utest!(
    callbacks_while_completing,
    requires = [THREAD_SAFETY],
    params = [Row("user_event", false), Row("command", true)]
);

/// One thread sets a user event while others each enqueue copies behind it, the last of them after it was set.
/// Waits for all copies to end.
fn enqueue_while_set(context: &Handle, lanes: &[(Handle, Values)], status: i32) -> Outcome {
    let (user_event, is_set, events) = (UserEvent::new(context)?, AtomicBool::new(false), Mutex::new(Vec::new()));
    let (gate, enqueued) = (user_event.event(), AtomicUsize::new(0));
    let copy = |(queue, values): &(Handle, Values)| {
        let (mut event, half) = (Handle::event(), BYTES / 2);
        enqueued.fetch_add(1, SeqCst);
        on(queue).after(&[gate]).recording(&mut event).copy((&values.buffer, 0), (&values.buffer, half), half)?;
        events.lock().expect("no thread has panicked").push(event);
        Ok(())
    };
    race::each(0..=lanes.len(), |thread, _| {
        let Some(lane) = lanes.get(thread) else {
            while enqueued.load(SeqCst) == 0 {
                std::thread::yield_now();
            }
            return set_status(gate, status).inspect(|()| is_set.store(true, SeqCst));
        };
        (0..8).take_while(|_| !is_set.load(SeqCst)).try_for_each(|_| copy(lane))
    })?;
    lanes.iter().try_for_each(|lane| copy(lane).and_then(|()| flush(&lane.0)))?;
    events.into_inner().expect("no thread has panicked").iter().try_for_each(await_end)
}

fn lanes(t: &Test, context: &Handle) -> Result<Vec<(Handle, Values)>> {
    (1..THREADS).map(|_| Ok((create_queue(context, t.device(), 0)?, Values::new(t, context)?))).collect()
}

/// Commands that are enqueued behind a user event while another thread completes it all run.
fn user_event_completed_meanwhile(t: &Test) -> Outcome {
    (0..ROUNDS).try_for_each(|_| {
        let mut lanes = lanes(t, t.context())?;
        enqueue_while_set(t.context(), &lanes, CL_COMPLETE)?;
        lanes.iter_mut().try_for_each(|(queue, values)| {
            values.expected.copy_within(..BYTES / 8, BYTES / 8);
            values.expect(t, "the copies", on(queue))
        })
    })
}
make_utest!(user_event_completed_meanwhile, requires = [THREAD_SAFETY]);

/// Commands that are enqueued behind a user event while another thread fails it are refused or come to an end.
fn user_event_failed_meanwhile(t: &Test) -> Outcome {
    let context = create_context(t.device())?;
    let rounds = (0..ROUNDS).try_for_each(|_| {
        let lanes = lanes(t, &context)?;
        // Releasing a queue may wait for the command that it has lost.
        enqueue_while_set(&context, &lanes, ERROR).inspect_err(|_| std::mem::forget(lanes))
    });
    let lost = unless_refused(rounds).err();
    t.expect(lost.is_none(), || lost.iter().map(Stop::to_string).collect())
}
make_utest!(user_event_failed_meanwhile, requires = [THREAD_SAFETY]);

/// Of the threads that set one user event at once, one succeeds.
fn user_event_set_once(t: &Test) -> Outcome {
    (0..ROUNDS).try_for_each(|_| {
        let (user_event, successes) = (UserEvent::new(t.context())?, AtomicUsize::new(0));
        let event = user_event.event();
        race::all(|_| match untraced(|| set_status(event, CL_COMPLETE)) {
            Err(Stop::Refused { code: CL_INVALID_OPERATION, .. }) => Ok(()),
            outcome => outcome.map(|()| _ = successes.fetch_add(1, SeqCst)),
        })?;
        t.premise(|| t.expect_eq("the calls that succeed", successes.into_inner(), 1))
    })
}
make_utest!(user_event_set_once, requires = [THREAD_SAFETY]);
