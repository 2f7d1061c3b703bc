//! What a driver does in its own time: callbacks, and commands that nothing waits for.

use super::Data;
use super::param::{Keep, Param};
use super::trace::{self, Step};
use std::ffi::c_void;
use std::mem::ManuallyDrop;
use std::sync::atomic::{AtomicI32, Ordering::SeqCst};
use std::time::Duration;

/// No call waits for a callback, so a missing one shows only by not coming. As `AWAIT` in reproducers.
const MOST_POLLS: usize = 10_000;

/// Records the calls of a callback. Pass it twice to [`call!`](crate::call): as the function and as `user_data`.
// The record is never freed, since a faulty driver may call at any time.
pub struct Callback(ManuallyDrop<Data<i32>>);

impl Default for Callback {
    fn default() -> Self {
        Self(ManuallyDrop::new(Data::new(&[0; 3])))
    }
}

impl Callback {
    /// Waits for the first call, for ten seconds at most, and gives the [`record`](Self::record).
    pub fn wait(&self) -> &Data<i32> {
        trace::record(|| Step::Statement(format!("AWAIT({})", self.0.name)));
        // SAFETY: the record is aligned and never freed, and callbacks write it atomically.
        let calls = unsafe { AtomicI32::from_ptr(self.0.lend()) };
        for _ in (0..MOST_POLLS).take_while(|_| calls.load(SeqCst) == 0) {
            std::thread::sleep(Duration::from_millis(1));
        }
        self.record()
    }

    /// The number of calls, the status passed to an event's callback, and a number that grows from
    /// one callback to the next.
    pub fn record(&self) -> &Data<i32> {
        &self.0
    }
}

unsafe extern "C" fn note_event(_event: *mut c_void, status: i32, record: *mut c_void) {
    static TURNS: AtomicI32 = AtomicI32::new(0);
    // SAFETY: `user_data` is the record of a `Callback`.
    let [calls, reached, turn] = unsafe { &*record.cast::<[AtomicI32; 3]>() };
    reached.store(status, SeqCst);
    turn.store(TURNS.fetch_add(1, SeqCst) + 1, SeqCst);
    calls.fetch_add(1, SeqCst);
}

unsafe extern "C" fn note_object(object: *mut c_void, record: *mut c_void) {
    // SAFETY: as in `note_event`.
    unsafe { note_event(object, 0, record) }
}

type EventCallback = Option<unsafe extern "C" fn(*mut c_void, i32, *mut c_void)>;
type ObjectCallback = Option<unsafe extern "C" fn(*mut c_void, *mut c_void)>;

super::param::params! {
    [] &Callback => EventCallback: |_callback, _| Some(note_event), "note_event".into();
    [] &Callback => ObjectCallback: |_callback, _| Some(note_object), "(void *)note_object".into();
    [] &Callback => *mut c_void: |callback, _| callback.0.lend().cast(), callback.0.name.to_string();
}

/// Gives a faulty driver time to start a command that has to wait. No right driver depends on it.
pub fn let_the_driver_run() {
    const MICROSECONDS: u64 = 10_000;
    trace::record(|| Step::Statement(format!("usleep({MICROSECONDS})")));
    std::thread::sleep(Duration::from_micros(MICROSECONDS));
}
