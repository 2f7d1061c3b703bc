//! Invents expressions of any scalar or vector type, and the statements that store them.

use super::Inventor;
use super::palette::WIDTHS;
use super::scope::{Level, Scope, Visible};
use crate::generate::feature::Feature;
use crate::generate::inputs::sample;
use crate::generate::plan::*;
use crate::{Type, Vector};

impl Inventor {
    pub(super) fn favourite(&self) -> Vector {
        self.random.any(self.palette.favourites.iter().copied()).unwrap_or(Type::Uint.into())
    }

    /// A type of the same width to convert from or to compare in.
    pub(super) fn neighbour(&self, ty: Vector) -> Vector {
        let any = self.random.any(self.palette.elements.iter().copied()).filter(|_| self.random.percent(40));
        Vector { element: any.unwrap_or_else(|| self.favourite().element), ..ty }
    }

    /// A value on which the groups of `level` agree.
    pub(super) fn number(&self, scope: &Scope, level: Level, ty: Vector, height: usize) -> Expr {
        if height == 0 {
            return self.number_leaf(scope, level, ty);
        }
        let below = |ty| self.number(scope, level, ty, self.random.below(height));
        match self.random.below(16) {
            0 => self.condition(scope, level).select(below(ty), below(ty)),
            1 | 2 => self.choice(scope, level, ty, height),
            3 | 4 => self.converted(self.number(scope, level, self.neighbour(ty), height - 1), ty),
            5..8 if ty.width > 1 => self.rearranged(ty, &below),
            5 if self.has(Feature::Vectors) => {
                self.converted(below(Vector { width: self.favourite().width, ..ty }), ty)
            }
            _ if ty.element.is_float() => self.float_operation(ty, &|| below(ty)),
            _ => self.integer_operation(scope, level, ty, height),
        }
    }

    pub(super) fn literal(&self, ty: Vector) -> Expr {
        let bits = || sample(ty.element, self.plan.float_rules, self.random.wide_bits());
        if (2..=4).contains(&ty.width) && self.random.percent(50) {
            return Expr::Compose(ty, (0..ty.width).map(|_| Expr::splat(ty.element.into(), bits())).collect());
        }
        Expr::splat(ty, bits())
    }

    pub(super) fn number_leaf(&self, scope: &Scope, level: Level, ty: Vector) -> Expr {
        if self.random.percent(15) {
            return self.literal(ty);
        }
        let candidates = || scope.readable().filter(|found| found.level <= level && found.ty != UINT);
        let swept = candidates().filter(|found| scope.sweep.is_some() && found.ty.is_indexed());
        let alike = candidates().filter(|found| self.plan.holds(found.ty, Ty::Number(ty)));
        let variable = (self.random.any(swept).filter(|_| self.random.percent(75)))
            .or_else(|| self.random.any(alike).filter(|_| self.random.percent(85)))
            .or_else(|| self.random.any(candidates()).filter(|_| self.random.percent(70)));
        let Some(variable) = variable else { return self.converted(self.leaf(scope, level), ty) };
        let wanted = Some(Ty::Number(ty)).filter(|&wanted| self.plan.holds(variable.ty, wanted));
        let from = self.run(scope, variable, ty.width).unwrap_or_else(|| self.source(scope, variable, wanted));
        self.converted(Expr::Load(from), ty)
    }

    pub(super) fn comparison(&self, scope: &Scope, level: Level, ty: Vector, height: usize) -> Expr {
        let operand = || self.number(scope, level, ty, self.random.below(height));
        operand().with(self.order(), operand())
    }

    fn order(&self) -> Op {
        self.random.one_of(&[
            Op::Less,
            Op::Less,
            Op::Greater,
            Op::Greater,
            Op::AtMost,
            Op::AtLeast,
            Op::Equal,
            Op::Unequal,
        ])
    }

    /// A choice by a comparison, often of the choices themselves, which a compiler may take for a minimum.
    fn choice(&self, scope: &Scope, level: Level, ty: Vector, height: usize) -> Expr {
        let operand = || self.number(scope, level, ty, self.random.below(height));
        let (a, b) = (operand(), operand());
        let condition = if height == 1 && self.random.percent(50) {
            a.clone().with(self.order(), b.clone())
        } else {
            self.comparison(scope, level, ty, 1)
        };
        match self.random.below(6) {
            0 if self.has(Feature::Builtins) && ty.width > 1 => Expr::Apply(Builtin::Select, vec![b, a, condition]),
            1 if self.has(Feature::Builtins) && ty.width > 1 => {
                let vote = Expr::Apply(self.random.one_of(&[Builtin::Any, Builtin::All]), vec![condition]);
                vote.convert(Conversion::Plain, Type::Uint).select(a, b)
            }
            2 => self.converted(condition, ty),
            _ => condition.select(a, b),
        }
    }

    fn rearranged(&self, ty: Vector, below: &dyn Fn(Vector) -> Expr) -> Expr {
        match self.random.below(5) {
            0 if self.has(Feature::Builtins) && ty.width != 3 => {
                Expr::Apply(Builtin::Shuffle, vec![below(ty), below(integer_like(ty, false))])
            }
            0..3 => {
                let from = if self.random.percent(70) { ty.width } else { self.random.one_of(&WIDTHS) };
                below(Vector { width: from, ..ty }).swizzle(self.components(from, ty.width))
            }
            _ => {
                let widths: &[&[usize]] = match ty.width {
                    2 => &[&[1, 1]],
                    3 => &[&[2, 1], &[1, 2]],
                    4 => &[&[2, 2], &[1, 3], &[3, 1], &[1, 2, 1]],
                    8 => &[&[4, 4], &[3, 4, 1]],
                    _ => &[&[8, 8], &[4, 8, 4]],
                };
                let parts = self.random.one_of(widths).iter().map(|&width| below(Vector { width, ..ty }));
                Expr::Compose(ty, parts.collect())
            }
        }
    }

    pub(super) fn components(&self, from: usize, count: usize) -> Vec<usize> {
        let (first, step) = match self.random.below(4) {
            0 => return (0..count).map(|_| self.random.below(from)).collect(),
            1 => (from - 1, from - 1),
            2 => (self.random.below(2), 2),
            _ => (self.random.one_of(&[0, 1, from / 2]), 1),
        };
        (0..count).map(|lane| (first + lane * step) % from).collect()
    }

    pub(super) fn number_assignment(&mut self, scope: &Scope) -> Option<Block> {
        let is_other_number = |found: &Visible| found.ty != UINT && found.ty.numbers().is_some();
        let variable = self.random.any(scope.writable().filter(is_other_number))?;
        Some(vec![self.update(scope, variable.level, self.descend(scope, Lvalue::of(variable.id), None))])
    }

    /// Stores to a number or to some of its components, and mostly keeps the old value alive.
    pub(super) fn update(&self, scope: &Scope, level: Level, to: Lvalue) -> Stmt {
        let (mut old, mut to) = (Expr::Load(to.clone()), to);
        let width = self.plan.number_type(&old).width;
        if width > 1 && to.part == Part::Whole && self.random.percent(35) {
            let count = self.random.one_of(&[1, 1, width / 2, width.min(3)]);
            let (first, step) = (self.random.below(width), self.random.one_of(&[1, width - 1]));
            let chosen: Vec<usize> = (0..count).map(|lane| (first + lane * step) % width).collect();
            (old, to.part) = (old.swizzle(chosen.clone()), Part::Components(chosen));
        }
        let ty = self.plan.number_type(&old);
        let value = self.number(scope, level, ty, self.random.one_of(&[1, 1, 2]));
        to.set(match self.random.below(4) {
            0 => value,
            _ if ty.element.is_float() => old.with(self.random.one_of(&[Op::Add, Op::Add, Op::Sub, Op::Mul]), value),
            _ => self.wrapping(old, self.random.one_of(&[Op::Add, Op::Xor, Op::Xor, Op::Sub]), value),
        })
    }
}
