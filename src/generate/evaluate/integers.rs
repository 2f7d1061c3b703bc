//! Integer operations on one component. Values are passed as their bits.

use super::Verdict;
use crate::generate::plan::{Builtin, Op, is_promoted};
use crate::{Type, Vector};
use std::cmp::Ordering;
use std::ops::RangeInclusive;

const OVERFLOW: &str = "a signed integer overflows";

pub fn range(element: Type) -> RangeInclusive<i128> {
    let count = 1 << element.width();
    if element.is_signed() { -count / 2..=count / 2 - 1 } else { 0..=count - 1 }
}

/// An unsigned type wraps. For a signed one that is undefined, or in a conversion the implementation's choice.
pub fn fitted(element: Type, value: i128) -> Verdict<u64> {
    (!element.is_signed() || range(element).contains(&value)).then_some(value as u64 & element.mask()).ok_or(OVERFLOW)
}

pub fn saturated(element: Type, value: i128) -> u64 {
    let range = range(element);
    value.clamp(*range.start(), *range.end()) as u64 & element.mask()
}

/// `order` is `None` beside a NaN.
pub fn compare(op: Op, order: Option<Ordering>) -> bool {
    order.map_or(op == Op::Unequal, |order| match op {
        Op::Less => order.is_lt(),
        Op::Greater => order.is_gt(),
        Op::AtMost => order.is_le(),
        Op::AtLeast => order.is_ge(),
        Op::Equal => order.is_eq(),
        _ => order.is_ne(),
    })
}

/// A truth is 0 or 1.
pub fn binary(op: Op, ty: Vector, a_bits: u64, b_bits: u64) -> Verdict<u64> {
    let (element, width) = (ty.element, ty.element.width());
    let (a, b) = (element.integer(a_bits), element.integer(b_bits));
    let computed_in = if is_promoted(ty) { Type::Int } else { element };
    let count = b_bits as u32 & (computed_in.width() - 1);
    let result = match op {
        Op::Add => a + b,
        Op::Sub => a - b,
        // Only the product of two `ulong`s can wrap here, which keeps all of its 128 bits.
        Op::Mul => a.wrapping_mul(b),
        Op::MulHi => a.wrapping_mul(b) >> width,
        Op::Div | Op::Rem => {
            let quotient = a.checked_div(b).ok_or("a divisor is zero")?;
            fitted(computed_in, quotient)?;
            if op == Op::Div { quotient } else { a % b }
        }
        Op::And => a & b,
        Op::Or => a | b,
        Op::Xor => a ^ b,
        Op::Shl if a < 0 => return Err("a negative value is shifted left"),
        Op::Shl => a << count,
        Op::Shr => a >> count,
        Op::Min => a.min(b),
        Op::Max => a.max(b),
        Op::Hadd => (a + b) >> 1,
        Op::AddSat => return Ok(saturated(element, a + b)),
        Op::SubSat => return Ok(saturated(element, a - b)),
        Op::Rotate => {
            let shifted = u128::from(a_bits) << (count % width);
            return Ok((shifted | shifted >> width) as u64 & element.mask());
        }
        Op::Both => (a != 0 && b != 0).into(),
        Op::Either => (a != 0 || b != 0).into(),
        Op::Less | Op::Greater | Op::AtMost | Op::AtLeast | Op::Equal | Op::Unequal => {
            compare(op, Some(a.cmp(&b))).into()
        }
    };
    fitted(computed_in, result)?;
    fitted(element, result)
}

pub fn apply(builtin: Builtin, element: Type, bits: [u64; 3]) -> Verdict<u64> {
    let [a, b, c] = bits.map(|bits| element.integer(bits));
    match builtin {
        Builtin::Negate => fitted(element, -a),
        Builtin::Complement => fitted(element, !a),
        Builtin::Abs => Ok(a.unsigned_abs() as u64),
        Builtin::AbsDiff => Ok(a.abs_diff(b) as u64),
        Builtin::Clz => Ok((bits[0].leading_zeros() + element.width() - u64::BITS).into()),
        Builtin::Popcount => Ok(bits[0].count_ones().into()),
        Builtin::Rhadd => fitted(element, (a + b + 1) >> 1),
        Builtin::MadSat => Ok(saturated(element, a.saturating_mul(b).saturating_add(c))),
        Builtin::Clamp if b > c => Err("the limits of a clamp are the wrong way round"),
        Builtin::Clamp => fitted(element, a.clamp(b, c)),
        Builtin::Bitselect => fitted(element, a & !c | b & c),
        _ => unreachable!("{builtin:?} takes no integer"),
    }
}
