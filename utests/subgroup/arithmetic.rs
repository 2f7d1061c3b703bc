//! The core functions, which every member of a sub-group must call.
//!
//! Kernel: collective.cl straight
//! Spec: OpenCL C, Sub-Group Functions

use super::functions::{self, EXTENDED_TYPES, VECTOR_WIDTHS};
use super::shapes::{FULL, MIXED, PARTIAL, STACKED};
use crate::support::collective::{Case, Op, cases, run};
use cl_utest::{Outcome, Test, Type, Vector, make_utest};

/// A reduction combines the values of all members of the sub-group. A scan combines those of the
/// lower lanes, starting from the operator's identity. A broadcast returns the named lane's value.
///
/// Table: subgroup/functions.rs folds
/// Covers: reduce_add reduce_max reduce_min scan_exclusive_add scan_exclusive_max scan_exclusive_min scan_inclusive_add
/// Covers: scan_inclusive_max scan_inclusive_min
fn collective(t: &Test, case: Case) -> Outcome {
    run(t, case)
}
make_utest!(collective, unnamed_params = cases(functions::core_generic(), &[FULL, PARTIAL]));

/// `sub_group_all` and `sub_group_any` take any non-zero predicate as true, in whichever lane it is.
///
/// Table: subgroup/functions.rs votes
fn vote(t: &Test, case: Case) -> Outcome {
    run(t, case)
}
make_utest!(vote, unnamed_params = cases(functions::votes(), &[FULL, PARTIAL]));

/// `sub_group_broadcast` returns every component of the named lane's vector.
///
/// Table: subgroup/functions.rs broadcast
fn vector_broadcast(t: &Test, case: Case) -> Outcome {
    run(t, case)
}
make_utest!(
    vector_broadcast,
    unnamed_params =
        cases([functions::broadcast().of(Vector::each(&Type::ALL, &VECTOR_WIDTHS)).needs(EXTENDED_TYPES)], &[MIXED])
);

/// The functions follow the recorded lanes however the rows and slices of a group are cut into sub-groups.
///
/// Table: one_type_each
fn with_stacked_rows(t: &Test, case: Case) -> Outcome {
    run(t, case)
}
make_utest!(with_stacked_rows, unnamed_params = cases(one_type_each(), &[STACKED]));

fn one_type_each() -> impl Iterator<Item = Op> {
    let core = [functions::votes(), functions::folds(&[Type::Int]), vec![functions::broadcast(), functions::ballot()]];
    core.concat().into_iter().chain(functions::shuffles()).map(|op| op.sample(&[Type::Int]))
}
