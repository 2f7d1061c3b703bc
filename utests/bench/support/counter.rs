//! A kernel that does next to nothing, and yet shows that each launch has run.

use cl_utest::{Buffer, Kernel, Outcome, Result, Source, Test};

pub struct Counter<'t> {
    /// Its arguments are set, to add 1.
    pub kernel: Kernel<'t>,
    count: Buffer<'t, u32>,
}

impl<'t> Counter<'t> {
    pub fn new(t: &Test<'t>) -> Result<Self> {
        let (kernel, count) = (t.kernel(Source::file("bench/count", "count"))?, t.buffer(&[0])?);
        kernel.set_args((&count, 1_u32))?;
        Ok(Self { kernel, count })
    }

    pub fn expect(&self, t: &Test, count: usize) -> Outcome {
        t.expect_each(&self.count.read()?, |_| count as u32)
    }
}
