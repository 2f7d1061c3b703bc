//! The values that an expected literal and its tolerance allow.

use super::literal;
use super::words::Words;
use crate::{Type, Want};

/// The specification bounds no error of `lgamma`, and files say so with this many ULP.
const ANY_FLOAT: f64 = 16_777_216.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tolerance {
    Integer(u64),
    Absolute(f64),
    Ulp(f64),
}

impl Tolerance {
    /// Reads `tolerance N [ulp]`, or nothing.
    pub fn parse(words: &mut Words, element: Type) -> Result<Self, String> {
        if !words.eat("tolerance") {
            return Ok(if element.is_float() { Self::Absolute(0.0) } else { Self::Integer(0) });
        }
        if !element.is_float() {
            let amount =
                words.read("a whole tolerance of 0 or more", |word| literal::integer(word)?.try_into().ok())?;
            // An integer's last place is 1.
            words.eat("ulp");
            return Ok(Self::Integer(amount));
        }
        let amount = words.read("a finite tolerance of 0 or more", |word| {
            literal::real(word).filter(|amount| amount.is_finite() && *amount >= 0.0)
        })?;
        Ok(if words.eat("ulp") { Self::Ulp(amount) } else { Self::Absolute(amount) })
    }

    pub fn around(self, element: Type, bits: u64) -> Want<u64> {
        let value = element.real(bits);
        let distance = match self {
            Self::Integer(amount) => return integers_around(element, bits, amount.into()),
            Self::Ulp(count) if count >= ANY_FLOAT && element != Type::Double => {
                let [low, high, nan] = [f64::NEG_INFINITY, f64::INFINITY, f64::NAN].map(|end| element.bits_of(end));
                return Want::AnyOf(vec![Want::Between(low, high), Want::Exactly(nan)]);
            }
            _ if !value.is_finite() => return Want::Exactly(bits),
            Self::Absolute(distance) => distance,
            Self::Ulp(count) => count * ulp(element, bits),
        };
        let [low, high] = [-distance, distance].map(|offset| furthest(element, value, offset));
        Want::Between(low, high)
    }
}

fn integers_around(element: Type, bits: u64, amount: i128) -> Want<u64> {
    let least = if element.is_signed() { -(1_i128 << (element.width() - 1)) } else { 0 };
    let end = |offset: i128| (element.integer(bits) + offset).clamp(least, least + i128::from(element.mask())) as u64;
    Want::Between(end(-amount) & element.mask(), end(amount) & element.mask())
}

/// The spacing of the values that have this one's exponent.
fn ulp(element: Type, bits: u64) -> f64 {
    let power_of_two = bits & element.bits_of(f64::INFINITY);
    element.real(power_of_two + 1) - element.real(power_of_two)
}

/// The finite value nearest to `value + offset` that does not lie beyond it.
fn furthest(element: Type, value: f64, offset: f64) -> u64 {
    if offset == 0.0 {
        return element.bits_of(value);
    }
    let bits = element.bits_of(value + offset);
    let end = element.real(bits);
    if end.is_finite() && (end - value).abs() <= offset.abs() {
        return bits;
    }
    // Bit patterns grow with the magnitude.
    if end.is_sign_negative() == (offset < 0.0) { bits - 1 } else { bits + 1 }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn allows(tolerance: Tolerance, expected: f32, got: f32) -> bool {
        tolerance.around(Type::Float, expected.to_bits().into()).allows(Type::Float, got.to_bits().into())
    }

    #[test]
    fn an_ulp_tolerance_ends_at_its_last_step() {
        for expected in [1.5_f32, -1.5, 0.0, 1e-40] {
            assert!(allows(Tolerance::Ulp(2.0), expected, expected.next_up().next_up()));
            assert!(!allows(Tolerance::Ulp(2.5), expected, expected.next_up().next_up().next_up()));
            assert!(!allows(Tolerance::Ulp(1.0), expected, expected.next_down().next_down()));
        }
    }

    #[test]
    fn specials_allow_nothing_far_away() {
        for expected in [f32::NAN, f32::INFINITY, f32::MAX] {
            assert!(allows(Tolerance::Ulp(4.0), expected, expected));
            assert!(!allows(Tolerance::Ulp(4.0), expected, 1.0));
        }
        assert!(!allows(Tolerance::Ulp(4.0), f32::MAX, f32::INFINITY));
        assert!(!allows(Tolerance::Absolute(1e30), 1.0, f32::NAN));
    }

    #[test]
    fn an_integer_tolerance_does_not_wrap() {
        assert_eq!(Tolerance::Integer(3).around(Type::Uchar, 1), Want::Between(0, 4));
        assert_eq!(Tolerance::Integer(3).around(Type::Char, 126), Want::Between(123, 127));
    }
}
