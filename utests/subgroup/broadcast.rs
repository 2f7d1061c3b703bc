//! The broadcasts of `cl_khr_subgroup_ballot`.
//!
//! Table: subgroup/functions.rs broadcast_first
//! Kernel: collective.cl straight diverged
//! Spec: OpenCL C, Built-in Sub-Group Ballot Functions

use super::functions;
use super::shapes::MIXED;
use crate::support::collective::{Case, Flow, Types, cases, run};
use cl_utest::{Outcome, Test, Type, Vector, make_utest};

/// `sub_group_broadcast_first` returns the value of the lowest active lane.
/// `sub_group_non_uniform_broadcast` returns that of the named active lane, as a scalar and in
/// every width of vector.
fn ballot_broadcast(t: &Test, case: Case) -> Outcome {
    run(t, case)
}
make_utest!(ballot_broadcast, unnamed_params = broadcasts());

fn broadcasts() -> Vec<Case> {
    let widths = |element: Type| Types::all_of(element.name(), Vector::each(&[element], &[1, 2, 3, 4, 8, 16]));
    let ops = [functions::broadcast_first(), functions::non_uniform_broadcast().of(Type::ALL.map(widths))];
    let diverged = [functions::broadcast_first(), functions::non_uniform_broadcast()]
        .map(|op| op.of([Types::all_of("", [Type::Int, Type::Uchar, Type::Double].map(Into::into).into())]));
    let diverged = cases(diverged, &[MIXED]).into_iter().map(|case| case.under(Flow::Diverged));
    cases(ops, &[MIXED]).into_iter().chain(diverged).collect()
}
