//! Arrays in private and constant memory, indexed at run time.
//!
//! Kernel: compiler/arrays.cl *

use super::snippet::{self, BOTH_LEVELS, Case, Snippet, Variant, cases, mix, mix_all, table};
use cl_utest::{Outcome, Source, Test, make_utest};
use std::array::from_fn;

const FILE: &str = "compiler/arrays";

/// The element at `index`, modulo the length.
fn at<T: Copy>(values: &[T], index: u32) -> T {
    values[index as usize % values.len()]
}

/// Each work-item has private arrays of its own, and a store changes only the element that it names.
///
/// Table: PRIVATE
/// Spec: OpenCL C, __private (or private)
fn private_array(t: &Test, case: Case) -> Outcome {
    snippet::run(t, FILE, case)
}
make_utest!(private_array, params = cases(BOTH_LEVELS, PRIVATE));

const PRIVATE: &[Snippet] = &[
    Snippet::new("indexed", |a, b| {
        let mut words: [u32; 11] = from_fn(|i| b.wrapping_add(i as u32));
        words[a as usize % 11] = a;
        words[b as usize % 11] = at(&words, b).wrapping_mul(1 + 2 * (b & 1));
        mix_all(&[at(&words, a ^ b), words[4], words[10]])
    }),
    Snippet::new("partly_initialised", |a, b| {
        let words = [7, a, 0, 0, 0, 0, 0, 0, 0, 5, 6, 0, 0, 0, 0, 0];
        mix_all(&[at(&words, b), if a & 15 == b & 15 { 1000 } else { at(&words, a) }].repeat(2))
    }),
    Snippet::new("two_dimensions", |a, b| {
        let cell = |row, column| match (row, column) == (b % 3, a % 5) {
            true => 0xffff,
            false => a.wrapping_mul(row).wrapping_add(column) & 0xffff,
        };
        mix(cell(a % 3, b % 5), cell(b % 3, 4))
    }),
    Snippet::new("of_bytes", |a, b| {
        let mut bytes: [i8; 8] = cl_utest::bytemuck::cast([a, b]);
        bytes[a as usize & 7] = -100;
        mix(mix_all(&cl_utest::bytemuck::cast::<_, [u32; 2]>(bytes)), at(&bytes, b) as u32)
    }),
    Snippet::new("of_vectors", |a, b| {
        let [x, y, z] = [a, b, 9].map(|value| value.wrapping_add(b & 3));
        mix_all(&[x, if a & 3 == b & 3 { 77 } else { y }, z + 64])
    })
    .since_1_1(),
    Snippet::new("sorted", |a, b| {
        let mut words = [a, b, a ^ b, a.wrapping_mul(3), 1000, !b];
        words.sort_unstable();
        mix(at(&words, a), words[1])
    }),
    Snippet::new("one_of_two", |a, b| {
        let mut words = [1, 2, a, b, 4, 5, 6, 7];
        let chosen = &mut words[if b & 4 != 0 { 0 } else { 5 } + a as usize % 3];
        *chosen = chosen.wrapping_add(100);
        mix(at(&words[..3], b), at(&words[3..], b))
    }),
    Snippet::new("large", |a, b| mix(a, b % 1000) ^ mix(a, 950 + b % 50)),
];

/// Constant memory holds its initialiser, with zeros for what that leaves out, or else the argument's buffer.
///
/// Table: CONSTANT
/// Spec: OpenCL C, __constant (or constant)
fn constant_array(t: &Test, case: Case) -> Outcome {
    snippet::run(t, FILE, case)
}
make_utest!(constant_array, params = cases(BOTH_LEVELS, CONSTANT));

const CONSTANT: &[Snippet] = &[
    Snippet::new("of_each_width", |a, b| {
        let narrow = at(&[-128, 127, -1, 3, 0], a);
        let wide = at(&[i64::MIN, -2, 0x0123_4567_89ab_cdef], b);
        let short = at(&at(&[[65535, 1, 0], [0x8000, 300, 7]], b), a);
        mix_all(&[47, narrow as u32, short, wide as u32, (wide >> 32) as u32, at(&[f32::MAX, -0.0, 0.1], a).to_bits()])
    })
    .with_long(),
    Snippet::new("of_structs", |a, b| {
        let entries = [[1, -2, 4, 5], [200, 6, 6, -16], [0, 0, 0, 8]];
        let (copy, other) = (at(&entries, a), at(&entries, b));
        mix_all(&[copy[0], copy[1], other[2], other[3] + copy[3]].map(i32::cast_unsigned))
    })
    .since_1_1(),
    Snippet::new("strings", |a, b| {
        b"a\tb\\AAz\xff"[b as usize % 9..]
            .iter()
            .fold(at(b"0123456789\0", a).into(), |x, &letter| mix(x, letter as i8 as u32))
    }),
    Snippet::new("in_kernel", |a, b| mix(at(&[2, 3, 5, 7, 11, 13, 0x7fff_ffff], a), at(&[20, 40], b))),
    Snippet::new("argument_or_table", |a, b| {
        let chosen = if b & 2 != 0 { table(40 + (a & 7)) } else { (a & 7).pow(2) };
        mix_all(&[chosen, table(b & 63), at(&table(a >> 2 & 63).to_ne_bytes(), a).into()])
    }),
];

/// The initialiser of a constant may hold the addresses of others.
///
/// Kernel: compiler/pointer_table.cl of_pointers
/// Spec: OpenCL C, __constant (or constant)
/// Spec: OpenCL C, Initialization
fn constant_pointers(t: &Test) -> Outcome {
    let snippet = Snippet::new("of_pointers", |a, b| at(&[33_u32, 44, 11], b).wrapping_add(a));
    snippet::run_source(t, Source::file("compiler/pointer_table", snippet.kernel), (snippet, Variant::DIVERGENT))
}
make_utest!(constant_pointers);
