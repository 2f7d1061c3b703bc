//! Invents pointers. They point only to what the work-item itself may use, and may alias.

use super::Inventor;
use super::arrays::SHORTEST_ARRAY;
use super::scope::{Level, Mode, Scope, Visible};
use crate::generate::feature::Feature;
use crate::generate::plan::*;

/// The address space that a variable's own value, or what it points to, is in.
fn space_of(variable: Visible) -> Option<Space> {
    if let Ty::Pointer(pointer) = variable.ty { pointer.space } else { Some(variable.space) }
}

fn is_read_only(space: Option<Space>) -> bool {
    space >= Some(Space::Input)
}

impl Inventor {
    fn pointer(&mut self, pointer: Pointer, reach: usize) -> Visible {
        let mode = if is_read_only(pointer.space) { Mode::Frozen } else { Mode::Own };
        Visible { reach, ..self.declare(Space::Private, Ty::Pointer(pointer), Level::Item, mode) }
    }

    /// A store through a pointer must not end an agreement, so only values that differ between work-items are here.
    fn pointees(scope: &Scope) -> impl Iterator<Item = Visible> {
        scope.readable().filter(|found| {
            let is_usable = found.mode == Mode::Own || is_read_only(space_of(*found));
            is_usable
                && found.level == Level::Item
                && found.ty.numbers().is_some()
                && !matches!(found.space, Space::Pointer | Space::Argument)
        })
    }

    fn pointer_type(&self, space: Option<Space>, to: crate::Vector) -> Pointer {
        Pointer { space: space.filter(|_| is_read_only(space) || !self.sometimes(Feature::GenericPointers, 60)), to }
    }

    /// Two pointers of one type, which a caller may well give the same address.
    pub(super) fn pointer_parameters(&mut self) -> Vec<Visible> {
        let space = self.random.one_of(&[Space::Private, Space::Private, Space::Global]);
        let to = if space == Space::Private && self.random.percent(50) {
            self.favourite()
        } else {
            crate::Type::Uint.into()
        };
        let pointer = self.pointer_type(Some(space), to);
        (0..self.random.number(1, 2)).map(|_| self.pointer(pointer, 1)).collect()
    }

    /// Gives a function some pointers, and sets them.
    pub(super) fn own_pointers(&mut self, scope: &mut Scope) -> Block {
        let mut block = Vec::new();
        for _ in 0..self.random.number(1, 3) {
            let Some(model) = self.random.any(Self::pointees(scope)) else { break };
            let Some(to) = model.ty.numbers() else { break };
            let (pointer, reach) = (self.pointer_type(space_of(model), to), model.reach.min(SHORTEST_ARRAY));
            let Some(address) = self.address(scope, pointer, reach) else { break };
            let variable = self.pointer(pointer, reach);
            block.push(Lvalue::of(variable.id).set(address));
            scope.variables.push(variable);
        }
        block
    }

    /// An address from which `reach` elements on are in bounds.
    pub(super) fn address(&self, scope: &Scope, pointer: Pointer, reach: usize) -> Option<Expr> {
        let fits = |found: &Visible| {
            let is_in_space =
                space_of(*found) == pointer.space || pointer.space.is_none() && !is_read_only(space_of(*found));
            is_in_space && found.ty.numbers() == Some(pointer.to) && found.reach >= reach
        };
        let one = || {
            let target = self.random.any(Self::pointees(scope).filter(fits))?;
            let index = target.ty.is_indexed().then(|| Box::new(self.array_index(scope, target.reach - reach + 1)));
            Some(Expr::Address(pointer, Lvalue { index, ..Lvalue::of(target.id) }))
        };
        if self.random.percent(55) { Some(self.condition(scope, Level::Item).select(one()?, one()?)) } else { one() }
    }

    /// Stores through a pointer, or moves one.
    pub(super) fn pointer_assignment(&mut self, scope: &Scope) -> Option<Block> {
        let variable = self.random.any(scope.readable().filter(|found| matches!(found.ty, Ty::Pointer(_))))?;
        let Ty::Pointer(pointer) = variable.ty else { return None };
        let to = Lvalue::of(variable.id);
        Some(vec![if variable.mode == Mode::Own && self.random.percent(60) {
            self.update(scope, Level::Item, self.descend(scope, to, None))
        } else {
            to.set(self.address(scope, pointer, variable.reach)?)
        }])
    }

    /// A round of a loop in which a new pointer steps through an array.
    pub(super) fn pointer_walk(&mut self, inner: &Scope, before: &mut Block) -> Option<Block> {
        let end = inner.sweep?.end;
        let array = self
            .random
            .any(Self::pointees(inner).filter(|found| matches!(found.ty, Ty::Array(..)) && found.reach >= end))?;
        let pointer = self.pointer_type(Some(array.space), array.ty.numbers()?);
        let walker = self.pointer(pointer, 1);
        let address =
            |id, index: u32| Lvalue::of(walker.id).set(Expr::Address(pointer, Lvalue::of(id).at(index.into())));
        before.push(address(array.id, 0));
        let here = Lvalue::of(walker.id).at(0.into());
        let step = if walker.mode == Mode::Own {
            self.update(inner, Level::Item, here)
        } else {
            Self::show(inner, self.load_uint(here))
        };
        Some(vec![step, address(walker.id, self.random.number(1, (array.reach / end).min(3) as u32))])
    }
}
