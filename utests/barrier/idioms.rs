//! Reductions, scans and other everyday uses of barriers, in many spellings.
//!
//! Kernel: barrier/idioms.cl *
//! Spec: OpenCL C, Synchronization Functions

use super::idiom::{Idiom, N, in_builds, mirrored, run, run_as};
use crate::support::build::Build;
use crate::support::languages::Languages;
use cl_utest::{Outcome, Source, Test, make_utest, poison};

const FILE: &str = "barrier/idioms";

fn prefix_sum(inputs: &[u32], me: usize) -> u32 {
    inputs[..=me].iter().fold(0, |sum, &input| sum.wrapping_add(input))
}

fn sum_at_first(inputs: &[u32], me: usize) -> u32 {
    if me == 0 { prefix_sum(inputs, inputs.len() - 1) } else { poison() }
}

const SUMS: &[Idiom] = &[
    Idiom("sum_halving", sum_at_first),
    Idiom("sum_folding", sum_at_first),
    Idiom("sum_pairs_by_mask", sum_at_first),
    Idiom("sum_pairs_by_remainder", sum_at_first),
    Idiom("sum_pairs_by_index", sum_at_first),
    Idiom("sum_unrolled", sum_at_first),
    Idiom("sum_by_leader", sum_at_first),
    Idiom("sum_in_global_memory", sum_at_first),
    Idiom("sum_by_atomics", sum_at_first),
];

/// A barrier separates each round of a reduction from the next, so the first work-item ends with the group's sum.
///
/// Table: SUMS
fn reduce(t: &Test, idiom: Idiom) -> Outcome {
    let needs_power_of_2 = idiom.0 == "sum_halving";
    run_as(t, Source::template(FILE, idiom.0), idiom, Languages::V1_2, &[8, if needs_power_of_2 { 128 } else { 75 }])
}
make_utest!(reduce, params = SUMS.iter().copied());

const SCANS: &[Idiom] = &[
    Idiom("scan_in_place", prefix_sum),
    Idiom("scan_swapping_buffers", prefix_sum),
    Idiom("scan_up_and_down", prefix_sum),
    Idiom("scan_taking_turns", prefix_sum),
];

/// A barrier separates each round of a scan from the next, so each work-item ends with the sum up to its own.
///
/// Table: SCANS
fn scan(t: &Test, idiom: Idiom) -> Outcome {
    run_as(t, Source::template(FILE, idiom.0), idiom, Languages::V1_2, &[16, 67])
}
make_utest!(scan, params = SCANS.iter().copied());

const FLOWS: &[Idiom] = &[
    Idiom("sort_until_settled", |inputs, me| *inputs.to_vec().select_nth_unstable(me).1),
    Idiom(
        "guard_with_untaken_return",
        |inputs, me| {
            if inputs.len() - 1 - me < N as usize { mirrored(inputs, me) } else { 1 }
        },
    ),
    Idiom("diverge_after_conditional_barrier", |inputs, me| if me > 0 { inputs[me] } else { poison() }),
    Idiom("state_machine", |inputs, me| {
        (0..N).fold(inputs[me], |value, state| match state % 3 {
            0 => (value ^ 0xf0).wrapping_add(2),
            1 => value.wrapping_sub(9),
            _ => value.wrapping_mul(7).wrapping_add(2),
        })
    }),
];

/// Work-items may diverge freely between barriers, as long as all of them reach the same barriers in the same order.
///
/// Table: FLOWS
fn flow(t: &Test, case: (Idiom, Build)) -> Outcome {
    run(t, FILE, case, &[12])
}
make_utest!(flow, params = in_builds(FLOWS, &[Build::Plain, Build::Unoptimised]));
