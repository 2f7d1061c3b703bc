//! Private values that live across a barrier, which drivers that loop over work-items must save for each.
//!
//! Table: VALUES
//! Kernel: barrier/live.cl *
//! Spec: OpenCL C, Synchronization Functions

use super::idiom::{Idiom, N, in_builds, mirrored, run};
use crate::support::build::Build;
use cl_utest::{Outcome, Test, make_utest};

fn sum(terms: [u32; 3]) -> u32 {
    terms.into_iter().fold(0, u32::wrapping_add)
}

fn thrice_n_and_mirrored(inputs: &[u32], me: usize) -> u32 {
    mirrored(inputs, me).wrapping_add(3 * N)
}

const VALUES: &[Idiom] = &[
    Idiom("narrow_scalars", |inputs, me| {
        let input = inputs[me];
        sum([input as i8 as u32, if input & 0x100 != 0 { input >> 16 } else { 5 }, input >> 8])
    }),
    Idiom("vectors", |inputs, me| {
        sum([inputs[me] & 0xff, inputs[me] >> 16 & 0xff, inputs[me].wrapping_mul(me as u32 % 16 + 1)])
    }),
    Idiom("array", |inputs, me| {
        let own = me as u32 % 7;
        sum([inputs[me].wrapping_mul(N + 2), inputs[me].wrapping_mul(own + 2), if own == N { 2 } else { 1 }])
    }),
    Idiom("aligned_struct", |inputs, me| {
        sum([me as u32 & 0xff, inputs[me], if me as u32 % 3 == N % 3 { 40 } else { N % 3 + 1 }])
    }),
    Idiom("pointer_to_private", |inputs, me| match inputs[me] {
        odd if odd & 1 != 0 => odd.wrapping_mul(3).wrapping_add(2),
        even => even.wrapping_add(3),
    }),
    Idiom("pointers_to_memory", mirrored),
    Idiom("loaded_from_global", thrice_n_and_mirrored),
    Idiom("loaded_from_local", thrice_n_and_mirrored),
    Idiom("atomic_result", thrice_n_and_mirrored),
    Idiom("swapped_in_loop", |inputs, me| {
        (0..N).fold((me as u32, inputs[me]), |(previous, current), _| (current, previous.wrapping_add(current))).0
    }),
    Idiom("set_in_branch", |inputs, me| if inputs[me] & 4 != 0 { 20 } else { 10 }),
    Idiom("counted_in_loop", |inputs, me| inputs[me].trailing_ones().min(20)),
    Idiom("changed_parameter", |inputs, me| inputs[me].wrapping_add(N)),
];

/// A barrier leaves each work-item's private values as they were, whatever their type and origin.
fn live_value(t: &Test, case: (Idiom, Build)) -> Outcome {
    run(t, "barrier/live", case, &[37])
}
make_utest!(live_value, params = in_builds(VALUES, &[Build::Plain, Build::Unoptimised]));
