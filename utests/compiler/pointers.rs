//! Pointers into each address space, generic pointers, and `volatile`.
//!
//! Kernel: compiler/pointers.cl *

use super::snippet::{self, BOTH_LEVELS, Case, Snippet, cases, mix, mix_all, table};
use crate::support::address_space::AddressSpace;
use cl_utest::{Need, Outcome, Source, Test, make_utest};

pub const FILE: &str = "compiler/pointers";
pub const GENERIC: Need = AddressSpace::GENERIC_FEATURE;

fn with_byte(word: u32, index: u32, byte: u8) -> u32 {
    let mut bytes = word.to_ne_bytes();
    bytes[index as usize & 3] = byte;
    u32::from_ne_bytes(bytes)
}

/// Pointers into each named address space can be offset, compared, stored and converted as in C99, and objects in
/// those spaces do not overlap.
///
/// Table: NAMED
/// Spec: OpenCL C, Address Space Qualifiers
fn address_space(t: &Test, case: Case) -> Outcome {
    snippet::run(t, FILE, case)
}
make_utest!(address_space, params = cases(BOTH_LEVELS, NAMED));

const NAMED: &[Snippet] = &[
    Snippet::new("narrow_stores", |a, b| mix(with_byte(a, b, 0x9c), with_byte(b, a, 0xe1))),
    Snippet::new("may_alias", |a, b| {
        mix(if (a ^ b) & 1 == 0 { b.wrapping_add(if (a ^ b) & 2 == 0 { 6 } else { 5 }) } else { a }, 6)
    }),
    Snippet::new("local_variables", |a, b| mix_all(&[a & 0xff, b & 0xffff, if b & 1 == 1 { !a } else { b }, 0])),
    Snippet::new("arithmetic", |a, b| {
        let (i, j) = (a as i32 & 7, b as i32 & 7);
        let order = i32::from(7 - i < j) + 2 * i32::from(7 - i == j) + 4 * i32::from(i >= j);
        mix_all(&[7 - i - j, 4 * (j - i), order, 40].map(i32::cast_unsigned))
    }),
    Snippet::new("through_integers", |a, b| mix_all(&[b, a, 1 + (a & 1), table(b & 63)])),
    Snippet::new("stored_pointers", |a, b| {
        let far = 1 + (b & 1) + if (a ^ b) & 1 == 0 { 10 } else { 0 };
        mix_all(&if b & 1 == 0 { [far, 4, table(3), 9] } else { [far, 3, table(5), a] })
    }),
    Snippet::new("null_pointers", |a, b| {
        let fixed = if b & 2 != 0 { table(0) << 2 } else { 4 };
        let mine = if a & 2 != 0 { b << 3 } else { 8 };
        ((a & 1) + 2 * (!b & 1) + fixed).wrapping_add(mine)
    }),
];

/// A `volatile` object gives back what was last stored in it.
///
/// Table: VOLATILE
/// Spec: OpenCL C, The OpenCL C Programming Language
fn volatile(t: &Test, case: Case) -> Outcome {
    snippet::run(t, FILE, case)
}
make_utest!(volatile, params = cases(BOTH_LEVELS, VOLATILE));

const VOLATILE: &[Snippet] = &[
    Snippet::new("private_variables", |a, b| mix_all(&[b, u32::MAX, 2, 3, mix(b, u32::MAX) & 0xff][..=a as usize % 5])),
    Snippet::new("global_and_local", |a, b| {
        mix_all(&(1..4).fold([a, b], |[_, near], i| [mix(near, a).wrapping_add(1), mix(near, a) ^ i]))
    }),
    Snippet::new("vectors_and_structs", |a, b| mix_all(&[a & 0xff, b.wrapping_add(a), b.wrapping_add(2)])),
];

/// A generic pointer leads to the global, local or private object that it was made from, whichever that is at run time.
///
/// Table: GENERICS
/// Spec: OpenCL C, The Generic Address Space
fn generic(t: &Test, case: Case) -> Outcome {
    snippet::run_source(t, Source::template(FILE, case.0.kernel).newest_language(), case)
}
make_utest!(generic, requires = [GENERIC], params = cases(BOTH_LEVELS, GENERICS));

const GENERICS: &[Snippet] = &[
    Snippet::new("parameter", |a, b| {
        let x = mix_all(&[a.wrapping_add(1), b.wrapping_add(2), a.wrapping_add(3)]);
        mix(x, x.wrapping_add(1))
    }),
    Snippet::new("changes_in_loop", |a, b| {
        let mut words = [1, 2, 3];
        for index in [a, b, b >> 2, b >> 4].map(|choice| choice as usize % 3) {
            words[index] = mix(words[index], b);
        }
        mix_all(&words)
    }),
    Snippet::new("cast_back", |a, b| mix(b, u32::from(b & 7 == a % 3 + 1) << (a % 3))),
    Snippet::new("null_stays_null", |a, b| u32::from(a & [1, 2, 0][b as usize % 3] == 0) + 2 * (!a & 1) + 4),
    Snippet::new("builtin_argument", |a, b| mix_all(&[(1 + (a & 255)).ilog2() + 1, a, b, 7])),
];
