//! A kernel that counts its work-items, for launches that must run none.

use cl_utest::api::on;
use cl_utest::{Buffer, Kernel, NdRange, Need, Outcome, Result, Source, Test};

pub struct Counter<'t> {
    pub kernel: Kernel<'t>,
    count: Buffer<'t, u32>,
}

impl<'t> Counter<'t> {
    pub fn source(t: &Test) -> Result<Source> {
        t.require(Need::AnyOf(&[Need::Language(1, 1), Need::Extension("cl_khr_global_int32_base_atomics")]))?;
        Ok(super::source("count_items"))
    }

    pub fn new(t: &Test<'t>) -> Result<Self> {
        Self::of(t, t.kernel(Self::source(t)?)?)
    }

    /// Sets the argument of a kernel from [`source`](Self::source).
    pub fn of(t: &Test<'t>, kernel: Kernel<'t>) -> Result<Self> {
        let count = t.buffer(&[0])?;
        kernel.set_args((&count,))?;
        Ok(Self { kernel, count })
    }

    /// Hands the shape to the driver as it is.
    pub fn enqueue(&self, t: &Test, range: NdRange) -> Outcome {
        self.kernel.launch_on(t.queue(), range, (&self.count,))
    }

    /// As [`enqueue`](Self::enqueue) for shapes that are no [`NdRange`]; no sizes mean NULL.
    pub fn enqueue_sizes(&self, t: &Test, dimensions: u32, global: &[usize]) -> Outcome {
        on(t.queue()).nd_range_kernel(&self.kernel, dimensions, &[], global, &[])
    }

    pub fn expect(&self, t: &Test, items: usize) -> Outcome {
        t.check(&self.count.read()?).title("work-items that ran").each(|_| items as u32)
    }

    /// Checks that nothing has run so far, and that the queue still works: one more item makes the count 1.
    pub fn expect_none_ran(&self, t: &Test) -> Outcome {
        self.enqueue(t, NdRange::new([1, 1, 1], [1, 1, 1]))?;
        self.expect(t, 1)
    }
}
