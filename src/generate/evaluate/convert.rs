//! Conversions of one component.

use super::{Verdict, floats, integers};
use crate::Type;
use crate::generate::plan::{Conversion, FloatRules, Rounding};
use std::cmp::Ordering;

pub fn scalar(how: Conversion, from: Type, to: Type, bits: u64, rules: FloatRules) -> Verdict<u64> {
    if from.is_float() {
        floats::checked(from, from.real(bits), rules)?;
    }
    let (saturated, rounding) = match how {
        Conversion::Bits if from.is_float() && from.real(bits).is_nan() => return Err("a NaN may have any bits"),
        Conversion::Bits => return Ok(bits),
        Conversion::Plain => (false, None),
        Conversion::Modified { saturated, rounding } => (saturated, rounding),
    };
    if to.is_float() {
        return to_float(from, to, bits, rounding, rules);
    }
    let value = if from.is_float() {
        let real = from.real(bits);
        let whole = match rounding.unwrap_or(Rounding::Rtz) {
            Rounding::Rte => real.round_ties_even(),
            Rounding::Rtz => real.trunc(),
            Rounding::Rtp => real.ceil(),
            Rounding::Rtn => real.floor(),
        };
        if real.is_nan() {
            return Err("before OpenCL C 3.1, even saturation need not take a NaN to 0");
        }
        // A value beyond the range counts as out of it, even if it rounds into it.
        let is_inside = |end: f64| integers::range(to).contains(&(end as i128));
        if !saturated && ![real.floor(), real.ceil()].into_iter().all(is_inside) {
            return Err("a conversion is out of range");
        }
        whole as i128
    } else {
        from.integer(bits)
    };
    if saturated { Ok(integers::saturated(to, value)) } else { integers::fitted(to, value) }
}

fn to_float(from: Type, to: Type, bits: u64, rounding: Option<Rounding>, rules: FloatRules) -> Verdict<u64> {
    let real = floats::checked(to, from.real(bits), rules)?;
    let (nearest, order) = if from.is_float() {
        (to.bits_of(real), to.real(to.bits_of(real)).partial_cmp(&real).unwrap_or(Ordering::Equal))
    } else {
        let integer = from.integer(bits);
        // Through a `double`, a `long` would be rounded twice.
        let nearest = to.bits_of(if to == Type::Float { (integer as f32).into() } else { real });
        (nearest, (to.real(nearest) as i128).cmp(&integer))
    };
    let is_too_far_out = order == if real < 0.0 { Ordering::Less } else { Ordering::Greater };
    let is_wrong_side = match rounding {
        None | Some(Rounding::Rte) => false,
        Some(Rounding::Rtz) => is_too_far_out,
        Some(Rounding::Rtp) => order.is_lt(),
        Some(Rounding::Rtn) => order.is_gt(),
    };
    let result = if is_wrong_side { nearest.wrapping_add_signed(if is_too_far_out { -1 } else { 1 }) } else { nearest };
    floats::rounded(to, (to.real(result), order.is_eq() || rounding.is_some()), rules)
}
