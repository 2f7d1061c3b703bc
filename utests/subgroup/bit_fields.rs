//! The functions of `cl_khr_subgroup_ballot` that work on bit-fields.
//!
//! Table: subgroup/functions.rs bit_fields
//! Kernel: collective.cl straight
//! Spec: OpenCL C, Built-in Sub-Group Ballot Functions

use super::functions;
use super::shapes::MIXED;
use crate::support::collective::{Case, Flow, cases, run};
use cl_utest::{Outcome, Test, make_utest};

/// Each function reads or sets just the bits that its definition names. Counts, searches and the
/// `ge` and `gt` masks end at the maximum sub-group size; scans end at the caller's lane. None
/// depends on which other lanes are active.
fn bit_field(t: &Test, case: Case) -> Outcome {
    run(t, case)
}
make_utest!(bit_field, unnamed_params = bit_field_cases());

fn bit_field_cases() -> Vec<Case> {
    let plain = cases(functions::bit_fields(), &[MIXED]);
    let wide = plain.iter().map(|case| case.clone().sized(64));
    let diverged = plain.iter().step_by(4).map(|case| case.clone().under(Flow::Diverged));
    plain.iter().cloned().chain(wide).chain(diverged).collect()
}
