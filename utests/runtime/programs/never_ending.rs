//! Valid kernels with a path that must not be run: it never ends, or its behaviour is undefined.
//!
//! Table: PATHS
//! Spec: OpenCL API, Building Program Executables

use crate::support::tables::Row;
use cl_utest::api::{Info, program_binary};
use cl_utest::sys::*;
use cl_utest::{NdRange, Object, Outcome, Source, Test, constant, make_utest};

const FILE: &str = "runtime/programs/never_ending";

/// Undefined behaviour is always behind a condition, since a compiler may refuse a program that cannot avoid it.
#[rustfmt::skip]
const PATHS: [Row<&str>; 9] = [
    Row("empty_loop", "for (;;) {}"),
    Row("storing_loop", "for (;;) ((volatile global int *)dst)[item] += x;"),
    Row("barrier_in_loop", "for (;;) { dst[item] += x; SYNCHRONISE; }"),
    Row("loop_after_barrier", "SYNCHRONISE; for (;;) ((volatile global int *)dst)[item]++;"),
    Row("loop_in_loop_with_barrier", "for (int i = 0; i < x; i++) { SYNCHRONISE; if (dst[item] == i) for (;;) {} }"),
    Row("unreachable_in_switch", "switch (dst[item + 1]) { case 1: dst[item] = 4; break; case 2: dst[item] += x; break; default: UNREACHABLE; }"),
    Row("unreachable_after_barrier", "if (x > 3) { SYNCHRONISE; dst[item] = 1; UNREACHABLE; } SYNCHRONISE;"),
    Row("null_store", "if (x > 3) { SYNCHRONISE; *(global int *)0 = x; } dst[item]++;"),
    Row("dead_barrier", "return; for (;;) SYNCHRONISE;"),
];

/// Such a kernel builds, and has a binary and a work-group size. Asking for them makes some drivers generate its code.
///
/// Kernel: runtime/programs/never_ending.cl always
fn never_launched(t: &Test, Row(_, path): Row<&str>) -> Outcome {
    let program = t.program(Source::template(FILE, "always").define("PATH", path))?;
    let kernel = cl_utest::api::create_only_kernel(program.handle())?;
    let size: usize = Info::WorkGroup(&kernel, t.device()).value(constant!(CL_KERNEL_WORK_GROUP_SIZE))?;
    t.expect(size > 0, || "CL_KERNEL_WORK_GROUP_SIZE is 0".into())?;
    program_binary(program.handle(), |sizes| t.given(sizes)).map(drop)
}
make_utest!(never_launched, params = PATHS);

/// Such a path does not affect a launch that does not take it.
///
/// Kernel: runtime/programs/never_ending.cl only_if
fn path_not_taken(t: &Test, Row(_, path): Row<&str>) -> Outcome {
    let kernel = t.kernel(Source::template(FILE, "only_if").define("PATH", path))?;
    let [items] = kernel.fit([6])?;
    let dst = t.output::<i32>(2 * items)?;
    kernel.launch(NdRange::of_groups([2], [items]), (&dst, 40, 0))?;
    t.expect_each(&dst.read()?, |item| 3 * (40 + item as i32))
}
make_utest!(path_not_taken, params = PATHS);
