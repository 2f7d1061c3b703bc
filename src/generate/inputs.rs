//! The values that the host passes to a kernel, and those of its literals.

use super::layout::Leaf;
use super::plan::{FloatRules, Plan, Space, Ty, UINT, VariableId};
use crate::Type;

/// The `uint`s of a buffer start below this, which a compiler cannot know.
pub const INPUT_LIMIT: u32 = 100;
/// As [`INPUT_LIMIT`], for arguments.
pub const ARGUMENT_LIMIT: u32 = 6;

impl Plan {
    /// The leaves that an argument or a buffer starts with.
    pub fn initial(&self, id: VariableId) -> Vec<u64> {
        let variable = self.variables[id];
        let is_argument = variable.space == Space::Argument;
        let leaves = self.layout(variable.ty).leaves;
        let count = leaves.len() * if is_argument { 1 } else { self.launch.elements() };
        let value = |(index, leaf): (usize, &Leaf)| {
            let bits = scramble((id << 24 | index) as u64);
            match variable.ty {
                UINT => bits % u64::from(if is_argument { ARGUMENT_LIMIT } else { INPUT_LIMIT }),
                Ty::Struct(_) if !leaf.element.is_float() => bits & leaf.element.mask(),
                _ => sample(leaf.element, self.float_rules, bits),
            }
        };
        leaves.iter().cycle().take(count).enumerate().map(value).collect()
    }

    /// The leaves of a struct's literal.
    pub fn literal(&self, index: usize) -> Vec<u64> {
        let value = |(position, leaf): (u32, Leaf)| {
            leaf.element.bits_of(((11 + 7 * position) % if leaf.element.is_signed() { 127 } else { 251 }).into())
        };
        (0..).zip(self.layout(Ty::Struct(index)).leaves).map(value).collect()
    }
}

/// The bits of a value that `seed` picks: small, at an edge of the type, or anywhere.
pub fn sample(element: Type, rules: FloatRules, seed: u64) -> u64 {
    let (choice, bits) = (seed % 16, scramble(seed));
    let sign = 1 << (element.width() - 1);
    if !element.is_float() {
        let value = match choice {
            0..4 => bits % 12,
            4 | 5 => (bits % 9).wrapping_neg(),
            6 | 7 => sign - 2 + bits % 4,
            8 => (1 << (bits % u64::from(element.width()))) - (bits >> 63),
            _ => bits,
        };
        return value & element.mask();
    }
    let infinity = element.bits_of(f64::INFINITY);
    let fraction = bits & ((1 << infinity.trailing_zeros()) - 1);
    let magnitude = match choice {
        0 if rules.non_finite => infinity,
        1 if rules.non_finite => return element.bits_of(f64::NAN),
        2 | 3 if rules.denormals => fraction,
        4..11 if rules.rounding => element.bits_of(f64::from(1 << (seed / 16 % 7)) / 8.0) | fraction,
        11 | 12 => element.bits_of((bits % 3) as f64),
        _ => element.bits_of((bits % 24) as f64 / 4.0),
    };
    magnitude | bits & sign
}

/// The output function of SplitMix64.
fn scramble(number: u64) -> u64 {
    let mixed = number.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let mixed = (mixed ^ mixed >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    mixed ^ mixed >> 31
}
