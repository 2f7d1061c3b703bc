//! Intel's shuffles of scalars, and of vectors with 32-bit components.
//!
//! Table: subgroup/functions.rs intel_shuffles
//! Kernel: collective.cl straight
//! Spec: cl_intel_subgroups

use super::functions::{self, INTEL, INTEL_CHAR, INTEL_SHORT, VECTOR_WIDTHS, intel_shuffles};
use super::shapes::MIXED;
use crate::support::collective::{Case, Types, cases, run};
use cl_utest::Type::{Char, Float, Int, Short, Uchar, Uint, Ushort};
use cl_utest::{Outcome, Test, make_utest};

/// A shuffle returns every component from the lane that its operand leads to. Past either end of
/// the maximum sub-group size, up and down go on into their second value.
///
/// Covers: intel_shuffle intel_shuffle_down intel_shuffle_up intel_shuffle_xor
fn shuffle(t: &Test, case: Case) -> Outcome {
    run(t, case)
}
make_utest!(shuffle, unnamed_params = shuffles());

fn shuffles() -> Vec<Case> {
    let scalars = [
        functions::intel_scalar_shuffles(),
        intel_shuffles(INTEL_CHAR, |_| vec![Char.into(), Uchar.into()]),
        intel_shuffles(INTEL_SHORT, |_| vec![Short.into(), Ushort.into()]),
    ];
    let vectors = intel_shuffles(INTEL, |turn| {
        let of_width =
            |width| Types::vector_sample(format!("vector{width}"), &[Int, Uint, Float], &[width], turn + width);
        VECTOR_WIDTHS.map(of_width).into()
    });
    cases(scalars.into_iter().flatten().chain(vectors), &[MIXED])
}
