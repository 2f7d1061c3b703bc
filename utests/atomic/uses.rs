//! Atomics as programs use them: in loops, on array elements and members, and at program scope.
//!
//! Spec: OpenCL C, OpenCL C 1.x Legacy Atomics

use super::{range_of, template};
use cl_utest::{NdRange, Need, Outcome, Test, make_utest};

/// Counts gathered in local memory and then added to global memory lose nothing.
///
/// Kernel: atomic/atomics.cl histogram
fn histogram(t: &Test) -> Outcome {
    const BINS: usize = 100;
    const PER_ITEM: usize = 9;
    let kernel = t.kernel(template("histogram").define("BINS", BINS))?;
    let (range, _) = range_of(&kernel, 512)?;
    let values = t.random::<u8>(range.items() * PER_ITEM);
    let totals = t.buffer(&[0_u32; BINS])?;
    kernel.launch(range, (&totals, &t.input(&values)?, PER_ITEM as u32))?;
    let mut counts = [0; BINS];
    values.iter().for_each(|&value| counts[usize::from(value) % BINS] += 1);
    t.expect_each(&totals.read()?, |bin| counts[bin])
}
make_utest!(histogram, requires = [Need::Language(1, 1)]);

/// An atomic function on a struct's member changes that member and not its neighbours.
///
/// Kernel: atomic/atomics.cl statistics
fn struct_members(t: &Test) -> Outcome {
    const EMPTY: [i32; 6] = [i32::MAX, i32::MIN, 0, 0, 0, 0];
    let kernel = t.kernel(template("statistics"))?;
    let (range, group) = range_of(&kernel, 512)?;
    let values = t.random::<i32>(range.items());
    let summaries = t.buffer(&EMPTY.repeat(range.items() / group))?;
    kernel.launch(range, (&summaries, &t.input(&values)?))?;
    t.expect_each(&summaries.read()?, |index| {
        let values = values[index / EMPTY.len() * group..][..group].iter().copied();
        match index % EMPTY.len() {
            0 => values.min(),
            1 => values.max(),
            member => Some(values.filter(|value| value & 3 == member as i32 - 2).count() as i32),
        }
    })
}
make_utest!(struct_members, requires = [Need::Language(1, 1)]);

/// `ATOMIC_VAR_INIT` and `ATOMIC_FLAG_INIT` initialise objects at program scope, and one without them starts at 0.
///
/// Kernel: atomic/atomics.cl static_initialisers
/// Spec: OpenCL C, The ATOMIC_VAR_INIT Macro
/// Spec: OpenCL C, Atomic Flag Type and Operations
fn static_initialisers(t: &Test) -> Outcome {
    const START: i32 = -1_234_567;
    let kernel = t.kernel(template("static_initialisers").define("START", START).newest_language())?;
    let out = t.output::<i32>(3)?;
    kernel.launch(NdRange::new([1], [1]), (&out,))?;
    t.expect_each(&out.read()?, |index| [START, 0, 0][index])
}
make_utest!(static_initialisers, requires = [Need::Feature("__opencl_c_program_scope_global_variables")]);
