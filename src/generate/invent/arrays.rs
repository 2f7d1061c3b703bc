//! Invents arrays, and the indices into them.

use super::Inventor;
use super::scope::{Level, Mode, Scope, Sweep, Visible};
use crate::Type;
use crate::generate::feature::Feature;
use crate::generate::plan::*;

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
        if length == 1 {
            return 0.into();
        }
        let Some(Sweep { counter, end }) = scope.sweep else {
            return match self.index(scope, Level::Item) {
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
}
