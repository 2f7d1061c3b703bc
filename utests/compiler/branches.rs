//! Booleans and jumps, with neighbouring work-items on different paths.
//!
//! Kernel: compiler/branches.cl *
//! Spec: OpenCL C, The OpenCL C Programming Language

use super::snippet::{self, BOTH_LEVELS, Case, EVERY_VARIANT, Snippet, cases, mix, mix_all};
use cl_utest::{Outcome, Test, make_utest};

const FILE: &str = "compiler/branches";

fn bits<const N: usize>(flags: [bool; N]) -> u32 {
    flags.iter().rev().fold(0, |word, &flag| word << 1 | u32::from(flag))
}

/// A `bool` is 1 for any value other than zero, and keeps that value across branches, loops and memory. `&&`, `||`
/// and `?:` evaluate only the operands that they need.
///
/// Table: BOOLEANS
/// Spec: OpenCL C, Built-in Scalar Data Types
/// Spec: OpenCL C, Logical Operators
fn boolean(t: &Test, case: Case) -> Outcome {
    snippet::run(t, FILE, case)
}
make_utest!(boolean, params = cases(BOTH_LEVELS, BOOLEANS));

const BOOLEANS: &[Snippet] = &[
    Snippet::new("across_blocks", |a, b| {
        let (p, q) = (a < b, a & 8 != 0);
        let (p, q, r) = match b & 6 {
            0 => (p, q, false),
            4 => (p, p != q, true),
            _ => (!q, q, p),
        };
        bits([p, q && !(r && a & 1 != 0), r])
    }),
    Snippet::new("across_iterations", |a, b| {
        bits(
            (0..a % 13)
                .map(|i| b >> i & 1 != 0)
                .fold([false, false, true], |[seen, odd, before], bit| [seen || bit && before == odd, odd != bit, odd]),
        )
    }),
    Snippet::new("short_circuit", |a, b| {
        let left = a & 1 != 0 && b & 2 != 0;
        let reaches_last = !left && b & 1 != 0;
        let (takes_b, takes_a) = (a & 2 != 0, a & 2 == 0 && b & 4 != 0);
        let chosen = if takes_b {
            b
        } else if takes_a {
            a
        } else {
            5
        };
        mix(chosen, bits([left || reaches_last && a & 4 == 0, true, a & 1 != 0, !left, reaches_last, takes_b, takes_a]))
    }),
    Snippet::new("from_wide_values", |a, b| bits([a > 0xffff, b != 0, b & 3 != 0, a & 1 != 0])).with_long(),
    Snippet::new("as_number", |a, b| {
        let (p, q) = (i32::from(a > b), i32::from(b & 16 != 0));
        mix_all(&[p + q, -p, i32::from(p > q) + 2 * (p - q), q * 6 + (p | q)].map(i32::cast_unsigned))
    }),
    Snippet::new("in_memory", |a, b| {
        let flag = |at: u32| (b & 0x101 << (at.wrapping_sub(a) & 7) != 0) != (at == b & 7 && a & 2 != 0);
        0xfe + bits([flag(b & 7), flag(b >> 1 & 7)])
    }),
];

/// A `switch` goes to the case that equals its promoted value, or else to `default`, and runs on until a jump.
///
/// Table: SWITCHES
fn switch(t: &Test, case: Case) -> Outcome {
    snippet::run(t, FILE, case)
}
make_utest!(switch, params = cases(EVERY_VARIANT, SWITCHES));

const SWITCHES: &[Snippet] = &[
    Snippet::new("dense", |a, b| match a {
        1 => b.wrapping_add(7),
        2 => b ^ 0x55,
        3 => b.wrapping_mul(3),
        4 => b >> 2,
        6 => !b,
        7 => b << 5,
        8 => b / 9,
        _ => b.wrapping_sub(11),
    }),
    Snippet::new("of_128_cases", |a, b| mix(b, a % 128) >> (a % 128 % 5)),
    Snippet::new("sparse", |a, b| match a as i32 {
        i32::MIN => b.wrapping_add(1),
        -65536 => b.wrapping_mul(5),
        -1 => b ^ 0xf0,
        0 => b >> 1,
        0xffff => !b,
        i32::MAX => b.wrapping_sub(9),
        _ => b,
    }),
    Snippet::new("of_constants", |a, b| {
        *[77, 77, 77, 900, 17, 0x8000_0001, 4, 65536, 77, 4, 0].get(a.wrapping_add(b) as usize).unwrap_or(&77)
    }),
    Snippet::new("fall_through", |a, b| {
        let from_0 = |x| if mix(x, 2) & 1 == 1 { mix(x, 2) } else { mix_all(&[x, 2, 3, 4]) };
        match a & 7 {
            5 => from_0(mix(b, 1)),
            0 => from_0(b),
            2 => mix(b, 4),
            7 => mix_all(&[b, 5, 6]),
            3 => mix(b, 6),
            _ => mix_all(&[b, 3, 4]),
        }
    }),
    Snippet::new("nested", |a, b| match a % 3 {
        0 => mix([a, 1, b, 1][b as usize & 3], 2),
        2 if b % 5 == 1 => 3,
        2 => mix(a ^ b, 4),
        _ => mix(1, 4),
    }),
    Snippet::new("on_char_and_long", |a, b| {
        let narrow = [(-1, 1), (-2, 3), (5, 4)].iter().find(|case| case.0 == a as i8).map_or(0, |case| case.1);
        let wide = [(0, 1), (1, 0), (1, 1), (0, u32::MAX), (u32::MAX, u32::MAX)];
        narrow + wide.iter().position(|&case| case == (a, b)).map_or(0, |index| 10 + 10 * index as u32)
    })
    .with_long(),
    Snippet::new("state_machine", |a, mut x| {
        let (mut state, mut step) = (a & 3, 0);
        while step < 9 {
            let next = [1 + (x & 1), 3, x >> 3 & 3, 0][state as usize];
            x = if state == 1 { x.wrapping_add(step) } else { mix(x, next) };
            step += if state == 3 { 2 } else { 1 };
            state = next;
        }
        x
    }),
];

/// `goto` continues at its label with every variable as it was. No snippet jumps into a loop, which is optional.
///
/// Table: GOTOS
/// Spec: OpenCL C, The OpenCL C Programming Language
/// Spec: OpenCL C, Restrictions
fn goto(t: &Test, case: Case) -> Outcome {
    snippet::run(t, FILE, case)
}
make_utest!(goto, params = cases(EVERY_VARIANT, GOTOS));

const GOTOS: &[Snippet] = &[
    Snippet::new("forward", |a, b| {
        let second = |x| if mix(x, 2) & 4 != 0 { mix(x, 2) } else { mix_all(&[x, 2, 3]) };
        match (a & 1, b & 2, a & 2) {
            (1, ..) => second(b),
            (_, 2, _) => mix(b, 3),
            (.., 2) => mix(b, 1),
            _ => second(mix(b, 1)),
        }
    }),
    Snippet::new("backward", |a, mut x| {
        let mut left = Some(a % 11);
        while let Some(now) = left {
            x = mix(x, now);
            let leaps = now > 5 && x & 2 != 0;
            x ^= if leaps { 0 } else { x >> 7 };
            left = now.checked_sub(if leaps { 3 } else { 1 });
        }
        x
    }),
    Snippet::new("out_of_loops", |a, mut x| {
        'rows: for i in 0..4 {
            for j in 0..=a % 5 {
                x = mix(x, j);
                match (x % 11, x % 7) {
                    (0, _) => return mix_all(&[x, i, j]),
                    (_, 0) => continue 'rows,
                    _ => {}
                }
            }
            x = x.wrapping_add(100);
        }
        mix_all(&[x, 4, 9])
    }),
    Snippet::new("into_other_branch", |a, b| match (a & 1, b & 1) {
        (1, _) => mix_all(&[b, 1, if mix(b, 1) & 4 != 0 { a } else { 2 }]),
        (_, 1) => mix_all(&[b, 3, a]),
        _ => b,
    }),
];

/// A work-item that returns makes no further store, and the others of its group go on.
///
/// Table: RETURNS
fn early_return(t: &Test, case: Case) -> Outcome {
    snippet::run(t, FILE, case)
}
make_utest!(early_return, params = cases(BOTH_LEVELS, RETURNS));

const RETURNS: &[Snippet] = &[
    Snippet::new("guards", |a, b| match (a & 1, b & 2) {
        _ if a == b => 1,
        (1, 2) => mix(a, b),
        (1, _) => mix(a, b).wrapping_add(5) ^ 0xff00,
        _ if b > a => 2,
        _ => mix(a, b) ^ 0xff00,
    }),
    Snippet::new("from_loops", |a, mut x| {
        let returns = (0..a % 6 * 3).any(|step| {
            x = mix(x, step / 3 + step % 3);
            x.is_multiple_of(9)
        });
        if returns { x } else { !x }
    }),
    Snippet::new("from_function", |a, b| {
        let first_set = |word: u32, from| match word {
            0 => 99,
            _ => (from..32).find(|i| word >> i & 1 == 1).unwrap_or(50 + from),
        };
        mix(first_set(b, a & 31), if b & 1 == 1 { first_set(a, 2) } else { 7 })
    }),
];
