//! Callbacks that call the API, which they may as long as they do not block.
//!
//! Kernel: none
//! Spec: OpenCL API, Event Objects

use super::events::{HeldCopy, await_end, set_status};
use super::mixing::{BYTES, Values};
use super::race::THREAD_SAFETY;
use crate::lifetime::expect_destroyed;
use crate::support::tables::Row;
use cl_utest::api::{Info, create_buffer, finish, flush, on, set_event_callback, set_memory_destructor_callback};
use cl_utest::sys::*;
use cl_utest::{Handle, Outcome, Result, Stop, Test, Verbatim, call, constant, make_utest, untraced};
use std::ffi::c_void;
use std::sync::Mutex;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

/// A reproducer registers a function that has no effect, and makes the callback's calls itself where they came.
const STAND_IN: &str = "(void *)getpid";

/// What a callback does. It is never freed, since a faulty driver may call twice.
type Work = Mutex<Option<Box<dyn FnOnce() + Send>>>;

unsafe extern "system" fn run_for_object(_object: *mut c_void, work: *mut c_void) {
    // SAFETY: `user_data` is a `Work` that is never freed.
    let work = unsafe { &*work.cast::<Work>() }.lock().ok().and_then(|mut work| work.take());
    work.into_iter().for_each(|work| work());
}

unsafe extern "system" fn run_for_event(event: *mut c_void, _status: i32, work: *mut c_void) {
    // SAFETY: as in `run_for_object`.
    unsafe { run_for_object(event, work) }
}

/// The result of a callback's work.
struct Promise<T>(Receiver<Result<T>>);

impl<T: Send + 'static> Promise<T> {
    fn new(
        work: impl FnOnce() -> Result<T> + Send + 'static,
        register: impl FnOnce(Verbatim<*mut c_void>) -> Outcome,
    ) -> Result<Self> {
        let (sender, receiver) = channel();
        let work: Work = Mutex::new(Some(Box::new(move || drop(sender.send(work())))));
        register(Verbatim(Box::into_raw(Box::new(work)).cast(), "NULL".into())).map(|()| Self(receiver))
    }

    fn on_completion(event: &Handle, work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<Self> {
        let function = Verbatim(Some(run_for_event as _), STAND_IN.into());
        // SAFETY: the function gets the `Work` that it expects.
        Self::new(work, |work| unsafe { call!(clSetEventCallback(event, CL_COMPLETE, function, work)) })
    }

    fn on_destruction(memory: &Handle, work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<Self> {
        let function = Verbatim(Some(run_for_object as _), STAND_IN.into());
        // SAFETY: the function gets the `Work` that it expects.
        Self::new(work, |work| unsafe { call!(clSetMemObjectDestructorCallback(memory, function, work)) })
    }

    fn wait(self) -> Result<T> {
        let missing = |_| Err(Stop::fail("a callback was not called, or one of its calls has not returned"));
        self.0.recv_timeout(Duration::from_secs(3)).unwrap_or_else(missing)
    }
}

/// When the callback runs.
#[derive(Clone, Copy)]
enum Trigger {
    Command,
    CompletedCommand,
    UserEvent,
}

const TRIGGERS: [Row<Trigger>; 3] = [
    Row("command", Trigger::Command),
    Row("completed_command", Trigger::CompletedCommand),
    Row("user_event", Trigger::UserEvent),
];

impl Trigger {
    /// Lets the copy run, and has a callback do `work` with a reference to the callback's event.
    fn run<T: Send + 'static>(
        self,
        held: &HeldCopy,
        work: impl FnOnce(Handle) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let event = if matches!(self, Self::UserEvent) { held.user_event.event() } else { &held.event };
        let reference = event.retain()?;
        let register = || Promise::on_completion(event, move || work(reference));
        let complete = || held.user_event.complete().and_then(|()| flush(&held.queue));
        let promise = match self {
            Self::CompletedCommand => complete().and_then(|()| finish(&held.queue)).and_then(|()| register())?,
            _ => register().and_then(|promise| complete().map(|()| promise))?,
        };
        // Some drivers only make progress while the host waits for them.
        finish(&held.queue)?;
        promise.wait()
    }
}

/// A callback can query, retain and release its event, which is complete, and register another callback on it.
///
/// Table: TRIGGERS
fn callback_uses_its_event(t: &Test, Row(_, trigger): Row<Trigger>) -> Outcome {
    let held = HeldCopy::new(t, t.context())?;
    let (status, second) = trigger.run(&held, |event| {
        let status = untraced(|| Info::Event(&event).value::<i32>(constant!(CL_EVENT_COMMAND_EXECUTION_STATUS)))?;
        event.retain()?.release()?;
        Ok((status, set_event_callback(&event, constant!(CL_COMPLETE))?))
    })?;
    t.expect_eq("the status in the callback", status, CL_COMPLETE)?;
    t.check(second.wait_while_busy()).title("the calls of the second callback").each(|field| (field == 0).then_some(1))
}
make_utest!(callback_uses_its_event, requires = [THREAD_SAFETY], params = TRIGGERS);

/// A callback can create a buffer, and enqueue and flush a command on the queue that its event holds up or came from.
///
/// Table: TRIGGERS
fn callback_enqueues(t: &Test, Row(_, trigger): Row<Trigger>) -> Outcome {
    let held = HeldCopy::new(t, t.context())?;
    let (context, queue, source) = (t.context().retain()?, held.queue.retain()?, held.target.buffer.retain()?);
    let buffer = trigger.run(&held, move |event| {
        let buffer = create_buffer(&context, 0, BYTES, None)?;
        on(&queue).after(&[&event]).copy((&source, 0), (&buffer, 0), BYTES)?;
        flush(&queue).map(|()| buffer)
    })?;
    Values { buffer, expected: held.target.expected.clone() }.expect(t, "the callback's copy", on(&held.queue))
}
make_utest!(callback_enqueues, requires = [THREAD_SAFETY], params = TRIGGERS);

/// A callback can complete a user event that a command in another queue waits for.
///
/// Table: TRIGGERS
fn callback_completes_user_event(t: &Test, Row(_, trigger): Row<Trigger>) -> Outcome {
    let (first, second) = (HeldCopy::new(t, t.context())?, HeldCopy::new(t, t.context())?);
    let user_event = second.user_event.event().retain()?;
    trigger.run(&first, move |_| set_status(&user_event, CL_COMPLETE))?;
    flush(&second.queue)?;
    await_end(&second.event)?;
    second.target.expect(t, "the second copy", on(&second.queue))
}
make_utest!(callback_completes_user_event, requires = [THREAD_SAFETY], params = TRIGGERS);

/// A command's callback can give up the last references to the command's event and buffer.
fn callback_releases(t: &Test) -> Outcome {
    let HeldCopy { user_event, event, target, queue, source: _source } = HeldCopy::new(t, t.context())?;
    let (destroyed, reference) = (set_memory_destructor_callback(&target.buffer)?, event.retain()?);
    let promise = Promise::on_completion(&event, move || target.buffer.release().and(reference.release()))?;
    event.release()?;
    user_event.complete()?;
    finish(&queue)?;
    promise.wait()?;
    queue.release()?;
    drop(user_event);
    expect_destroyed(t, "the buffer", &destroyed)
}
make_utest!(callback_releases, requires = [THREAD_SAFETY]);

/// The destructor callback of a buffer can release another buffer.
///
/// Spec: OpenCL API, Retaining and Releasing Memory Objects
fn destructor_releases(t: &Test) -> Outcome {
    let (first, second) = (create_buffer(t.context(), 0, 64, None)?, create_buffer(t.context(), 0, 64, None)?);
    let destroyed = set_memory_destructor_callback(&second)?;
    let promise = Promise::on_destruction(&first, move || second.release())?;
    first.release()?;
    promise.wait()?;
    expect_destroyed(t, "the second buffer", &destroyed)
}
make_utest!(destructor_releases, requires = [THREAD_SAFETY]);
