//! All that is kept about the running case.
//!
//! A process runs one case at a time, so there is one state, which any thread of the case finds with no set-up. That is
//! what lets [`call!`](crate::call) and destructors do without a `Test`.

use super::Handle;
use super::checks::Checks;
use super::data::Allocation;
use super::functions::Extensions;
use super::queues::Queues;
use super::route::{Chosen, Progress};
use super::trace::{self, Recorder};
use crate::model::trace::Action;
use crate::model::{Account, Id, NdRange, ObjectKind, Outcome, Stop};
use std::collections::BTreeSet;
use std::fs::File;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

#[derive(Default)]
pub struct CaseState {
    pub checks: Checks,
    pub(super) recorder: Option<Recorder>,
    /// Those of the device under test.
    pub(super) extensions: Option<Arc<Extensions>>,
    /// The extensions that the case has required, or called a function of.
    pub exercised: BTreeSet<String>,
    /// See [`CaseResult::uses`](crate::model::CaseResult::uses).
    pub uses: BTreeSet<String>,
    pub(super) route: Progress,
    pub(super) queues: Queues,
    /// The launches on the session's queue that have not been seen to complete.
    pub(super) launches: Vec<(Handle, NdRange)>,
    /// Host memory that has been dropped, and that a command may still use.
    pub(super) retired: Vec<Allocation>,
    /// An error met in a destructor.
    pub(super) failed_clean_up: Option<Stop>,
    /// A kernel has stored past a buffer, and so may have spoilt the driver's own memory.
    pub(super) overrun: bool,
    /// If the case fails, its worker is not trusted again. After a failed user event, for one, the specification
    /// promises nothing of the driver.
    pub may_spoil_process: bool,
    pub(super) driver_time: DriverTime,
    /// The kernels on which some thread is setting an argument just now.
    claimed_kernels: Vec<u64>,
    latest_id: u32,
    guard_bands: u8,
}

/// The time spent in the driver, summed over threads.
#[derive(Clone, Copy, Default)]
pub struct DriverTime {
    pub build: Duration,
    pub run: Duration,
}

impl DriverTime {
    pub(super) fn add(&mut self, account: Account, time: Duration) {
        match account {
            Account::Build => self.build += time,
            Account::Run => self.run += time,
        }
    }
}

/// Locks a mutex even if a test has panicked with it, since later cases go on.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Calls and destructors take this lock too, so hold it over neither, nor over a test's own code.
pub fn current() -> MutexGuard<'static, CaseState> {
    static STATE: LazyLock<Mutex<CaseState>> = LazyLock::new(Mutex::default);
    lock(&STATE)
}

/// Starts afresh. Programs are built and released between cases, so their time and their errors go to the next one.
pub(super) fn begin(extensions: Arc<Extensions>, route: Option<Chosen>, trace: Option<File>) {
    let mut state = current();
    let fresh = CaseState {
        extensions: Some(extensions),
        route: Progress::on(route),
        driver_time: state.driver_time,
        failed_clean_up: state.failed_clean_up.take(),
        ..CaseState::default()
    };
    let mut ended = std::mem::replace(&mut *state, fresh);
    trace::redirect(&mut state, trace);
    drop(state);
    // What is left was never seen to be out of use.
    ended.retired.drain(..).for_each(std::mem::forget);
}

pub(super) fn new_id(kind: ObjectKind) -> Id {
    let mut state = current();
    state.latest_id = state.latest_id.checked_add(1).unwrap_or(1);
    Id { number: state.latest_id, kind }
}

/// Keeps an error met in a destructor, for the end of the case.
pub(super) fn clean_up(outcome: Outcome) {
    // A case that its route has given up makes no more calls.
    if let Some(stop) = outcome.err().filter(|stop| !matches!(stop, Stop::Skip(_))) {
        current().failed_clean_up = Some(stop);
    }
}

/// The time since this was last asked.
pub fn take_driver_time() -> DriverTime {
    std::mem::take(&mut current().driver_time)
}

impl CaseState {
    pub(super) fn record(&mut self, action: Action) {
        if let Some(recorder) = &mut self.recorder {
            recorder.write(action);
        }
    }

    /// Buffers get different guard bands, or a copy past the end of two would change nothing.
    pub(super) fn next_guard_byte(&mut self) -> u8 {
        let byte = 0xC0 + self.guard_bands;
        self.guard_bands = (self.guard_bands + 1) % 32;
        byte
    }

    /// OpenCL is thread-safe, except that two threads must not set arguments of one kernel at once.
    pub(super) fn claim_kernel(&mut self, kernel: u64) -> Outcome {
        if self.claimed_kernels.contains(&kernel) {
            return Err(Stop::fail("the test sets arguments of one kernel from two threads at once"));
        }
        self.claimed_kernels.push(kernel);
        Ok(())
    }

    pub(super) fn release_kernel(&mut self, kernel: u64) {
        self.claimed_kernels.retain(|&claimed| claimed != kernel);
    }
}

#[cfg(test)]
mod tests {
    use super::CaseState;

    #[test]
    fn a_kernel_is_claimed_by_one_call_at_a_time() {
        let mut state = CaseState::default();
        assert!(state.claim_kernel(1).is_ok() && state.claim_kernel(2).is_ok());
        assert!(state.claim_kernel(1).is_err());
        state.release_kernel(1);
        assert!(state.claim_kernel(1).is_ok());
    }
}
