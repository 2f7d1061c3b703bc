//! The functions in sub-groups of a size that the kernel requires.
//!
//! Table: sample
//! Kernel: collective.cl straight
//! Spec: cl_intel_required_subgroup_size
//! Spec: OpenCL C, Sub-Group Functions

use super::functions;
use super::shapes::{FULL_UP_TO_64, PARTIAL};
use crate::support::collective::{Case, Op, cases, run};
use cl_utest::Type::{self, Double, Float, Int, Uint, Ulong};
use cl_utest::{Outcome, Test, make_utest};

/// Each function gives the same results in full sub-groups of any size that the device lists.
fn full(t: &Test, case: Case) -> Outcome {
    run(t, case)
}
make_utest!(full, unnamed_params = full_cases());

/// In a last sub-group that is short of the required size, absent lanes add nothing to a result.
fn partial(t: &Test, case: Case) -> Outcome {
    run(t, case)
}
make_utest!(partial, unnamed_params = partial_cases());

fn exchanges() -> Vec<Op> {
    [functions::shuffles(), functions::relative_shuffles()].concat()
}

/// The core functions, the shuffles and a few of the non-uniform functions, with one type each.
fn sample(element: Type) -> impl Iterator<Item = Op> {
    let non_uniform = functions::non_uniform_folds().into_iter().skip(element as usize % 3).step_by(3).collect();
    let core = [functions::votes(), functions::folds(&[element]), vec![functions::broadcast()]].concat();
    [core, exchanges(), non_uniform].concat().into_iter().map(move |op| op.sample(&[element, Int]))
}

fn full_cases() -> Vec<Case> {
    let sampled = [(4, Ulong), (8, Float), (16, Uint), (32, Double)].map(|(size, ty)| (size, sample(ty).collect()));
    let intel = functions::intel_scalar_shuffles().into_iter().map(|op| op.sample(&[Uint])).collect();
    let widest = [functions::votes(), functions::core_generic(), exchanges(), intel].concat();
    let sized = |(size, ops): (_, Vec<Op>)| cases(ops, &[FULL_UP_TO_64]).into_iter().map(move |case| case.sized(size));
    sampled.into_iter().chain([(64, widest)]).flat_map(sized).collect()
}

fn partial_cases() -> Vec<Case> {
    // Scans differ from each other in their operator only, which the reductions vary.
    let ops = sample(Int).filter(|op| !op.name.starts_with("scan") || op.name.ends_with("add"));
    cases(ops, &[PARTIAL]).into_iter().map(|case| Case { own_kernel: true, ..case.sized(8) }).collect()
}
