//! One collective of each kind in loops, branches and called functions, and under other build options.
//!
//! Table: one_of_each
//! Kernel: collective.cl straight
//! Spec: OpenCL C, Work-group Collective Functions

use super::functions;
use crate::support::build::Build;
use crate::support::collective::{Case, Flow, Op, Shapes, cases, run};
use cl_utest::Type::Uint;
use cl_utest::{Outcome, Test, Version, make_utest};

const SHAPES: Shapes = Shapes::uniform("", &[&[37], &[6, 2, 3]]);

fn one_of_each() -> Vec<Op> {
    let wanted = |op: &Op| ["reduce_max", "scan_exclusive_add"].contains(&op.name.as_str());
    let generic = functions::folds().into_iter().filter(wanted).chain([functions::broadcast(3)]);
    functions::votes().pop().into_iter().chain(generic.map(|op| op.sample(&[Uint]))).collect()
}

/// Control flow need only be the same within a work-group, and a call leaves nothing behind that
/// changes the next one.
///
/// Kernel: collective.cl in_branch after_return in_loop in_function
fn around_the_call(t: &Test, case: Case) -> Outcome {
    run(t, case)
}
make_utest!(
    around_the_call,
    unnamed_params = [Flow::UnevenLoop, Flow::Function, Flow::Branch, Flow::GroupsReturned]
        .into_iter()
        .flat_map(|flow| cases(one_of_each(), &[SHAPES]).into_iter().map(move |case| case.under(flow)))
);

/// The results do not depend on optimisation, or on the version of OpenCL C that has the function.
fn build_options(t: &Test, case: Case) -> Outcome {
    run(t, case)
}
make_utest!(build_options, unnamed_params = builds());

fn builds() -> impl Iterator<Item = Case> {
    let built = |build| cases(one_of_each(), &[SHAPES]).into_iter().map(move |case| case.built(build));
    [Build::Unoptimised, Build::Language(Version(2, 0))].into_iter().flat_map(built)
}

/// In the short work-groups of a non-uniform range, only the work-items that exist take part.
fn short_groups(t: &Test, case: Case) -> Outcome {
    run(t, case)
}
make_utest!(short_groups, unnamed_params = cases(one_of_each(), &[Shapes::NON_UNIFORM]));

/// A work-item that is alone in its work-group gets its own value, or the identity of an exclusive scan.
fn smallest_groups(t: &Test, case: Case) -> Outcome {
    run(t, case)
}
make_utest!(smallest_groups, unnamed_params = cases(one_of_each(), &[Shapes::SINGLE_ITEM]));
