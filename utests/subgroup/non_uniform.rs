//! The non-uniform votes, reductions and scans, and the clustered functions.

use super::functions;
use super::shapes::{FULL, FULL_UP_TO_64, MIXED, PARTIAL};
use crate::support::collective::{Case, Flow, Op, cases, run};
use cl_utest::{Outcome, Test, make_utest};

fn unclustered() -> Vec<Op> {
    [functions::non_uniform_votes(), functions::non_uniform_folds()].concat()
}

/// With every lane active, the non-uniform functions work on the whole sub-group, and the
/// clustered ones on each run of lanes of the cluster's size.
fn all_active(t: &Test, case: Case) -> Outcome {
    run(t, case)
}
make_utest!(
    all_active,
    unnamed_params = cases([unclustered(), functions::clustered(&[1, 4, 16])].concat(), &[FULL, PARTIAL])
);

/// Under a branch they work on the lanes that took it: the others neither add to a result nor get one.
fn some_active(t: &Test, case: Case) -> Outcome {
    run(t, case)
}
make_utest!(
    some_active,
    unnamed_params =
        cases([unclustered(), functions::clustered(&[2, 8]), functions::relative_shuffles()].concat(), &[MIXED])
            .into_iter()
            .map(|case| case.under(Flow::Diverged))
);

/// The same rules hold in sub-groups, and clusters, of more than 32 lanes. Every third type is tried.
fn wide(t: &Test, case: Case) -> Outcome {
    run(t, case)
}
make_utest!(
    wide,
    unnamed_params = cases([unclustered(), functions::clustered(&[32, 64])].concat(), &[FULL_UP_TO_64])
        .into_iter()
        .step_by(3)
        .map(|case| case.sized(64))
);
