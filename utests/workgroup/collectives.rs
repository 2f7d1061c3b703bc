//! Every collective and type, in 1 to 3 dimensions and up to the largest group.
//!
//! Kernel: collective.cl straight
//! Spec: OpenCL C, Work-group Collective Functions

use super::functions;
use crate::support::collective::{Case, Shapes, cases, run};
use cl_utest::{Outcome, Test, make_utest};

/// Cut down to the most that the device allows.
const LARGEST: usize = 1 << 16;
const EVERY_DIMENSION: Shapes = Shapes::uniform("", &[&[67], &[12, 5], &[5, 3, 2], &[LARGEST]]);
const BY_DIMENSION: [Shapes; 3] = [
    Shapes::uniform("1d", &[&[67], &[LARGEST]]),
    Shapes::uniform("2d", &[&[12, 5], &[3, LARGEST]]),
    Shapes::uniform("3d", &[&[5, 3, 2], &[2, 7, 19]]),
];

/// A reduction combines the values of the whole work-group. A scan combines those of the lower
/// linear local ids, starting from the operator's identity.
///
/// Table: workgroup/functions.rs folds
/// Table: workgroup/functions.rs extended_folds
/// Spec: OpenCL C, Work-group Collective Functions
/// Spec: OpenCL C, Work-group Collective Uniform Arithmetic Functions
/// Covers: reduce_add reduce_and reduce_logical_and reduce_logical_or reduce_logical_xor reduce_max reduce_min
/// Covers: reduce_mul reduce_or reduce_xor scan_exclusive_add scan_exclusive_and scan_exclusive_logical_and
/// Covers: scan_exclusive_logical_or scan_exclusive_logical_xor scan_exclusive_max scan_exclusive_min
/// Covers: scan_exclusive_mul scan_exclusive_or scan_exclusive_xor scan_inclusive_add scan_inclusive_and
/// Covers: scan_inclusive_logical_and scan_inclusive_logical_or scan_inclusive_logical_xor scan_inclusive_max
/// Covers: scan_inclusive_min scan_inclusive_mul scan_inclusive_or scan_inclusive_xor
fn fold(t: &Test, case: Case) -> Outcome {
    run(t, case)
}
make_utest!(
    fold,
    unnamed_params = cases([functions::folds(), functions::extended_folds()].concat(), &[EVERY_DIMENSION])
);

/// `work_group_all` and `work_group_any` take any non-zero predicate as true, whichever work-item has it.
///
/// Table: workgroup/functions.rs votes
fn vote(t: &Test, case: Case) -> Outcome {
    run(t, case)
}
make_utest!(vote, unnamed_params = cases(functions::votes(), &[EVERY_DIMENSION]));

/// `work_group_broadcast` returns the value of the work-item with the given local id on each axis.
///
/// Table: workgroup/functions.rs broadcast
fn with_ids(t: &Test, case: Case) -> Outcome {
    run(t, case)
}
make_utest!(
    with_ids,
    unnamed_params = (1..=3).flat_map(|axes| cases([functions::broadcast(axes)], &[BY_DIMENSION[axes - 1]]))
);
