//! Queues of a case's own, and a buffer that shows in which order kernels ran on it.

use crate::support::events::expect_status;
use crate::support::tables::Row;
use cl_utest::api::{Command, finish, flush};
use cl_utest::sys::*;
use cl_utest::{Buffer, Handle, Kernel, Outcome, Result, Source, Stop, Test, Want};
use std::ops::Deref;

/// A queue that is finished when dropped. Create it before the user events that its commands wait for,
/// so that those complete first.
pub struct Queue(Handle);

impl Queue {
    pub fn new(t: &Test, properties: u64) -> Result<Self> {
        let supported = t.device().info::<u64>(CL_DEVICE_QUEUE_PROPERTIES)?;
        if properties & !supported & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE != 0 {
            return Err(Stop::skip("needs out-of-order queues"));
        }
        t.new_queue(properties).map(Self)
    }

    pub fn flush(&self) -> Outcome {
        flush(self)
    }
}

impl Deref for Queue {
    type Target = Handle;

    fn deref(&self) -> &Handle {
        &self.0
    }
}

impl Drop for Queue {
    fn drop(&mut self) {
        // Cases wait for what they check; this only keeps a failed one from leaving commands behind.
        let _ = cl_utest::untraced(|| finish(self));
    }
}

pub const IN_ORDER: Row<u64> = Row("in_order", 0);
pub const OUT_OF_ORDER: Row<u64> = Row("out_of_order", CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);

pub const ITEMS: usize = 24;

/// What the kernel `take_step` does.
pub fn stepped(value: u32, amount: u32) -> u32 {
    value.wrapping_mul(31).wrapping_add(amount)
}

pub fn steps_kernel<'t>(t: &Test<'t>, name: &str) -> Result<Kernel<'t>> {
    t.kernel(Source::file("runtime/steps", name))
}

pub struct Steps<'t> {
    pub kernel: Kernel<'t>,
    pub values: Buffer<'t, u32>,
    start: Vec<u32>,
}

impl<'t> Steps<'t> {
    pub fn new(t: &Test<'t>) -> Result<Self> {
        let (kernel, start) = (steps_kernel(t, "take_step")?, t.random(ITEMS));
        Ok(Self { kernel, values: t.buffer(&start)?, start })
    }

    pub fn take(&self, command: Command, amount: u32) -> Outcome {
        self.kernel.set_args((&self.values, amount))?;
        command.launch(&self.kernel, ITEMS)
    }

    pub fn after(&self, amounts: &[u32], item: usize) -> u32 {
        amounts.iter().copied().fold(self.start[item], stepped)
    }

    /// Checks that these steps were taken, in this order. They must have completed.
    pub fn expect(&self, t: &Test, amounts: &[u32]) -> Outcome {
        t.check(&self.values.read()?).title(format!("after the steps {amounts:?}")).each(|i| self.after(amounts, i))
    }
}

pub fn expect_complete(t: &Test, when: &str, event: &Handle) -> Outcome {
    expect_status(t, when, event, Want::equal(CL_COMPLETE))
}

/// Checks that a command which has to wait has not started.
pub fn expect_waiting(t: &Test, when: &str, event: &Handle) -> Outcome {
    cl_utest::let_the_driver_run();
    expect_status(t, when, event, Want::Between(CL_SUBMITTED, CL_QUEUED))
}
