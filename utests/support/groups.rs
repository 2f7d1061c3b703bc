//! Launch shapes for tests that are not about launch shapes.

use cl_utest::sys::{CL_DEVICE_LOCAL_MEM_SIZE, CL_DEVICE_MAX_MEM_ALLOC_SIZE};
use cl_utest::{Kernel, NdRange, Need, Outcome, Result, Stop, Test};

/// Leaves the groups to the driver where it has a choice. Its choosing is the subject of
/// `ndrange::chosen_groups`, and a bug there should not fail other cases on a device of one-item groups.
pub fn any_groups(kernel: &Kernel, global: impl AsRef<[usize]>) -> Result<NdRange> {
    let only_choice = (kernel.max_group_size()? == 1).then_some([1; 3]);
    Ok(NdRange { local: only_choice, ..NdRange::any_local(global) })
}

/// Global offsets.
pub const OFFSETS: Need = Need::OpenCl(1, 1);

/// Gives `range` the first of these offsets on each of its axes, unless the device has no offsets.
pub fn offset_if_supported(t: &Test, range: NdRange, offset: [usize; 3]) -> NdRange {
    if t.device().supports(OFFSETS) { range.offset(&offset[..range.dimensions]) } else { range }
}

/// The most work-items whose `bytes_each` leave half of local memory for the kernel's own variables.
pub fn most_items_with_local(t: &Test, bytes_each: usize) -> Result<usize> {
    let room = t.device().info::<u64>(CL_DEVICE_LOCAL_MEM_SIZE)?.min(u32::MAX.into()) as usize / 2;
    Ok((room / bytes_each).max(1))
}

/// The most work-items whose `bytes_each` fit one buffer, with room for its guard band.
pub fn most_items_with_buffer(t: &Test, bytes_each: usize) -> Result<usize> {
    let room = t.device().info::<u64>(CL_DEVICE_MAX_MEM_ALLOC_SIZE)?.min(u32::MAX.into()) as usize;
    Ok(room.saturating_sub(1024) / bytes_each)
}

/// Skips the case unless `range` is within [`most_items_with_buffer`]. The embedded profile promises only 1 MB.
pub fn require_buffer(t: &Test, range: NdRange, bytes_each: usize) -> Outcome {
    let fits = !t.device().embedded || range.items() <= most_items_with_buffer(t, bytes_each)?;
    if fits { Ok(()) } else { Err(Stop::skip("needs larger buffers")) }
}
