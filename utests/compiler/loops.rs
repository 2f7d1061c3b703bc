//! Loops whose counts differ between work-items.
//!
//! Spec: OpenCL C, The OpenCL C Programming Language

use super::snippet::{self, Case, EVERY_VARIANT, Snippet, cases, mix, mix_all, table};
use crate::support::groups::any_groups;
use cl_utest::{Outcome, Source, Test, make_utest};
use std::array::from_fn;

const FILE: &str = "compiler/loops";

/// Each work-item makes its own number of iterations, and leaves a loop with the values of its last one.
///
/// Table: LOOPS
/// Kernel: compiler/loops.cl *
fn loops(t: &Test, case: Case) -> Outcome {
    snippet::run(t, FILE, case)
}
make_utest!(loops, params = cases(EVERY_VARIANT, LOOPS));

const LOOPS: &[Snippet] = &[
    Snippet::new("break_and_continue", |a, mut x| {
        for i in 0..a % 7 {
            if x & 4 != 0 {
                x = x.wrapping_add(3);
                continue;
            }
            for j in i..6 {
                x = mix(x, j);
                if x.is_multiple_of(5) {
                    break;
                }
            }
            if x.is_multiple_of(3) {
                break;
            }
        }
        x
    }),
    Snippet::new("do_while_continue", |a, b| {
        (0..=a % 6).rev().fold(b, |x, left| mix(x, left) >> u32::from(mix(x, left) & 2 == 0))
    }),
    Snippet::new("rotating_values", |a, b| {
        mix_all(&(0..a % 19).fold([b, a, 1, 0], |[x, y, z, _], i| [y, z, x.wrapping_add(i & 1), x]))
    }),
    Snippet::new("counter_after_exit", |a, b| {
        let i = (0..a % 16).find(|&i| (table(i) ^ b).is_multiple_of(5)).unwrap_or(a % 16);
        mix(table(i), i)
    }),
    Snippet::new("wrapping_counters", |a, b| {
        let bytes = (250 + a % 5..256).chain(0..b % 7);
        let carries = [0, 3, 6, 9].map(|step| u32::from(a.checked_add(step).is_none()));
        bytes.chain(carries).chain((-3..=(b % 5) as i32).rev().step_by(2).map(i32::cast_unsigned)).fold(0, mix)
    }),
    Snippet::new("sums_of_counter", |a, b| {
        mix_all(&(0..a % 23).fold([0_u32; 2], |[sum, squares], i| {
            let sum = sum.wrapping_add(b).wrapping_add(i);
            [sum, squares.wrapping_add(sum.wrapping_mul(i))]
        }))
    }),
    Snippet::new("invariant_branch", |a, b| {
        (0..b % 9).fold(3, |x, i| b.checked_div(a).map_or_else(|| x + i, |quotient| mix(x, quotient)))
    }),
    Snippet::new("carried_through_memory", |a, b| {
        let mut words = [b; 8];
        for i in 3..8 {
            words[i] = mix(words[i - 1 - a as usize % 3], i as u32);
        }
        words[7] ^ words[a as usize & 7]
    }),
    Snippet::new("long_body", |a, b| (0..if b % 16 == 1 { 256 } else { 0 }).fold(b, |x, _| mix(x, a) ^ x >> 9)),
    Snippet::new("many_live_values", |a, b| {
        let mut lanes: [[u32; 4]; 16] = from_fn(|lane| {
            let p = b.wrapping_add(lane as u32);
            let q = p.wrapping_mul(p);
            [p, q, q ^ a, (q ^ a).wrapping_add(p)]
        });
        for _ in 0..a % 4 {
            lanes = from_fn(|lane| {
                let [p, q, r, s] = lanes[lane];
                let p = p.wrapping_add(lanes[(lane + 1) % 16][3]);
                let r = r.wrapping_add(q ^ p);
                [p, q ^ p, r, mix(s, r)]
            });
        }
        lanes.iter().map(|[p, q, r, s]| p ^ q ^ r ^ s).fold(0, u32::wrapping_add)
    }),
];

/// A loop, or a nest of them, runs to its end even after more than 65,536 iterations.
///
/// Kernel: compiler/loops.cl many_iterations
fn many_iterations(t: &Test, shape: &'static str) -> Outcome {
    let (counts, inner) = if shape == "flat" { ([70_001, 0, 255, 257], 1) } else { ([301, 1, 17, 0], 263_u32) };
    let source = Source::template(FILE, "many_iterations").define("INNER", if inner == 1 { "1" } else { "inner" });
    let kernel = t.kernel(source)?;
    let out = t.output::<u32>(counts.len())?;
    kernel.launch(any_groups(&kernel, [counts.len()])?, (&out, &t.input::<u32>(&counts)?, inner))?;
    t.check(&out.read()?).note(|item| format!("{} iterations", counts[item] * inner)).each(|item| {
        let step = |x: u32, n: u32| (x ^ x >> 15).wrapping_mul(0x2c1b_3c6d).wrapping_add(n / inner);
        (0..counts[item] * inner).fold(item as u32, step)
    })
}
make_utest!(many_iterations, params = ["flat", "nested"]);
