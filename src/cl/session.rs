//! The context and queue that a worker keeps over its cases.

use super::checks::Checks;
use super::handle::clean_up_outcome;
use super::{Buffer, Device, Handle, NULL, NdRange, trace};
use crate::model::{Cause, CheckId, Failure};
use crate::{Outcome, Result, Stop, call, create};
use std::cell::{Cell, RefCell};

pub struct Session {
    // Fields drop in order: events should go before their queue, and that before its context.
    /// The launches on `queue` that have not been seen to complete.
    launches: RefCell<Vec<(Handle, NdRange)>>,
    pub queue: Handle,
    pub context: Handle,
    pub device: Device,
    /// How many guard bands the running case has had.
    guards: Cell<u8>,
    /// A kernel has stored past a buffer, and so may have spoilt the driver's own memory.
    pub(super) overrun: Cell<bool>,
    /// Those of the running case.
    pub checks: RefCell<Checks>,
    /// Hears of each failure at once, since the process may not live to the end of the case.
    on_failure: Box<dyn Fn(&Failure)>,
}

impl Session {
    pub fn open(device: Device, on_failure: Box<dyn Fn(&Failure)>) -> Result<Self> {
        // SAFETY: one device is passed, as the count says.
        let context = unsafe { create!(clCreateContext(NULL, 1, &[&device], NULL, NULL)) }?.into_session();
        let queue = new_queue(&context, &device, 0)?.into_session();
        Ok(Self {
            launches: RefCell::default(),
            queue,
            context,
            device,
            guards: Cell::new(0),
            overrun: Cell::new(false),
            checks: RefCell::default(),
            on_failure,
        })
    }

    pub fn new_queue(&self, properties: u64) -> Result<Handle> {
        new_queue(&self.context, &self.device, properties)
    }

    /// Buffers get different guard bands, or a copy past the end of two would change nothing.
    pub fn next_guard_byte(&self) -> u8 {
        0xC0 + self.guards.replace((self.guards.get() + 1) % 32)
    }

    /// Fails the running case, even if its test drops the result, and tells whether the case may go on.
    pub fn fail(&self, check: Option<CheckId>, cause: Cause) -> Outcome {
        let mut checks = self.checks.borrow_mut();
        checks.add(check, cause).inspect(|failure| (self.on_failure)(failure));
        checks.go_on()
    }

    pub fn has_failed(&self) -> bool {
        !self.checks.borrow().failures.is_empty()
    }

    pub(super) fn watch(&self, launch: Handle, range: NdRange) {
        self.launches.borrow_mut().push((launch, range));
    }

    /// To follow a blocking call on the queue. That may succeed though a launch before it has failed, and
    /// give stale memory, which can even hold the right values.
    pub(super) fn confirm_launches(&self) -> Outcome {
        let mut launches = self.launches.take();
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
        self.guards.set(0);
        // SAFETY: no host memory is passed.
        let finished = unsafe { call!(clFinish(&self.queue)) };
        let completed = finished.and_then(|()| {
            super::data::free_retired();
            self.confirm_launches()
        });
        // A queue that did not finish may never complete them.
        self.launches.take();
        completed.and(clean_up_outcome())
    }

    /// Whether later cases can trust this process. A GPU fault can break a context for good, so a buffer
    /// must still make the round trip.
    pub fn is_usable(&self) -> bool {
        let values = [1_u32, 2, 3];
        let round_trip = || Buffer::guarded(self, &values, values.len())?.read();
        if self.overrun.get() {
            return false;
        }
        let came_back = round_trip().is_ok_and(|read| *read == values);
        self.settle().is_ok() && came_back && !self.overrun.get()
    }
}

fn new_queue(context: &Handle, device: &Device, properties: u64) -> Result<Handle> {
    // SAFETY: no host memory is passed.
    unsafe { create!(clCreateCommandQueue(context, device, properties)) }
}
