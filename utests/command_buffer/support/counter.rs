//! Two commands whose result tells how often they have run.

use super::calls::{create, finalize};
use super::device::queue;
use super::kernel;
use super::recording::record;
use cl_utest::api::on;
use cl_utest::{Buffer, Data, Handle, Kernel, NdRange, Object, Outcome, Result, Test};

const ITEMS: usize = 64;
const BYTES: usize = ITEMS * size_of::<u32>();

pub struct Counter<'t> {
    pub queue: Handle,
    kernel: Kernel<'t>,
    values: Buffer<'t, u32>,
    previous: Buffer<'t, u32>,
    start: Vec<u32>,
}

impl<'t> Counter<'t> {
    /// The queue gets these properties.
    pub fn new(t: &Test<'t>, properties: u64) -> Result<Self> {
        let (kernel, start) = (kernel(t, "next_value")?, t.random(ITEMS));
        let (values, previous) = (t.buffer(&start)?, t.output(ITEMS)?);
        kernel.set_args((&values, &previous))?;
        Ok(Self { queue: queue(t, properties)?, kernel, values, previous, start })
    }

    /// Records a run: a copy, and a launch that waits for it.
    pub fn record(&self, commands: &Handle) -> Outcome {
        let mut copied = Data::poisoned(1);
        let (values, previous) = (self.values.handle(), self.previous.handle());
        record(commands).giving(&mut copied, 0).copy(Some(values), Some(previous), [0; 2], BYTES)?;
        record(commands).after(&copied).launch(&self.kernel, NdRange::any_local([ITEMS]))
    }

    /// A finalized command buffer with these properties and one run.
    pub fn recorded(&self, properties: &[u64]) -> Result<Handle> {
        let commands = create(&[&self.queue], properties)?;
        self.record(&commands)?;
        finalize(&commands).map(|()| commands)
    }

    /// Enqueues a run as ordinary commands in an in-order queue, and gives the event of its end.
    pub fn enqueue(&self, queue: &Handle, after: &[&Handle]) -> Result<Handle> {
        let mut done = Handle::event();
        on(queue).after(after).copy((self.values.handle(), 0), (self.previous.handle(), 0), BYTES)?;
        on(queue).recording(&mut done).launch(&self.kernel, ITEMS)?;
        Ok(done)
    }

    /// Reads through the case's queue, so it is for the test to wait for the runs.
    pub fn expect(&self, t: &Test, title: &str, runs: usize) -> Outcome {
        let after_runs = |i: usize| (0..runs).fold(self.start[i], |x, _| x.wrapping_mul(31).wrapping_add(i as u32 + 1));
        t.check(&self.values.read()?).title(title).each(after_runs)
    }
}
