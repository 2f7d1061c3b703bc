//! What a driver does in its own time: callbacks, and commands that nothing waits for.

use super::functions::{ContextCallback, EventCallback, ObjectCallback, SvmFreeCallback};
use super::param::{Keep, Param};
use super::state::lock;
use super::{Data, trace};
use crate::model::trace::{Action, Argument, HostAction, HostFunction};
use std::ffi::{c_char, c_void};
use std::mem::ManuallyDrop;
use std::sync::atomic::{AtomicI32, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::time::Duration;

/// No call waits for a callback, so a missing one shows only by not coming. As `AWAIT` in reproducers.
const MOST_POLLS: usize = 10_000;
/// How many of those polls must find the driver idle before a callback that is due counts as missing.
const IDLE_POLLS: usize = 250;

/// Records the calls of a callback. Pass it twice to [`call!`](crate::call): as the function and as `user_data`.
pub struct Callback {
    /// What the driver's threads write, and so only ever accessed atomically. It is never freed, since a faulty driver
    /// may call at any time.
    live: ManuallyDrop<Data<i32>>,
    /// Each copy that has been handed out.
    snapshots: Mutex<Vec<Arc<Data<i32>>>>,
}

impl Default for Callback {
    fn default() -> Self {
        Self { live: ManuallyDrop::new(Data::new(&[0; 3])), snapshots: Mutex::default() }
    }
}

impl Callback {
    /// Waits for the first call, for ten seconds at most, and gives the [`record`](Self::record).
    pub fn wait(&self) -> &Data<i32> {
        self.wait_unless(|| false)
    }

    /// As [`wait`](Self::wait) for a callback that is due: its object is released, or its commands have
    /// finished. Only the driver's threads have anything left to do then, so the wait ends once they have all slept
    /// for a quarter of a second. A thread that waits for a core does not sleep, so load cannot cut the wait short.
    pub fn wait_while_busy(&self) -> &Data<i32> {
        let mut idle_polls = 0;
        self.wait_unless(|| {
            idle_polls += usize::from(other_threads_sleep());
            idle_polls > IDLE_POLLS
        })
    }

    fn wait_unless(&self, mut gives_up: impl FnMut() -> bool) -> &Data<i32> {
        trace::record(|| Action::Host(HostAction::AwaitCallback(self.live.id)));
        let [calls, ..] = self.fields();
        for _ in (0..MOST_POLLS).take_while(|_| calls.load(SeqCst) == 0 && !gives_up()) {
            std::thread::sleep(Duration::from_millis(1));
        }
        self.record()
    }

    /// The number of calls so far, the status passed to an event's callback or the number of pointers passed to that
    /// of `clEnqueueSVMFree`, and a number that grows from one callback to the next. Later calls
    /// do not change what this has returned.
    pub fn record(&self) -> &Data<i32> {
        // A callback counts itself last, so the other fields are at least as new as the count.
        let values = self.fields().each_ref().map(|field| field.load(SeqCst));
        let snapshot = Arc::new(Data::snapshot(&values, self.live.id));
        let address = Arc::as_ptr(&snapshot);
        lock(&self.snapshots).push(snapshot);
        // SAFETY: the list only grows, so it keeps the snapshot alive and in place for as long as `self`.
        unsafe { &*address }
    }

    fn fields(&self) -> &[AtomicI32; 3] {
        // SAFETY: the record has three aligned fields, is never freed, and is only accessed atomically.
        unsafe { &*self.live.lend().cast() }
    }
}

/// False where the system does not tell.
fn other_threads_sleep() -> bool {
    let Ok(threads) = std::fs::read_dir("/proc/self/task") else { return false };
    let statuses = threads.flatten().filter_map(|thread| std::fs::read_to_string(thread.path().join("stat")).ok());
    // The state follows the thread's name, which is in parentheses. The calling thread is the one that is awake.
    statuses.filter(|status| !status.rsplit_once(") ").is_some_and(|(_, state)| state.starts_with('S'))).count() <= 1
}

unsafe extern "system" fn note_event(_event: *mut c_void, status: i32, record: *mut c_void) {
    static TURNS: AtomicI32 = AtomicI32::new(0);
    // SAFETY: `user_data` is the record of a `Callback`.
    let [calls, reached, turn] = unsafe { &*record.cast::<[AtomicI32; 3]>() };
    reached.store(status, SeqCst);
    turn.store(TURNS.fetch_add(1, SeqCst) + 1, SeqCst);
    calls.fetch_add(1, SeqCst);
}

unsafe extern "system" fn note_object(object: *mut c_void, record: *mut c_void) {
    // SAFETY: as in `note_event`.
    unsafe { note_event(object, 0, record) }
}

unsafe extern "system" fn note_error(_text: *const c_char, _details: *const c_void, _size: usize, record: *mut c_void) {
    // SAFETY: as in `note_event`.
    unsafe { note_event(std::ptr::null_mut(), 0, record) }
}

/// It frees nothing, which leaves that to the test.
unsafe extern "system" fn note_svm_free(
    queue: *mut c_void,
    count: u32,
    _pointers: *mut *mut c_void,
    record: *mut c_void,
) {
    // SAFETY: as in `note_event`.
    unsafe { note_event(queue, count as i32, record) }
}

super::param::params! {
    [] &Callback => EventCallback: |_callback, _| Some(note_event), Argument::HostFunction(HostFunction::EventCallback);
    [] &Callback => ObjectCallback: |_callback, _| Some(note_object), Argument::HostFunction(HostFunction::ObjectCallback);
    [] &Callback => ContextCallback: |_callback, _| Some(note_error),
        Argument::HostFunction(HostFunction::ContextErrorCallback);
    [] &Callback => SvmFreeCallback: |_callback, _| Some(note_svm_free),
        Argument::HostFunction(HostFunction::SvmFreeCallback);
    [] &Callback => *mut c_void: |callback, _| callback.live.lend().cast(),
        Argument::Data { id: callback.live.id, is_typed: false };
}

/// Gives a faulty driver time to start a command that has to wait. No right driver depends on it.
pub fn let_the_driver_run() {
    const PAUSE: Duration = Duration::from_millis(10);
    trace::record(|| Action::Host(HostAction::Sleep(PAUSE)));
    std::thread::sleep(PAUSE);
}
