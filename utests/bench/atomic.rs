//! The throughput of 32-bit atomics.
//!
//! Spec: OpenCL C, OpenCL C 1.x Legacy Atomics

use super::support::{busy_items, expect_same, in_groups};
use cl_utest::{Need, Outcome, Source, Test, Work, make_benchmark};

const GROUP: usize = 256;
const TRIPS: usize = 8;

/// Each trip adds to the next of the counters, whose number is a power of two.
fn time_additions(t: &Test, kernel: &str, counters: usize) -> Outcome {
    let source = Source::template("bench/atomic", kernel).define("COUNTERS", counters).define("TRIPS", TRIPS);
    let (kernel, items) = (t.kernel(source)?, busy_items(t)?);
    let totals = t.buffer(&vec![0_u32; counters])?;
    let runs =
        t.time_kernel(Work::Operations(items * TRIPS), &kernel, in_groups(&kernel, items, GROUP)?, (&totals,))?;
    let total = |counter: usize| (runs * TRIPS * items / counters).wrapping_mul(2 * counter + 1) as u32;
    expect_same(t, &totals.read()?, &Vec::from_iter((0..counters).map(total)))
}

/// The rate of `atomic_add` on this many counters in global memory.
///
/// Kernel: bench/atomic.cl add_in_global
fn global_add(t: &Test, counters: usize) -> Outcome {
    time_additions(t, "add_in_global", counters)
}
make_benchmark!(global_add, requires = [Need::Language(1, 1)], params = [1_usize, 4096]);

/// The rate of `atomic_add` on 16 counters in local memory.
///
/// Kernel: bench/atomic.cl add_in_local
fn local_add(t: &Test) -> Outcome {
    time_additions(t, "add_in_local", 16)
}
make_benchmark!(local_add, requires = [Need::Language(1, 1)]);
