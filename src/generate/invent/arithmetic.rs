//! Invents operations. Those on integers never overflow; those on floats are left for the evaluator to judge.

use super::Inventor;
use super::scope::{Level, Scope};
use crate::generate::feature::Feature;
use crate::generate::plan::*;
use crate::{Type, Vector, Version};

impl Inventor {
    pub(super) fn float_operation(&self, ty: Vector, operand: &dyn Fn() -> Expr) -> Expr {
        use Builtin::*;
        let rules = self.plan.float_rules;
        let is_correctly_rounded = ty.element == Type::Double && rules.rounding;
        match self.random.below(16) {
            0..3 => Expr::Apply(
                self.random.one_of(&[Negate, Negate, Fabs, Fabs, Floor, Ceil, Trunc, Rint, Round]),
                vec![operand()],
            ),
            3 | 4 => {
                Expr::Apply(self.random.one_of(&[Fmin, Fmin, Fmax, Fmax, Fdim, Copysign]), vec![operand(), operand()])
            }
            5 if self.random.percent(25) => {
                Expr::Apply(Fmod, vec![operand(), Expr::constant(ty, self.random.one_of(&[1.0, 2.5, -3.0]))])
            }
            5 => Expr::Apply(Fma, vec![operand(), operand(), operand()]),
            6 if is_correctly_rounded => Expr::Apply(Sqrt, vec![Expr::Apply(Fabs, vec![operand()])]),
            7 if is_correctly_rounded => {
                operand().with(Op::Div, if rules.non_finite { operand() } else { Expr::constant(ty, 3) })
            }
            // What algebra would cancel, though rounding, a NaN or the sign of zero forbids it.
            8 => {
                let (a, b, zero) = (operand(), operand(), Expr::constant(ty, self.random.one_of(&[0.0, -0.0])));
                match self.random.below(4) {
                    0 => a.with(Op::Add, b.clone()).with(Op::Sub, b),
                    1 => a.with(self.random.one_of(&[Op::Add, Op::Sub, Op::Mul]), zero),
                    2 => zero.with(Op::Sub, a),
                    _ => Expr::Apply(Negate, vec![a.with(Op::Sub, b)]),
                }
            }
            9 | 10 => operand().with(Op::Mul, operand()).with(self.random.one_of(&[Op::Add, Op::Sub]), operand()),
            _ => operand().with(self.random.one_of(&[Op::Add, Op::Add, Op::Sub, Op::Mul]), operand()),
        }
    }

    pub(super) fn integer_operation(&self, scope: &Scope, level: Level, ty: Vector, height: usize) -> Expr {
        let operand = || self.number(scope, level, ty, self.random.below(height));
        let (width, constant) = (ty.element.width(), |value: u32| Expr::constant(ty, value));
        match self.random.below(16) {
            0..5 if self.has(Feature::Builtins) => self.integer_builtin(ty, &operand),
            5 | 6 => {
                let count = match self.random.below(3) {
                    0 if is_promoted(ty) => operand().with(Op::And, constant(width - 1)),
                    0 => operand(),
                    _ => constant(self.random.number(1, width - 1)),
                };
                self.wrapping(operand(), self.random.one_of(&[Op::Shl, Op::Shr, Op::Shr]), count)
            }
            7 | 8 => {
                let divisor = match self.random.below(4) {
                    0 => operand().with(Op::And, constant(63)).with(Op::Add, constant(1)),
                    1 if ty.element.is_signed() => Expr::constant(ty, self.random.one_of(&[-2, -3, -7, -16])),
                    _ => constant(self.random.one_of(&[2, 3, 4, 5, 7, 10, 16, 60, 127])),
                };
                operand().with(self.random.one_of(&[Op::Div, Op::Rem]), divisor)
            }
            9 => Expr::Apply(Builtin::Complement, vec![operand()]),
            10..14 if ty.element.is_signed() => self.bounded(scope, level, ty, width - 2, height),
            _ => {
                let ops = [Op::Add, Op::Add, Op::Sub, Op::Mul, Op::Mul, Op::Xor, Op::And, Op::Or];
                self.wrapping(operand(), self.random.one_of(&ops), operand())
            }
        }
    }

    fn integer_builtin(&self, ty: Vector, operand: &dyn Fn() -> Expr) -> Expr {
        use Builtin::*;
        let counts_bits = if self.plan.version() >= Version(1, 2) { Popcount } else { Clz };
        let functions = [(Abs, 1), (Clz, 1), (counts_bits, 1), (AbsDiff, 2), (Rhadd, 2), (MadSat, 3), (Bitselect, 3)];
        match self.random.below(8) {
            0..4 => operand().with(self.random.one_of(&Op::BUILTINS), operand()),
            4 => {
                let low = if ty.element.is_signed() {
                    self.random.one_of(&[-128, -1, 0])
                } else {
                    self.random.one_of(&[0, 3])
                };
                let high = self.random.one_of(&[7, 127, if ty.element == Type::Char { 100 } else { 255 }]);
                Expr::Apply(Clamp, vec![operand(), Expr::constant(ty, low), Expr::constant(ty, high)])
            }
            _ => {
                let (builtin, count) = self.random.one_of(&functions);
                self.converted(Expr::Apply(builtin, (0..count).map(|_| operand()).collect()), ty)
            }
        }
    }

    /// Goes through an unsigned type if the operation could overflow.
    pub(super) fn wrapping(&self, a: Expr, op: Op, b: Expr) -> Expr {
        let ty = self.plan.number_type(&a);
        let may_overflow = ty.element.is_signed() && matches!(op, Op::Add | Op::Sub | Op::Mul | Op::Shl);
        // The product of two `ushort`s is an `int`.
        let is_promoted_product = op == Op::Mul && is_promoted(ty) && ty.element.size() == 2;
        if !may_overflow && !is_promoted_product {
            return a.with(op, b);
        }
        let unsigned = if is_promoted_product { Type::Uint.into() } else { integer_like(ty, false) };
        Self::low_bits(Self::low_bits(a, ty, unsigned).with(op, Self::low_bits(b, ty, unsigned)), unsigned, ty)
    }

    /// Signed arithmetic as programs write it, on operands so small that its magnitude is at most `2^bits`.
    pub(super) fn bounded(&self, scope: &Scope, level: Level, ty: Vector, bits: u32, height: usize) -> Expr {
        if height > 0 && bits >= 4 {
            let operand = |bits| self.bounded(scope, level, ty, bits, self.random.below(height));
            return match self.random.below(6) {
                0 => Expr::Apply(Builtin::Negate, vec![operand(bits)]),
                1 | 2 => operand(bits / 2).with(Op::Mul, operand(bits / 2)),
                _ => operand(bits - 1).with(self.random.one_of(&[Op::Add, Op::Add, Op::Sub]), operand(bits - 1)),
            };
        }
        let narrow = Vector { element: self.neighbour(ty).element, ..ty };
        if !narrow.element.is_float() && narrow.element.width() <= bits {
            return self.number_leaf(scope, level, narrow).convert(Conversion::Plain, ty);
        }
        let (leaf, most) = (self.number_leaf(scope, level, ty), (1_u64 << bits) - 1);
        match self.random.below(5) {
            0 => Expr::splat(ty, self.random.wide_bits() % most.min(20)),
            1 => leaf.with(Op::And, Expr::splat(ty, most)),
            2 => leaf.with(Op::Rem, Expr::splat(ty, most.min(1000))),
            _ => leaf.with(Op::Shr, Expr::constant(ty, ty.element.width() - 1 - bits)),
        }
    }
}
