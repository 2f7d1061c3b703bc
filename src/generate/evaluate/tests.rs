use super::{Verdict, convert, floats, integers};
use crate::Type::{self, *};
use crate::Vector;
use crate::generate::plan::{Builtin, Conversion, FloatRules, Op, Rounding};

const EXACT: FloatRules = FloatRules { rounding: false, non_finite: false, denormals: false };
const ROUNDED: FloatRules = FloatRules { rounding: true, ..EXACT };
const IEEE: FloatRules = FloatRules { rounding: true, non_finite: true, denormals: true };

fn integer(element: Type, width: usize, a: i128, op: Op, b: i128) -> Verdict<i128> {
    let [a, b] = [a, b].map(|value| value as u64 & element.mask());
    integers::binary(op, Vector::new(element, width), a, b).map(|bits| element.integer(bits))
}

fn float(element: Type, a: f64, op: Op, b: f64, rules: FloatRules) -> Verdict<f64> {
    floats::binary(op, element, element.bits_of(a), element.bits_of(b), rules).map(|bits| element.real(bits))
}

fn converted(from: Type, value: f64, how: Conversion, to: Type, rules: FloatRules) -> Verdict<f64> {
    convert::scalar(how, from, to, from.bits_of(value), rules).map(|bits| to.real(bits))
}

#[test]
fn signed_overflow_is_refused_also_after_promotion() {
    assert_eq!(integer(Uint, 1, u32::MAX.into(), Op::Add, 2), Ok(1));
    assert_eq!(integer(Ushort, 2, 0xffff, Op::Mul, 0xffff), Ok(1));
    assert!(integer(Ushort, 1, 0xffff, Op::Mul, 0xffff).is_err());
    assert!(integer(Int, 1, i32::MAX.into(), Op::Add, 1).is_err());
    assert!(integer(Long, 1, i64::MIN.into(), Op::Rem, -1).is_err());
    assert!(integer(Char, 4, 100, Op::Add, 100).is_err());
    assert!(integer(Int, 1, -1, Op::Shl, 1).is_err());
}

#[test]
fn a_shift_count_wraps_at_the_promoted_width() {
    assert_eq!(integer(Uchar, 1, 128, Op::Shr, 9), Ok(0));
    assert_eq!(integer(Uchar, 2, 128, Op::Shr, 9), Ok(64));
    assert_eq!(integer(Char, 1, -127, Op::Rotate, 9), Ok(3));
}

#[test]
fn a_float_result_counts_only_where_the_rules_fix_it() {
    assert_eq!(float(Half, 1024.0, Op::Add, 1.0, EXACT), Ok(1025.0));
    assert!(float(Half, 2048.0, Op::Add, 1.0, EXACT).is_err());
    assert!(float(Double, 1e20, Op::Add, 1.0, EXACT).is_err());
    assert_eq!(float(Half, 2048.0, Op::Add, 1.0, ROUNDED), Ok(2048.0));
    assert!(float(Half, 256.0, Op::Mul, 256.0, ROUNDED).is_err());
    assert_eq!(float(Half, 256.0, Op::Mul, 256.0, IEEE), Ok(f64::INFINITY));
    assert!(float(Float, 1e-20, Op::Mul, 1e-20, ROUNDED).is_err());
    assert!(float(Float, 4.0, Op::Div, 2.0, IEEE).is_err());
    assert!(floats::apply(Builtin::Fmin, Float, [0, 1 << 31, 0], IEEE).is_err());
}

#[test]
fn conversions_round_as_told_and_stay_in_range() {
    let told = |saturated, mode| Conversion::Modified { saturated, rounding: Some(mode) };
    let modes = [Rounding::Rte, Rounding::Rtz, Rounding::Rtp, Rounding::Rtn];
    let to_half = |value| modes.map(|mode| converted(Int, value, told(false, mode), Half, IEEE).unwrap());
    assert_eq!(to_half(-2051.0), [-2052.0, -2050.0, -2050.0, -2052.0]);
    assert_eq!(to_half(70000.0), [f64::INFINITY, 65504.0, f64::INFINITY, 65504.0]);
    assert!(converted(Int, 2051.0, Conversion::Plain, Half, EXACT).is_err());
    assert_eq!(converted(Float, 300.5, told(true, Rounding::Rtn), Uchar, EXACT), Ok(255.0));
    assert!(converted(Float, 300.5, Conversion::Plain, Uchar, EXACT).is_err());
    assert!(converted(Float, f64::NAN, told(true, Rounding::Rtz), Int, IEEE).is_err());
    assert!(converted(Int, 200.0, Conversion::Plain, Char, EXACT).is_err());
    assert!(converted(Float, f64::NAN, Conversion::Bits, Uint, IEEE).is_err());
}
