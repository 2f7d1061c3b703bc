//! Floating-point operations on one component. Only those that the specification gives no error bound are here.

use super::{Verdict, integers};
use crate::Type;
use crate::generate::plan::{Builtin, FloatRules, Op};

/// Refuses an operand or a result that the device need not handle.
pub fn checked(element: Type, value: f64, rules: FloatRules) -> Verdict<f64> {
    let smallest_normal = match element {
        Type::Half => half::f16::MIN_POSITIVE.to_f64(),
        Type::Float => f32::MIN_POSITIVE.into(),
        _ => f64::MIN_POSITIVE,
    };
    if !rules.non_finite && !value.is_finite() {
        return Err("a value is infinite or NaN");
    }
    if !rules.denormals && value != 0.0 && value.abs() < smallest_normal {
        return Err("a denormal may be flushed");
    }
    Ok(value)
}

/// The bits of a result. `wide` is that result as a `double`, which has enough bits that a narrower sum or product
/// comes out the same when rounded twice.
pub fn rounded(element: Type, (wide, is_exact): (f64, bool), rules: FloatRules) -> Verdict<u64> {
    let bits = element.bits_of(checked(element, wide, rules)?);
    let result = checked(element, element.real(bits), rules)?;
    if !rules.rounding && !(is_exact && (result == wide || wide.is_nan())) {
        return Err("a result depends on the rounding mode or on contraction");
    }
    Ok(bits)
}

/// The result, and whether it is exact.
fn sum(a: f64, b: f64) -> (f64, bool) {
    let sum = a + b;
    (sum, !a.is_finite() || !b.is_finite() || sum - a == b && sum - b == a)
}

fn product(a: f64, b: f64) -> (f64, bool) {
    let product = a * b;
    (
        product,
        !a.is_finite() || !b.is_finite() || a.mul_add(b, -product) == 0.0 && (product != 0.0 || a == 0.0 || b == 0.0),
    )
}

/// A truth is 0 or 1.
pub fn binary(op: Op, element: Type, a: u64, b: u64, rules: FloatRules) -> Verdict<u64> {
    let (a, b) = (checked(element, element.real(a), rules)?, checked(element, element.real(b), rules)?);
    let result = match op {
        Op::Add => sum(a, b),
        Op::Sub => sum(a, -b),
        Op::Mul => product(a, b),
        Op::Div if element == Type::Double => (a / b, product(a / b, b) == (a, true)),
        _ if op.is_truth() => return Ok(integers::compare(op, a.partial_cmp(&b)).into()),
        _ => return Err("a result may be some ulps off"),
    };
    rounded(element, result, rules)
}

pub fn apply(builtin: Builtin, element: Type, bits: [u64; 3], rules: FloatRules) -> Verdict<u64> {
    let [a, b, c] = bits.map(|bits| checked(element, element.real(bits), rules));
    let (a, b, c) = (a?, b?, c?);
    let exact = |value| (value, true);
    let result = match builtin {
        Builtin::Negate => exact(-a),
        Builtin::Fabs => exact(a.abs()),
        Builtin::Floor => exact(a.floor()),
        Builtin::Ceil => exact(a.ceil()),
        Builtin::Trunc => exact(a.trunc()),
        Builtin::Rint => exact(a.round_ties_even()),
        Builtin::Round => exact(a.round()),
        Builtin::Fmod => exact(a % b),
        Builtin::Fmin | Builtin::Fmax if a == b && bits[0] != bits[1] => return Err("either zero may be the lesser"),
        Builtin::Fmin => exact(a.min(b)),
        Builtin::Fmax => exact(a.max(b)),
        Builtin::Fdim if a <= b => exact(0.0),
        Builtin::Fdim => sum(a, -b),
        Builtin::Copysign if b.is_nan() => return Err("a NaN may have either sign"),
        Builtin::Copysign => exact(a.copysign(b)),
        Builtin::Sqrt if element == Type::Double => (a.sqrt(), product(a.sqrt(), a.sqrt()) == (a, true)),
        Builtin::Fma => {
            let (product, is_exact) = product(a, b);
            // A device without denormals may flush the product.
            checked(element, product, FloatRules { non_finite: true, ..rules })?;
            let (wide, is_exact) = (a.mul_add(b, c), is_exact && sum(product, c).1);
            let is_single = element == Type::Float && !is_exact;
            checked(element, wide, rules)?;
            (if is_single { (a as f32).mul_add(b as f32, c as f32).into() } else { wide }, is_exact)
        }
        _ => return Err("a result may be some ulps off"),
    };
    rounded(element, result, rules)
}
