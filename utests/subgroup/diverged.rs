//! Ballots and shuffles that only some lanes of a sub-group reach.

use super::functions;
use super::shapes::MIXED;
use crate::support::collective::{Case, Flow, cases, run};
use cl_utest::Type::{Float, Int};
use cl_utest::{Outcome, Test, make_utest};

/// These functions need not be reached by every lane. A ballot then has the bits of active lanes
/// only, and a value from an active lane still arrives.
///
/// Table: branching
/// Kernel: collective.cl in_branch
/// Spec: OpenCL C, Built-in Sub-Group Ballot Functions
/// Spec: OpenCL C, Built-in Sub-Group General Purpose Shuffle Functions
/// Spec: cl_intel_subgroups
fn in_branch(t: &Test, case: Case) -> Outcome {
    run(t, case)
}
make_utest!(in_branch, unnamed_params = branching());

fn branching() -> Vec<Case> {
    let intel = functions::intel_scalar_shuffles().into_iter().step_by(2).map(|op| op.sample(&[Float]));
    let shuffles = functions::shuffles().into_iter().map(|op| op.sample(&[Int]));
    let alone = cases([functions::ballot()].into_iter().chain(shuffles).chain(intel), &[MIXED]);
    alone.into_iter().map(|case| case.under(Flow::DivergedAlone)).collect()
}

/// Lanes that have returned from the kernel are inactive too.
///
/// Table: returning
/// Kernel: collective.cl after_return
/// Spec: OpenCL C, Built-in Sub-Group Ballot Functions
/// Spec: OpenCL C, Built-in Sub-Group Non-Uniform Vote Functions
/// Spec: OpenCL C, Built-in Sub-Group Non-Uniform Scan and Reduction Functions
/// Spec: OpenCL C, Built-in Sub-Group Relative Shuffle Functions
fn with_lanes_returned(t: &Test, case: Case) -> Outcome {
    run(t, case)
}
make_utest!(with_lanes_returned, unnamed_params = returning());

fn returning() -> Vec<Case> {
    let folds = functions::non_uniform_folds().into_iter().step_by(5).collect();
    let ops = [vec![functions::ballot()], functions::relative_shuffles(), functions::non_uniform_votes(), folds];
    let ops = ops.concat().into_iter().map(|op| op.sample(&[Float, Int]));
    cases(ops, &[MIXED]).into_iter().map(|case| case.under(Flow::LanesReturned)).collect()
}
