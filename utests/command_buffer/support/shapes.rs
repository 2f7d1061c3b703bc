//! A kernel that reports the ND-range which it runs in.

use super::device::{queue, skip_unless};
use super::kernel;
use super::recording::Recording;
use cl_utest::api::{finish, on};
use cl_utest::{Buffer, Handle, Kernel, NdRange, Object, Outcome, POISON, Result, Test, poison};

const MOST_ITEMS: usize = 256;
const FIELDS: usize = 4;

pub struct Shapes<'t> {
    pub kernel: Kernel<'t>,
    pub queue: Handle,
    out: Buffer<'t, u32>,
}

impl<'t> Shapes<'t> {
    /// Skips the case unless the kernel can run in each of the ranges.
    pub fn new(t: &Test<'t>, ranges: &[NdRange]) -> Result<Self> {
        let (kernel, out) = (kernel(t, "write_shape")?, t.output(MOST_ITEMS * FIELDS)?);
        for local in ranges.iter().filter_map(|range| range.local) {
            skip_unless(kernel.allows(local)?, "larger work-groups")?;
        }
        kernel.set_args((&out, MOST_ITEMS as u32))?;
        Ok(Self { kernel, queue: queue(t, 0)?, out })
    }

    /// Records a launch, and gives its mutable handle.
    pub fn record_mutable(&self, how: Recording, range: NdRange) -> Result<Handle> {
        let mut command = Handle::mutable_command();
        how.mutable(&mut command).launch(&self.kernel, range)?;
        Ok(command)
    }

    /// Checks that just the work-items of `range` have run, and erases what they wrote.
    pub fn expect(&self, t: &Test, title: &str, range: NdRange) -> Outcome {
        let packed = |[x, y, z]: [usize; 3]| (x | y << 8 | z << 16) as u32;
        t.check(&self.out.read()?).title(title).each(|index| match (index / FIELDS, index % FIELDS) {
            (item, _) if item >= range.items() => Some(poison::<u32>()),
            (item, 0) => Some(packed(range.global_id(item))),
            (_, 1) => Some(packed(range.global) | (range.dimensions as u32) << 24),
            (item, 2) => range.local.map(|_| packed(range.local_id(item))),
            _ => range.local.map(packed),
        })?;
        on(t.queue()).write(self.out.handle(), 0, &[POISON; MOST_ITEMS * FIELDS * size_of::<u32>()])?;
        finish(t.queue())
    }
}
