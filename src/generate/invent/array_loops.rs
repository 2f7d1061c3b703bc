//! Invents loops over arrays, of the kinds that vectorisers act on.

use super::Inventor;
use super::scope::{Level, Mode, Scope, Sweep, Visible};
use crate::generate::feature::Feature;
use crate::generate::plan::*;
use crate::{Type, Vector};

impl Inventor {
    pub(super) fn array_loop(&mut self, scope: &Scope) -> Option<Block> {
        let length = self.random.any(scope.readable().filter(|found| matches!(found.ty, Ty::Array(..))))?.reach;
        let end = self.random.one_of(&[length, length, length - 1, length - 3, length / 2, length / 3]).clamp(2, 130);
        // It takes as long to compile as several other statements.
        self.budget = self.budget.saturating_sub(3);
        let counters = [Type::Int, Type::Int, Type::Int, Type::Uint, Type::Ulong, Type::Long, Type::Short, Type::Uchar];
        let ty = self
            .random
            .any(counters.into_iter().filter(|ty| self.palette.elements.contains(ty)))
            .unwrap_or(Type::Uint)
            .into();
        let counter = self.declare(Space::Private, Ty::Number(ty), Level::Item, Mode::Frozen);
        let mut inner = Scope { sweep: Some(Sweep { counter: counter.id, end }), ..scope.nested(Level::Item) };
        inner.variables.push(counter);

        let (mut before, mut body, mut after) = (Vec::new(), Vec::new(), Vec::new());
        for _ in 0..self.random.one_of(&[1, 1, 2]) {
            let step = match self.random.below(8) {
                0..3 => {
                    let (total, start, step) = self.reduction(scope, &inner);
                    before.push(Lvalue::of(total.id).set(start));
                    after.push(Self::show(scope, self.load_uint(Lvalue::of(total.id))));
                    // What follows in the loop may use it, as a running sum or an induction variable.
                    inner.variables.push(total);
                    vec![step]
                }
                3 if self.has(Feature::Pointers) => self.pointer_walk(&inner, &mut before)?,
                _ => self.element_assignment(&inner)?,
            };
            let condition = self.comparison(&inner, Level::Item, self.favourite().element.into(), 1);
            match self.random.below(10) {
                0..3 if self.has(Feature::Branches) => body.push(Stmt::If(condition, step, Vec::new())),
                3 if self.has(Feature::Branches) => body.extend(step.into_iter().chain([Stmt::If(
                    condition,
                    vec![Stmt::Jump(Jump::Break)],
                    Vec::new(),
                )])),
                _ => body.extend(step),
            }
        }
        before.push(self.counting(scope, counter.id, end as u32, body));
        Some([before, after].concat())
    }

    /// A loop whose counter is from 0 to below `end` in its body.
    fn counting(&self, scope: &Scope, counter: VariableId, end: u32, body: Block) -> Stmt {
        let (index, ty) = (Expr::of(counter), self.plan.number_type(&Expr::of(counter)));
        let constant = |value: u32| Expr::constant(ty, value);
        let unknown = |limit: u32| {
            let level = self.random.one_of(&[Level::Group, Level::Group, Level::Item]);
            self.unknown(scope, level).with(Op::Rem, limit)
        };
        let typed = |small: Expr| if ty.element == Type::Uint { small } else { small.convert(Conversion::Plain, ty) };
        let count = if self.random.percent(40) {
            constant(end)
        } else {
            typed(Expr::Number(end).with(Op::Sub, unknown(end.min(6))))
        };
        let step = constant(self.random.one_of(&[1, 1, 1, 1, 2, 3]));
        let (start, condition, next) = if ty.element.is_signed() && self.random.percent(25) {
            (count.with(Op::Sub, constant(1)), index.clone().with(Op::AtLeast, constant(0)), index.with(Op::Sub, step))
        } else {
            let start = if self.random.percent(80) { constant(0) } else { typed(unknown(3)) };
            (start, index.clone().with(Op::Less, count), index.with(Op::Add, step))
        };
        Stmt::For { counter, start, condition, next, body }
    }

    /// A new variable, its first value, and the statement that takes a round's value into it.
    fn reduction(&mut self, outer: &Scope, inner: &Scope) -> (Visible, Expr, Stmt) {
        let ty =
            self.neighbour(Vector { width: self.random.one_of(&[1, 1, self.favourite().width]), ..self.favourite() });
        let total = self.declare(Space::Private, Ty::Number(ty), Level::Item, Mode::Frozen);
        let old = Expr::of(total.id);
        let term = |height| self.number(inner, Level::Item, ty, height);
        let mut start = self.number(outer, Level::Item, ty, 0);
        let new = match self.random.below(10) {
            0 | 1 => {
                let term = term(0);
                term.clone().with(self.random.one_of(&[Op::Less, Op::Greater]), old.clone()).select(term, old)
            }
            2 if ty.width == 1 => self.comparison(inner, Level::Item, self.neighbour(ty), 1).select(term(0), old),
            3 if ty.element.is_float() => {
                Expr::Apply(self.random.one_of(&[Builtin::Fmin, Builtin::Fmax]), vec![old, term(0)])
            }
            3 => self.wrapping(old, self.random.one_of(&[Op::Xor, Op::Or, Op::And, Op::Mul]), term(1)),
            4 if !ty.element.is_float() => self.wrapping(old, Op::Add, self.literal(ty)),
            _ if ty.element.is_float() => {
                old.with(Op::Add, if self.random.percent(50) { term(0).with(Op::Mul, term(0)) } else { term(0) })
            }
            _ if ty.element.is_signed() && ty.element.size() > 1 => {
                // No loop has 256 rounds.
                let bits = ty.element.width() - 10;
                start = self.bounded(outer, Level::Item, ty, bits, 0);
                old.with(Op::Add, self.bounded(inner, Level::Item, ty, bits, 1))
            }
            _ => self.wrapping(old, Op::Add, term(1)),
        };
        (total, start, Lvalue::of(total.id).set(new))
    }
}
