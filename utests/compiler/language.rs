//! Functions, the expressions that OpenCL C takes from C99, and the preprocessor.
//!
//! Kernel: compiler/language.cl *

use super::snippet::{self, BOTH_LEVELS, Case, Snippet, Variant, cases, mix, mix_all};
use cl_utest::{Need, Outcome, Test, make_utest};

const FILE: &str = "compiler/language";

/// Arguments are converted to their parameters' types and passed by value, and results come back whole.
///
/// Table: FUNCTIONS
/// Spec: OpenCL C, The OpenCL C Programming Language
/// Spec: OpenCL C, __kernel (or kernel)
fn function(t: &Test, case: Case) -> Outcome {
    snippet::run(t, FILE, case)
}
make_utest!(function, params = cases(BOTH_LEVELS, FUNCTIONS));

const FUNCTIONS: &[Snippet] = &[
    Snippet::new("many_arguments", |a, b| {
        let (narrow, short) = (a.to_ne_bytes()[0] as i8, cl_utest::bytemuck::cast::<_, [i16; 2]>(b)[0]);
        let sums = [
            [narrow as u32, b],
            [b & 0xff, a & 63],
            [short as u32, a],
            [5, a & 0xffff],
            [u32::from(b & 6 != 0), 7],
            [-8_i32 as u32, !a],
        ];
        mix_all(&sums.map(|[x, y]| x.wrapping_add(y))).wrapping_sub(10)
    }),
    Snippet::new("aggregates", |a, b| {
        let sum = b.wrapping_add(a & 0xff);
        mix_all(&if a & 1 == 0 { [200, sum, 6, sum] } else { [200, b, 6 + (a & 0xff), sum] })
    })
    .since_1_1(),
    Snippet {
        need: Some(Need::Language(1, 2)),
        ..Snippet::new("call_chain", |a, b| {
            mix_all(&(0..a % 5).fold([b, 0], |[x, calls], _| match x & 1 {
                1 => [mix_all(&[x, calls + 1, calls + 2]), calls + 2],
                _ => [x >> 1, calls],
            }))
        })
    },
    Snippet::new("kernel_calls_kernel", |a, b| a.wrapping_add(if b & 1 == 0 { b } else { 0 }).wrapping_mul(3)),
];

/// Literals, promotions, assignments and scopes follow C99, and a vector literal lists its parts in order.
///
/// Table: EXPRESSIONS
/// Spec: OpenCL C, Operators
/// Spec: OpenCL C, Vector Literals
fn expression(t: &Test, case: Case) -> Outcome {
    snippet::run(t, FILE, case)
}
make_utest!(expression, params = cases(BOTH_LEVELS, EXPRESSIONS));

const EXPRESSIONS: &[Snippet] = &[
    Snippet::new("promotions", |a, b| {
        let u = a as i32 & 0xff;
        let v = b as i32 & 0xff;
        let c = i32::from(b.to_ne_bytes()[0] as i8);
        let facts =
            [u + v > 255, u < v, (c as u32) < a, c < u].iter().rev().fold(0, |x, &fact| 2 * x + i32::from(fact));
        mix_all(&[facts, u << 4, (u + v) / 2, -(a as i32 & 0xffff) >> 3].map(i32::cast_unsigned))
    }),
    Snippet::new("assignments", |a, b| {
        let u = (a as u8).wrapping_add(200) >> 1;
        let halved = u.wrapping_sub(1) / 2;
        mix_all(&[a.wrapping_add(u.into()), b ^ b.wrapping_add(1) & 0xffff, b & 0xffff, halved.into()])
    }),
    Snippet::new("literals", |a, b| {
        let [small, rounded] = [0.1875_f32, 16_777_216.0].map(|float| float.to_bits() as i32);
        let values = [511, 171, 10, -1, -1, (1 << 20) + 1, 4, 4, 0, -3, -1, small, rounded, 4, 4, 2];
        values[a.wrapping_add(b) as usize & 15] as u32
    })
    .since_1_1(),
    Snippet::new("vector_literals", |a, b| {
        let same = b.wrapping_add(1);
        let lanes = [1, a, b, same, same, same, b, a, 7, 7, a, a, a, a, 8, a ^ b];
        mix(lanes[a as usize & 15], lanes[b as usize & 15])
    })
    .since_1_1(),
    Snippet::new("scopes", |a, b| mix(a, b).wrapping_add(6).wrapping_add(a)),
];

/// The preprocessor is C99's: it pastes, quotes and rescans, takes the right group of an `#if`, and obeys `#line`.
///
/// Table: preprocessor
/// Spec: OpenCL C, Preprocessor Directives and Macros
fn preprocessor(t: &Test, snippet: Snippet) -> Outcome {
    snippet::run(t, FILE, (snippet, Variant::DIVERGENT))
}
make_utest!(
    preprocessor,
    requires = [Need::Language(1, 2)],
    params = [
        Snippet::new("expansion", |a, b| mix_all(&[
            a,
            b.wrapping_add(1).wrapping_mul(2),
            4 + 16 * 3 + 256 * 6 + 0x1000
        ])),
        Snippet::new("conditions", |a, b| {
            mix_all(&[a, 1, 5000, u32::from(b"named.cl\0"[b as usize % 9]) + u32::from(b'o')])
        }),
    ],
);
