//! Sizes that keep a device busy, and inputs and checks that stay cheap at those sizes.

pub mod collective;
pub mod counter;
pub mod direct;

use cl_utest::sys::*;
use cl_utest::{Data, Kernel, NdRange, Outcome, Result, Scalar, Test};

/// A prime, so that data which repeats after this many elements still shows a misplaced block.
const PERIOD: usize = 65521;

/// `on_cpu` or `on_gpu`. A GPU needs far more work to reach its speed than a CPU can do in a moment.
pub fn by_device(t: &Test, on_cpu: usize, on_gpu: usize) -> usize {
    if t.device().kind & CL_DEVICE_TYPE_CPU == 0 { on_gpu } else { on_cpu }
}

fn at_most_power_of_two(limit: usize) -> usize {
    1 << limit.max(1).ilog2()
}

/// The work-items of a kernel that computes: a power of two that fills each compute unit many times.
pub fn busy_items(t: &Test) -> Result<usize> {
    let units = t.device().info::<u32>(CL_DEVICE_MAX_COMPUTE_UNITS)? as usize;
    Ok(at_most_power_of_two(units.max(1) * 8192).min(large_size(t)? / size_of::<u32>()))
}

/// The bytes of a buffer for a bandwidth: a power of two, which on a GPU is several times its cache.
pub fn large_size(t: &Test) -> Result<usize> {
    let [largest, all] =
        [CL_DEVICE_MAX_MEM_ALLOC_SIZE, CL_DEVICE_GLOBAL_MEM_SIZE].map(|name| t.device().info::<u64>(name));
    let room = usize::try_from((largest? / 2).min(all? / 8)).unwrap_or(usize::MAX);
    Ok(at_most_power_of_two(room.min(by_device(t, 16 << 20, 256 << 20))))
}

/// `items`, a power of two, in groups of up to `group` that the kernel allows.
pub fn in_groups(kernel: &Kernel, items: usize, group: usize) -> Result<NdRange> {
    Ok(NdRange::new([items], [at_most_power_of_two(kernel.fit([group.min(items)])?[0])]))
}

/// `values` over and over.
pub fn tiled<T: Copy>(values: &[T], len: usize) -> Vec<T> {
    let mut all = values.repeat(len.div_ceil(values.len()));
    all.truncate(len);
    all
}

pub fn random_words(t: &Test, len: usize) -> Vec<u32> {
    tiled(&t.random(PERIOD), len)
}

pub fn random_bytes(t: &Test, len: usize) -> Vec<u8> {
    tiled(&t.random(PERIOD), len)
}

/// Goes through the elements only to report a difference.
#[track_caller]
pub fn expect_same<T: Scalar + PartialEq>(t: &Test, got: &Data<T>, expected: &[T]) -> Outcome {
    if **got == *expected { t.expect(true, String::new) } else { t.expect_each(got, |i| expected[i]) }
}
