//! Expressions that an optimiser recognises and replaces.
//!
//! Table: idiom
//! Kernel: compiler/idioms.cl *
//! Spec: OpenCL C, Operators

use super::snippet::{self, Snippet, Variant};
use cl_utest::{Outcome, Test, make_utest};

/// An expression keeps its value when the optimiser makes a constant of it, or an instruction that the back end must have.
fn idiom(t: &Test, snippet: Snippet) -> Outcome {
    snippet::run(t, "compiler/idioms", (snippet, Variant::DIVERGENT))
}
make_utest!(
    idiom,
    params = [
        Snippet::new("funnel_shift", |a, b| a << 5 | b >> 27),
        Snippet::new("variable_rotation", u32::rotate_right),
        Snippet::new("byte_swap", |a, _| a.swap_bytes()),
        Snippet::new("saturating_sum", u32::saturating_add),
        Snippet::new("product_with_negative_zero", |a, _| (a.cast_signed() as f32 * -0.0).to_bits()),
    ],
);
