//! The work-groups that a case launches.

use cl_utest::{Kernel, NdRange, Result};

/// A named set of local sizes.
#[derive(Clone, Copy)]
pub struct Shapes {
    pub name: &'static str,
    /// Each is cut down to the limits of the device and the kernel.
    pub locals: &'static [&'static [usize]],
    /// Whether the last group on each axis is short.
    pub non_uniform: bool,
}

impl Shapes {
    pub const fn uniform(name: &'static str, locals: &'static [&'static [usize]]) -> Self {
        Self { name, locals, non_uniform: false }
    }

    /// Work-groups of one work-item, which compilers often treat apart from all others.
    pub const SINGLE_ITEM: Self = Self::uniform("single_item", &[&[1], &[1, 1], &[1, 1, 1], &[1, 2]]);

    pub const NON_UNIFORM: Self =
        Self { name: "non_uniform_groups", locals: &[&[32], &[21], &[16, 3], &[8, 2, 3]], non_uniform: true };

    /// One group of `local`, fitted to the kernel; or if non-uniform, a few and a short one on each axis.
    pub fn first_range(self, kernel: &Kernel, local: &[usize]) -> Result<NdRange> {
        let fitted = kernel.fit(std::array::from_fn::<_, 3, _>(|axis| local.get(axis).copied().unwrap_or(1)))?;
        let local = &fitted[..local.len()];
        let whole = if local.len() == 1 { 9 } else { 2 };
        let extent = |&size: &usize| if self.non_uniform { size * whole + size * 5 / 8 } else { size };
        Ok(NdRange::new(local.iter().map(extent).collect::<Vec<_>>(), local))
    }
}
