//! The collectives and vector shuffles of `cl_intel_subgroups_char` and `cl_intel_subgroups_short`.
//!
//! Table: of
//! Kernel: collective.cl straight
//! Spec: cl_intel_subgroups_char
//! Spec: cl_intel_subgroups_short

use super::functions::{self, INTEL_CHAR, INTEL_SHORT, VECTOR_WIDTHS, intel, intel_shuffles};
use super::shapes::MIXED;
use crate::support::collective::{Case, Op, Types, cases, run};
use cl_utest::Type::{self, Char, Short, Uchar, Ushort};
use cl_utest::{Need, Outcome, Test, Vector, make_utest};

/// The 8- and 16-bit functions, signed and unsigned, work as those of the same name for wider types do.
///
/// Covers: intel_broadcast intel_reduce_add intel_reduce_max intel_reduce_min intel_scan_exclusive_add
/// Covers: intel_scan_exclusive_max intel_scan_exclusive_min intel_scan_inclusive_add intel_scan_inclusive_max
/// Covers: intel_scan_inclusive_min intel_shuffle intel_shuffle_down intel_shuffle_up intel_shuffle_xor
fn narrow(t: &Test, case: Case) -> Outcome {
    run(t, case)
}
make_utest!(
    narrow,
    unnamed_params = cases(
        [of(INTEL_CHAR, [Char, Uchar], &[2, 4, 8, 16]), of(INTEL_SHORT, [Short, Ushort], &VECTOR_WIDTHS)].concat(),
        &[MIXED]
    )
);

fn of(need: Need, elements: [Type; 2], widths: &[usize]) -> Vec<Op> {
    let both = Types::all_of(elements[0].name(), Vector::each(&elements, &[1]));
    let collectives = functions::folds(&elements).into_iter().chain([functions::broadcast()]);
    let label = format!("{}_vectors", elements[0]);
    let shuffles = intel_shuffles(need, |turn| vec![Types::vector_sample(&label, &elements, widths, turn)]);
    collectives.map(|op| intel(need, op).of([both.clone()])).chain(shuffles).collect()
}
