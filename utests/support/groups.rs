//! Launch shapes for tests that are not about launch shapes.

use cl_utest::{Kernel, NdRange, Result};

/// Leaves the groups to the driver where it has a choice. Its choosing is the subject of
/// `ndrange::null_local_size`, and a bug there should not fail other cases on a device of one-item groups.
pub fn any_groups(kernel: &Kernel, global: impl AsRef<[usize]>) -> Result<NdRange> {
    let only_choice = (kernel.max_group_size()? == 1).then_some([1; 3]);
    Ok(NdRange { local: only_choice, ..NdRange::any_local(global) })
}
