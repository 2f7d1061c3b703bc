//! Invents arrays, and loops over them of the kinds that vectorisers act on.

use super::Inventor;
use super::scope::{Level, Mode, Scope, Sweep, Visible};
use crate::generate::feature::Feature;
use crate::generate::plan::*;
use crate::{Type, Vector};

/// The scalars in one array of all work-items together, which bounds the host's work.
const MOST_SCALARS: usize = 2048;
/// The same in local and in constant memory, as bytes.
const MOST_SCARCE_BYTES: usize = 4096;
pub const SHORTEST_ARRAY: usize = 4;

impl Inventor {
    fn array(&mut self, space: Space, longest: usize, mode: Mode) -> Visible {
        let ty = if self.random.percent(70) { self.favourite().element.into() } else { self.favourite() };
        let is_scarce = matches!(space, Space::Local | Space::Constant);
        let room = if is_scarce { MOST_SCARCE_BYTES / ty.size() } else { MOST_SCALARS / ty.width };
        let room = (room / self.plan.launch.range().items()).clamp(SHORTEST_ARRAY, longest);
        let length = self.random.one_of(&[8, 16, 17, 32, 33, 40, 64, 67, 100, 128, 256, LONGEST_ARRAY]).min(room);
        self.declare(space, Ty::Array(ty, length), Level::Item, mode)
    }

    pub(super) fn input_arrays(&mut self) -> Vec<Visible> {
        let spaces = [Space::Input, self.random.one_of(&[Space::Input, Space::Constant])];
        spaces.map(|space| self.array(space, 128, Mode::Published)).into()
    }

    /// Gives a function an array or two, and fills them.
    pub(super) fn own_arrays(&mut self, scope: &mut Scope) -> Block {
        let mut block = Vec::new();
        for _ in 0..self.random.one_of(&[1, 1, 2]) {
            let space =
                self.random.one_of(&[Space::Private, Space::Private, Space::Global, Space::Global, Space::Local]);
            // Other functions may be called in loops.
            let array = self.array(space, if self.has(Feature::Calls) { 40 } else { LONGEST_ARRAY }, Mode::Own);
            if let (Ty::Array(ty, _), false) = (array.ty, space == Space::Global) {
                block.push(self.for_each(scope, array, |this, inner, element| {
                    let varying = this.converted(element.index.as_deref().cloned().unwrap_or(1.into()), ty);
                    let value = this.number(inner, Level::Item, ty, 0);
                    element.set(value.with(if ty.element.is_float() { Op::Add } else { Op::Xor }, varying))
                }));
            }
            scope.variables.push(array);
        }
        block
    }

    pub(super) fn show_array(&mut self, scope: &Scope, array: Visible) -> Stmt {
        self.for_each(scope, array, |this, inner, element| Self::show(inner, this.load_uint(element)))
    }

    fn for_each(&mut self, scope: &Scope, array: Visible, body: impl Fn(&Self, &Scope, Lvalue) -> Stmt) -> Stmt {
        let (counter, end) = (self.declare(Space::Private, UINT, Level::Item, Mode::Frozen).id, array.ty.length());
        let inner = Scope { sweep: Some(Sweep { counter, end }), ..scope.nested(Level::Item) };
        let body = vec![body(self, &inner, Lvalue::of(array.id).at(Expr::of(counter)))];
        let (condition, next) = (Expr::of(counter).with(Op::Less, end as u32), Expr::of(counter).with(Op::Add, 1));
        Stmt::For { counter, start: 0.into(), condition, next, body }
    }

    /// An index below `length`. In a loop over arrays it mostly follows the counter.
    pub(super) fn array_index(&self, scope: &Scope, length: usize) -> Expr {
        let Some(Sweep { counter, end }) = scope.sweep else {
            return match self.index(scope, Level::Item) {
                _ if length == 1 => 0.into(),
                Expr::Number(_) => (self.random.below(length) as u32).into(),
                index => index.with(Op::Mul, self.random.one_of(&[3, 7, 37])).with(Op::Rem, length as u32),
            };
        };
        let mut index = Expr::of(counter);
        if is_promoted(self.plan.number_type(&index)) {
            index = index.convert(Conversion::Plain, Type::Int);
        }
        let ty = self.plan.number_type(&index);
        let constant = |value: usize| Expr::constant(ty, value as u32);
        let stride = self.random.one_of(&[1, 1, 1, 2, 2, 3, 4]);
        if end > length || self.random.percent(5) {
            return index.with(Op::Rem, constant(length));
        }
        if self.random.percent(12) {
            return constant(length - 1).with(Op::Sub, index);
        }
        let stride = if stride * end <= length { stride } else { 1 };
        let offset = self.random.one_of(&[0, 0, 1, 1, 2, 3]).min(length - 1 - stride * (end - 1));
        let index = if stride > 1 { index.with(Op::Mul, constant(stride)) } else { index };
        if offset > 0 { index.with(Op::Add, constant(offset)) } else { index }
    }

    /// Now and then, this many neighbours in an array of scalars.
    pub(super) fn run(&self, scope: &Scope, array: Visible, width: usize) -> Option<Lvalue> {
        let fits = array.ty.is_indexed() && array.ty.numbers()?.width == 1 && (2..=array.reach).contains(&width);
        (fits && self.random.percent(70)).then(|| Lvalue {
            part: Part::Run(width),
            ..Lvalue::of(array.id).at(self.array_index(scope, array.reach - width + 1))
        })
    }

    pub(super) fn element_assignment(&mut self, scope: &Scope) -> Option<Block> {
        let array = self.random.any(scope.writable().filter(|found| found.ty.is_indexed()))?;
        let run = self.run(scope, array, self.favourite().width);
        let to = run.unwrap_or_else(|| self.descend(scope, Lvalue::of(array.id), None));
        Some(vec![self.update(scope, Level::Item, to)])
    }

    pub(super) fn array_loop(&mut self, scope: &Scope) -> Option<Block> {
        let length = self.random.any(scope.readable().filter(|found| matches!(found.ty, Ty::Array(..))))?.reach;
        let end = self.random.one_of(&[length, length, length - 1, length - 3, length / 2, length / 3]).clamp(2, 130);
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
