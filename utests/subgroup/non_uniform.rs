//! The non-uniform votes, reductions and scans, and the clustered functions.
//!
//! Table: subgroup/functions.rs non_uniform_votes
//! Table: subgroup/functions.rs non_uniform_folds
//! Table: subgroup/functions.rs clustered
//! Kernel: collective.cl straight
//! Spec: OpenCL C, Built-in Sub-Group Non-Uniform Vote Functions
//! Spec: OpenCL C, Built-in Sub-Group Non-Uniform Scan and Reduction Functions
//! Spec: OpenCL C, Built-in Sub-Group Clustered Reduction Functions
//! Spec: OpenCL C, Built-in Sub-Group Rotation Functions

use super::functions;
use super::shapes::{FULL, FULL_UP_TO_64, MIXED, PARTIAL};
use crate::support::collective::{Case, Flow, Op, cases, run};
use cl_utest::{Outcome, Test, make_utest};

fn unclustered() -> Vec<Op> {
    [functions::non_uniform_votes(), functions::non_uniform_folds()].concat()
}

/// With every lane active, the non-uniform functions work on the whole sub-group, and the
/// clustered ones on each run of lanes of the cluster's size.
///
/// Covers: clustered_reduce_add clustered_reduce_and clustered_reduce_logical_and clustered_reduce_logical_or
/// Covers: clustered_reduce_logical_xor clustered_reduce_max clustered_reduce_min clustered_reduce_mul
/// Covers: clustered_reduce_or clustered_reduce_xor non_uniform_all non_uniform_any non_uniform_reduce_add
/// Covers: non_uniform_reduce_and non_uniform_reduce_logical_and non_uniform_reduce_logical_or
/// Covers: non_uniform_reduce_logical_xor non_uniform_reduce_max non_uniform_reduce_min non_uniform_reduce_mul
/// Covers: non_uniform_reduce_or non_uniform_reduce_xor non_uniform_scan_exclusive_add non_uniform_scan_exclusive_and
/// Covers: non_uniform_scan_exclusive_logical_and non_uniform_scan_exclusive_logical_or
/// Covers: non_uniform_scan_exclusive_logical_xor non_uniform_scan_exclusive_max non_uniform_scan_exclusive_min
/// Covers: non_uniform_scan_exclusive_mul non_uniform_scan_exclusive_or non_uniform_scan_exclusive_xor
/// Covers: non_uniform_scan_inclusive_add non_uniform_scan_inclusive_and non_uniform_scan_inclusive_logical_and
/// Covers: non_uniform_scan_inclusive_logical_or non_uniform_scan_inclusive_logical_xor non_uniform_scan_inclusive_max
/// Covers: non_uniform_scan_inclusive_min non_uniform_scan_inclusive_mul non_uniform_scan_inclusive_or
/// Covers: non_uniform_scan_inclusive_xor
fn all_active(t: &Test, case: Case) -> Outcome {
    run(t, case)
}
make_utest!(
    all_active,
    unnamed_params = cases([unclustered(), functions::clustered(&[1, 4, 16])].concat(), &[FULL, PARTIAL])
);

/// Under a branch they work on the lanes that took it: the others neither add to a result nor get one.
///
/// Kernel: collective.cl diverged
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

/// The same rules hold in clusters of 16 lanes, which a device's default sub-groups may be too small for.
fn clusters_of_16(t: &Test, case: Case) -> Outcome {
    run(t, case)
}
make_utest!(
    clusters_of_16,
    unnamed_params = cases(functions::clustered(&[16]), &[FULL_UP_TO_64]).into_iter().map(|case| case.sized(16))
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
