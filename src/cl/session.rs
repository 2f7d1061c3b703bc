//! The context and queue that a worker keeps over its cases.

use super::checks::Checks;
use super::functions::Extensions;
use super::route::{self, Chosen};
use super::{Buffer, Device, Handle, NULL, call, create, state, trace};
use crate::model::trace::Action;
use crate::model::{Cause, CheckId, Failure, NdRange, Outcome, Result, Stop};
use once_cell::sync::OnceCell;
use std::fs::File;
use std::sync::Arc;

type FailureListener = Arc<dyn Fn(&Failure) + Send + Sync>;

pub struct Session {
    // Fields drop in order: the queue should go before its context.
    pub queue: Handle,
    pub context: Handle,
    /// Where the `binary` route builds.
    pub(super) other_context: OnceCell<Handle>,
    pub device: Device,
    extensions: Arc<Extensions>,
    /// Hears of each failure at once, since the process may not live to the end of the case.
    on_failure: FailureListener,
}

impl Session {
    pub fn open(device: Device, on_failure: FailureListener) -> Result<Self> {
        // SAFETY: one device is passed, as the count says.
        let context = unsafe { create!(clCreateContext(NULL, 1, &[&device], NULL, NULL)) }?.into_session();
        let queue = new_queue(&context, &device, 0)?.into_session();
        let extensions = Arc::new(Extensions::of(&device));
        Ok(Self { queue, context, other_context: OnceCell::new(), extensions, device, on_failure })
    }

    /// The session of the `sub_device` route. Open it between cases.
    pub fn on_sub_device(&self) -> Result<Self> {
        route::working(|| Self::open(route::sub_device::of(&self.device)?, Arc::clone(&self.on_failure)))
    }

    /// Gives the next case a state of its own, with its steps going to `trace`.
    pub fn begin_case(&self, route: Option<Chosen>, trace: Option<File>) {
        state::begin(Arc::clone(&self.extensions), route, trace);
    }

    /// Ends the case's trace, and gives its checks.
    pub fn end_case(&self) -> Checks {
        let mut state = state::current();
        trace::redirect(&mut state, None);
        std::mem::take(&mut state.checks)
    }

    pub fn new_queue(&self, properties: u64) -> Result<Handle> {
        new_queue(&self.context, &self.device, properties)
    }

    /// Fails the running case, even if its test drops the result, and tells whether the case may go on.
    pub fn fail(&self, check: Option<CheckId>, cause: Cause) -> Outcome {
        let mut state = state::current();
        let known = state.checks.failures.len();
        let position = state.checks.add(check, cause);
        state.record(Action::Failed(position));
        if position == known {
            // Under the lock, so that the listener hears of several threads' failures in the order of their positions.
            (self.on_failure)(&state.checks.failures[position]);
        }
        state.checks.go_on()
    }

    pub fn has_failed(&self) -> bool {
        !state::current().checks.failures.is_empty()
    }

    pub(super) fn watch(&self, launch: Handle, range: NdRange) {
        state::current().launches.push((launch, range));
    }

    /// To follow a blocking call on the queue. That may succeed though a launch before it has failed, and
    /// give stale memory, which can even hold the right values.
    pub(super) fn confirm_launches(&self) -> Outcome {
        let mut launches = take_launches();
        // SAFETY: one event is passed, as the count says.
        let wait = |event: &Handle| unsafe { call!(clWaitForEvents(1, &[event])) };
        let failed = trace::paused(|| launches.drain(..).find_map(|launch| Some((wait(&launch.0).err()?, launch))));
        let Some((stop, (event, range))) = failed else { return Ok(()) };
        // Only the wait that fails belongs in a reproducer.
        let _ = wait(&event);
        let Stop::Refused { code, .. } = stop else { return Err(stop) };
        self.fail(None, Cause::LaunchFailed { code, launch: range }).and(Err(Stop::Failed))
    }

    /// Waits for the queue, and reports what went wrong in launches and destructors.
    pub fn settle(&self) -> Outcome {
        route::working(|| self.settle_queues())
    }

    fn settle_queues(&self) -> Outcome {
        // SAFETY: no host memory is passed.
        let finished = unsafe { call!(clFinish(&self.queue)) }.and(route::settle());
        let completed = finished.and_then(|()| {
            free_retired();
            self.confirm_launches()
        });
        // A queue that did not finish may never complete them.
        drop(take_launches());
        let cleaned_up = state::current().failed_clean_up.take().map_or(Ok(()), Err);
        completed.and(cleaned_up)
    }

    /// Waits for the queue once an error has ended the case. What goes wrong from here on follows from that error, and
    /// has no place among the case's failures or in its reproducer.
    pub fn settle_after_error(&self) {
        let checks = std::mem::take(&mut state::current().checks);
        let _ = trace::paused(|| self.settle());
        state::current().checks = checks;
    }

    /// Whether later cases can trust this process. A GPU fault can break a context for good, so a buffer
    /// must still make the round trip.
    pub fn is_usable(&self) -> bool {
        let values = [1_u32, 2, 3];
        let round_trip = || Buffer::guarded(self, &values, values.len())?.read();
        let was_overrun = || state::current().overrun;
        if was_overrun() || state::current().may_spoil_process {
            return false;
        }
        let came_back = route::without(round_trip).is_ok_and(|read| *read == values);
        self.settle().is_ok() && came_back && !was_overrun()
    }
}

fn take_launches() -> Vec<(Handle, NdRange)> {
    std::mem::take(&mut state::current().launches)
}

/// Frees the memory of dropped [lasting](super::Data::lasting) data, unless a queue of the case may still use it.
fn free_retired() {
    let mut state = state::current();
    if state.queues.are_idle() {
        state.retired.clear();
    }
}

fn new_queue(context: &Handle, device: &Device, properties: u64) -> Result<Handle> {
    // SAFETY: no host memory is passed.
    unsafe { create!(clCreateCommandQueue(context, device, properties)) }
}
