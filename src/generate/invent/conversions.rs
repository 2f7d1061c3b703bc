//! Invents the ways from one type to another that give the same value on every device.

use super::Inventor;
use crate::generate::feature::Feature;
use crate::generate::plan::*;
use crate::{Type, Vector};

/// Odd, so that each bit of a `ulong` reaches the upper half of the product.
const MIXER: u64 = 0x9e37_79b9_7f4a_7c15;

impl Inventor {
    pub(super) fn converted(&self, value: Expr, to: Vector) -> Expr {
        let from = self.plan.number_type(&value);
        if from.width == to.width {
            self.with_element(value, from, to)
        } else if from.width == 1 {
            Expr::Compose(to, vec![self.with_element(value, from, to.element.into())])
        } else {
            self.converted(value.swizzle(self.components(from.width, to.width)), to)
        }
    }

    fn with_element(&self, value: Expr, from: Vector, to: Vector) -> Expr {
        let modes = [Rounding::Rte, Rounding::Rtz, Rounding::Rtp, Rounding::Rtn];
        let is_modified = self.sometimes(Feature::Conversions, 60);
        let rounding = Some(self.random.one_of(&modes));
        let limited = |value, builtin, limit: f64| Expr::Apply(builtin, vec![value, Expr::constant(from, limit)]);
        match (from.element.is_float(), to.element.is_float()) {
            _ if from == to => value,
            (false, false) if is_modified => {
                value.convert(Conversion::Modified { saturated: true, rounding: None }, to)
            }
            (false, false) => Self::low_bits(value, from, to),
            (true, false) if is_modified => {
                let rounding = rounding.filter(|_| self.random.percent(70));
                let without_nan = |value| limited(value, Builtin::Fmax, f64::NEG_INFINITY);
                let value = if self.plan.float_rules.non_finite { without_nan(value) } else { value };
                value.convert(Conversion::Modified { saturated: true, rounding }, to)
            }
            (true, false) => {
                let (low, high) = if to.element.is_signed() { (-100.5, 120.25) } else { (0.25, 250.5) };
                limited(limited(value, Builtin::Fmax, low), Builtin::Fmin, high).convert(Conversion::Plain, to)
            }
            (is_float, true) => {
                let how =
                    if is_modified { Conversion::Modified { saturated: false, rounding } } else { Conversion::Plain };
                let rules = self.plan.float_rules;
                let may_round = rules.rounding || is_modified;
                let may_be_large =
                    may_round && (to.element != Type::Half || rules.non_finite && self.random.percent(30));
                if is_float || may_be_large || from.element.size() == 1 {
                    return value.convert(how, to);
                }
                let byte = Vector { element: if from.element.is_signed() { Type::Char } else { Type::Uchar }, ..from };
                Self::low_bits(value, from, byte).convert(how, to)
            }
        }
    }

    /// From one integer type to another. A signed type that may not hold the value is reached by way of its bits.
    pub(super) fn low_bits(value: Expr, from: Vector, to: Vector) -> Expr {
        let unsigned = integer_like(to, false);
        if from == to {
            value
        } else if to == unsigned || to.element.size() > from.element.size() {
            value.convert(Conversion::Plain, to)
        } else {
            Self::low_bits(value, from, unsigned).convert(Conversion::Bits, to)
        }
    }

    pub(super) fn load_uint(&self, from: Lvalue) -> Expr {
        let is_plain = self.plan.is_plain(&from);
        let value = Expr::Load(from);
        let ty = self.plan.number_type(&value);
        if is_plain { Self::low_bits(value, ty, Type::Uint.into()) } else { self.digest(value) }
    }

    /// A `uint` that depends on every bit of a scalar, or of one component of a vector.
    pub(super) fn digest(&self, value: Expr) -> Expr {
        let ty = self.plan.number_type(&value);
        if ty.width > 1 {
            return self.digest(value.swizzle(vec![self.random.below(ty.width)]));
        }
        let unsigned = integer_like(ty, false);
        if ty.element.is_float() {
            let bits = self.digest(value.clone().convert(Conversion::Bits, unsigned));
            let may_be_nan = self.plan.float_rules.non_finite;
            return if may_be_nan { value.clone().with(Op::Unequal, value).select(7.into(), bits) } else { bits };
        }
        if ty.element.size() < 8 {
            return Self::low_bits(value, ty, Type::Uint.into());
        }
        let mixed = Self::low_bits(value, ty, unsigned).with(Op::Mul, Expr::splat(unsigned, MIXER));
        mixed.with(Op::Shr, Expr::constant(unsigned, 32)).convert(Conversion::Plain, Type::Uint)
    }
}
