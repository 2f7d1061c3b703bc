//! The context and queue that a worker keeps over its cases.

use super::handle::clean_up_outcome;
use super::{Buffer, Device, Handle, NULL};
use crate::{Outcome, Result, call, create};
use std::cell::Cell;

pub struct Session {
    // Fields drop in order, and a queue should go before its context.
    pub queue: Handle,
    pub context: Handle,
    pub device: Device,
    /// How many guard bands the running case has had.
    guards: Cell<u8>,
}

impl Session {
    pub fn open(device: Device) -> Result<Self> {
        // SAFETY: one device is passed, as the count says.
        let context = unsafe { create!(clCreateContext(NULL, 1, &[&device], NULL, NULL)) }?.into_session();
        let queue = new_queue(&context, &device, 0)?.into_session();
        Ok(Self { queue, context, device, guards: Cell::new(0) })
    }

    pub fn new_queue(&self, properties: u64) -> Result<Handle> {
        new_queue(&self.context, &self.device, properties)
    }

    /// Buffers get different guard bands, or a copy past the end of two would change nothing.
    pub fn next_guard_byte(&self) -> u8 {
        0xC0 + self.guards.replace((self.guards.get() + 1) % 32)
    }

    /// Waits for the queue, and reports what went wrong in destructors.
    pub fn settle(&self) -> Outcome {
        self.guards.set(0);
        // SAFETY: no host memory is passed.
        let finished = unsafe { call!(clFinish(&self.queue)) };
        finished.inspect(|()| super::data::free_retired()).and(clean_up_outcome())
    }

    /// Whether a buffer still makes the round trip: a GPU fault can break a context for good.
    pub fn is_usable(&self) -> bool {
        let values = [1_u32, 2, 3];
        let round_trip = || Buffer::guarded(self, &values, values.len())?.read();
        round_trip().is_ok_and(|read| *read == values) & self.settle().is_ok()
    }
}

fn new_queue(context: &Handle, device: &Device, properties: u64) -> Result<Handle> {
    // SAFETY: no host memory is passed.
    unsafe { create!(clCreateCommandQueue(context, device, properties)) }
}
