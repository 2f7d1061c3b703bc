//! One function of each kind in loops, branches and called functions, and under other build options.
//!
//! Table: core
//! Kernel: collective.cl straight
//! Spec: OpenCL C, Sub-Group Functions

use super::functions::{self, INTEL};
use super::shapes::MIXED;
use crate::support::build::Build;
use crate::support::collective::{Case, Flow, Op, Shapes, cases, run};
use cl_utest::Type::Uint;
use cl_utest::{Need, Outcome, Test, Version, make_utest};

/// A vote, a reduction, a scan and a broadcast.
fn core() -> Vec<Op> {
    let wanted = |op: &Op| ["reduce_add", "scan_exclusive_max"].contains(&op.name.as_str());
    let folds = functions::folds(&[Uint]).into_iter().filter(wanted);
    functions::votes().pop().into_iter().chain(folds).chain([functions::broadcast().sample(&[Uint])]).collect()
}

fn one_of_each() -> Vec<Op> {
    [core(), vec![functions::ballot(), functions::shuffles().remove(0).sample(&[Uint])]].concat()
}

/// Fewer, for cases that take long to compile.
fn for_flows() -> Vec<Op> {
    one_of_each().into_iter().filter(|op| ["any", "reduce_add", "shuffle"].contains(&op.name.as_str())).collect()
}

/// Control flow need only be the same within a sub-group. Other sub-groups of the work-group may
/// skip the call, return before it or make more trips round its loop.
///
/// Kernel: collective.cl in_branch after_return in_loop in_function
fn around_the_call(t: &Test, case: Case) -> Outcome {
    run(t, case)
}
make_utest!(
    around_the_call,
    unnamed_params = [Flow::Loop, Flow::Function, Flow::Branch, Flow::GroupsReturned, Flow::UnevenLoop]
        .into_iter()
        .flat_map(|flow| cases(for_flows(), &[MIXED]).into_iter().map(move |case| case.under(flow)))
);

/// The results do not depend on optimisation, or on the version of OpenCL C that has the function.
fn build_options(t: &Test, case: Case) -> Outcome {
    match case.build {
        Build::Language(Version(1, 2)) => t.require(INTEL)?,
        Build::Language(Version(2, 0)) => t.require(Need::AnyOf(&[Need::Extension("cl_khr_subgroups"), INTEL]))?,
        _ => {}
    }
    run(t, case)
}
make_utest!(build_options, unnamed_params = builds());

fn builds() -> Vec<Case> {
    let older = [Version(1, 2), Version(2, 0), Version(3, 0)].map(|version| (Build::Language(version), core()));
    let built = |(build, ops)| cases(ops, &[MIXED]).into_iter().map(move |case| case.built(build));
    [(Build::Unoptimised, for_flows())].into_iter().chain(older).flat_map(built).collect()
}

/// In the short work-groups of a non-uniform range, only the work-items that exist take part.
fn short_groups(t: &Test, case: Case) -> Outcome {
    run(t, case)
}
make_utest!(short_groups, unnamed_params = cases(one_of_each(), &[Shapes::NON_UNIFORM]));

/// A work-item that is alone in its work-group is a sub-group too.
fn smallest_groups(t: &Test, case: Case) -> Outcome {
    run(t, case)
}
make_utest!(smallest_groups, unnamed_params = cases(one_of_each(), &[Shapes::SINGLE_ITEM]));
