//! Valid kernels with a path that must not be run: it never ends, or its behaviour is undefined.
//!
//! Table: GROUPS
//! Kernel: runtime/programs/never_ending.cl
//! Spec: OpenCL API, Building Program Executables

use crate::support::tables::Row;
use cl_utest::api::{Info, program_binary};
use cl_utest::sys::*;
use cl_utest::{NdRange, Object, Outcome, Source, Test, constant, make_utest};

/// The macro that chooses a group, and its kernels.
type Group = Row<&'static [&'static str]>;

const GROUPS: [Group; 4] = [
    Row("loops", &["empty_loop", "storing_loop"]),
    Row("loops_beside_barriers", &["loop_after_barrier", "inner_loop"]),
    Row("undefined", &["unreachable_default", "unreachable_after_barrier", "null_store"]),
    Row("barrier_in_loop", &["synchronising_loop"]),
];

fn source(groups: &[Group], taken: &str) -> Source {
    let source = Source::file("runtime/programs/never_ending", groups[0].value()[0]).define("TAKEN", taken);
    groups.iter().fold(source, |source, &Row(group, _)| source.define(group, 1))
}

/// Such a kernel builds, and has a binary and a work-group size. Asking for them makes some drivers generate its code.
fn never_launched(t: &Test, group: Group) -> Outcome {
    let program = t.program(source(&[group], "1"))?;
    for name in group.value() {
        let kernel = t.kernel_of(&program, name)?;
        let size: usize = Info::WorkGroup(kernel.handle(), t.device()).value(constant!(CL_KERNEL_WORK_GROUP_SIZE))?;
        t.expect(size > 0, || format!("CL_KERNEL_WORK_GROUP_SIZE of {name} is 0"))?;
    }
    program_binary(program.handle()).map(drop)
}
make_utest!(never_launched, params = GROUPS);

/// Such a path does not affect a launch that does not take it.
fn path_not_taken(t: &Test, group: Group) -> Outcome {
    let program = t.program(source(&GROUPS, "taken"))?;
    for &name in group.value() {
        let (kernel, x) = (t.kernel_of(&program, name)?, i32::from(t.random::<u16>(1)[0]));
        let [items] = kernel.fit([6])?;
        let dst = t.output::<i32>(2 * items)?;
        kernel.launch(NdRange::of_groups([2], [items]), (&dst, x, 0))?;
        t.check(&dst.read()?).title(name).each(|item| 3 * (x + item as i32))?;
    }
    Ok(())
}
make_utest!(path_not_taken, params = GROUPS);
