//! `sub_group_ballot`.
//!
//! Table: subgroup/functions.rs ballot
//! Kernel: collective.cl straight
//! Spec: OpenCL C, Built-in Sub-Group Ballot Functions

use super::functions;
use super::shapes::{FULL, FULL_UP_TO_64, PARTIAL};
use crate::support::collective::{Case, cases, run};
use cl_utest::{Outcome, Test, make_utest};

/// A ballot has the bit of each lane whose predicate is non-zero, and no other bit in its four words.
fn ballot(t: &Test, case: Case) -> Outcome {
    run(t, case)
}
make_utest!(ballot, unnamed_params = ballots());

fn ballots() -> Vec<Case> {
    let ops = functions::ballot().with_both_truths();
    let wide = cases(ops.clone(), &[FULL_UP_TO_64]).into_iter().map(|case| case.sized(64));
    cases(ops, &[FULL, PARTIAL]).into_iter().chain(wide).collect()
}
