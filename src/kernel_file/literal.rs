//! Types and numbers as the format spells them.

use crate::{Type, Vector};
use std::ffi::CString;

/// A scalar or vector type, in either case of letters.
pub fn vector(word: &str) -> Option<Vector> {
    let (name, width) = word.split_at(word.find(|c: char| c.is_ascii_digit()).unwrap_or(word.len()));
    let element = Type::ALL.into_iter().find(|element| element.name().eq_ignore_ascii_case(name))?;
    let width = match width {
        "" => 1,
        "2" | "3" | "4" | "8" | "16" => width.parse().ok()?,
        _ => return None,
    };
    Some(Vector { element, width })
}

fn unsigned(word: &str) -> &str {
    word.strip_prefix(['+', '-']).unwrap_or(word)
}

fn hex_digits(word: &str) -> Option<&str> {
    word.strip_prefix("0x").or_else(|| word.strip_prefix("0X"))
}

/// Decimal, `0x` hexadecimal or `0` octal, as in C.
pub fn integer(word: &str) -> Option<i128> {
    let magnitude = unsigned(word);
    let (digits, radix) = match hex_digits(magnitude) {
        Some(digits) => (digits, 16),
        None => (magnitude, if magnitude.starts_with('0') { 8 } else { 10 }),
    };
    let magnitude = i128::from(u64::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+'))?);
    Some(if word.starts_with('-') { -magnitude } else { magnitude })
}

/// Decimal or hexadecimal, `inf` or `nan`.
pub fn real(word: &str) -> Option<f64> {
    if hex_digits(unsigned(word)).is_none() {
        return word.parse().ok();
    }
    let text = CString::new(word).ok()?;
    let mut end = std::ptr::null_mut();
    // SAFETY: the text ends in a NUL, and `end` has room for one pointer.
    let value = unsafe { libc::strtod(text.as_ptr(), &raw mut end) };
    (end.addr() == text.as_ptr().addr() + word.len()).then_some(value)
}

/// The bit pattern of a literal. An integer wraps to its type, as existing files assume.
pub fn bits(element: Type, word: &str) -> Option<u64> {
    match element {
        Type::Half => real(word).map(truncated_half),
        Type::Float | Type::Double => real(word).map(|value| element.bits_of(value)),
        _ => integer(word).map(|value| value as u64 & element.mask()),
    }
}

/// Rounds towards zero, as existing files assume; past the largest exponent lies infinity.
fn truncated_half(value: f64) -> u64 {
    let nearest = Type::Half.bits_of(value);
    nearest - u64::from(value.abs() < 65536.0 && Type::Half.real(nearest).abs() > value.abs())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn integers_follow_c_and_wrap() {
        let char_bits =
            ["010", "0x1F", "255", "-128", "+7", "0xdead", "18446744073709551616", "08", "1.0", "-+1", "0x"];
        let expected = [Some(8), Some(31), Some(255), Some(128), Some(7), Some(0xad), None, None, None, None, None];
        assert_eq!(char_bits.map(|word| bits(Type::Char, word)), expected);
    }

    #[test]
    fn reals_may_be_hexadecimal() {
        assert_eq!(["-0x1.8p1", "010", "0x1.8q", "1,5"].map(real), [Some(-3.0), Some(10.0), None, None]);
    }

    #[test]
    fn halves_are_truncated() {
        let halves = ["1.0009", "-1.0009", "65535", "0xdeadp1"].map(|word| bits(Type::Half, word).unwrap());
        assert_eq!(halves, [0x3c00, 0xbc00, 0x7bff, 0x7c00]);
    }
}
