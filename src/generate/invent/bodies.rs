//! Invents functions: their variables, and how those are checked at the end.

use super::Inventor;
use super::scope::{Level, Mode, Scope, Visible};
use crate::Type;
use crate::Vector;
use crate::generate::feature::Feature;
use crate::generate::layout::LARGEST_ARGUMENT;
use crate::generate::plan::*;

impl Inventor {
    /// What every function sees.
    pub(super) fn inputs(&mut self) -> Vec<Visible> {
        let mut inputs = vec![
            self.declare(Space::Input, UINT, Level::Item, Mode::Published),
            self.declare(Space::Argument, UINT, Level::Group, Mode::Frozen),
            self.declare(Space::Argument, UINT, Level::Group, Mode::Frozen),
        ];
        if let Some(last) = self.plan.structs.len().checked_sub(1) {
            let space = self.random.one_of(&[Space::Input, Space::Input, Space::Constant]);
            inputs.push(self.declare(space, Ty::Struct(last), Level::Item, Mode::Published));
        }
        if self.has(Feature::Atomics) {
            let op = self.atomic_op();
            inputs.push(self.declare(Space::Global, UINT, Level::Item, Mode::Atomic(op)));
        }
        if self.has(Feature::Integers) {
            for ty in self.palette.favourites.clone() {
                let space = self.random.one_of(&[Space::Input, Space::Input, Space::Input, Space::Constant]);
                inputs.push(self.declare(space, Ty::Number(ty), Level::Item, Mode::Published));
                if ty.element != Type::Half && self.random.percent(30) {
                    inputs.push(self.declare(Space::Argument, Ty::Number(ty), Level::Group, Mode::Frozen));
                }
            }
        }
        if self.has(Feature::Arrays) {
            inputs.extend(self.input_arrays());
        }
        inputs
    }

    pub(super) fn helper(&mut self, mut variables: Vec<Visible>) {
        let mut parameters = Vec::new();
        if self.has(Feature::Pointers) {
            parameters.extend(self.pointer_parameters());
        }
        for _ in 0..self.random.number(1, 3) {
            // Such a pointer comes alone, so that nothing aliases it.
            let space = if parameters.is_empty() && self.random.percent(35) { Space::Pointer } else { Space::Private };
            parameters.push(self.declare_own(space, self.any_type()));
        }
        variables.extend(&parameters);
        let level = self.random.one_of(&[Level::Group, Level::Group, Level::Item]);
        self.budget = self.random.number(1, 4) as usize;
        let (body, scope) = self.body(variables, level, 1);
        let result = self
            .random
            .any(scope.writable().filter(|variable| variable.space == Space::Private && !variable.ty.is_indexed()));
        let parameters = parameters.iter().map(|parameter| parameter.id).collect();
        self.plan.functions.push(Function { parameters, result: result.map(|result| result.id), body });
        self.callers.push(level);
    }

    pub(super) fn kernel(&mut self, mut variables: Vec<Visible>) {
        let rounded = (0..self.plan.structs.len()).filter(|&index| self.plan.structs[index].rounded).map(Ty::Struct);
        if let Some(ty) = self.random.any(rounded.filter(|&ty| self.plan.layout(ty).size <= LARGEST_ARGUMENT)) {
            variables.push(self.declare_own(Space::Argument, ty));
        }
        self.budget = self.random.one_of(&[3, 4, 5, 6, 7, 8, 9, 10, 12, 16]);
        if self.has(Feature::Integers) {
            // Their statements are longer.
            self.budget = self.budget.min(8);
        }
        let (body, _) = self.body(variables, Level::Group, self.random.number(1, 3));
        self.plan.functions.push(Function { body, ..Function::default() });
    }

    /// Gives a function its variables, sets each, computes, and has them checked.
    fn body(&mut self, variables: Vec<Visible>, level: Level, scalars: u32) -> (Block, Scope) {
        let out = self.declare_own(Space::Global, UINT).id;
        let mut scope = Scope { level, depth: 0, variables, out, jumps: Vec::new(), sweep: None };
        if self.has(Feature::Returns) {
            scope = scope.allowing(Jump::Return);
        }
        let mut own: Vec<Visible> = (0..scalars).map(|_| self.declare_own(Space::Private, UINT)).collect();
        if level == Level::Group && self.random.percent(50) {
            own.push(self.declare(Space::Private, UINT, self.shared_level(), Mode::Own));
        }
        for _ in 0..self.random.number(1, scalars.min(2)) {
            own.extend(self.any_struct().map(|ty| self.declare_own(Space::Private, ty)));
        }
        if level == Level::Group && (self.has(Feature::Barriers) || self.has(Feature::SubGroups)) {
            own.push(self.declare_own(Space::Local, self.any_type()));
        }
        if self.random.percent(40) {
            scope.variables.push(self.declare_own(Space::Global, self.any_type()));
        }
        if self.has(Feature::Integers) {
            for _ in 0..self.random.number(1, scalars.min(2)) {
                own.push(self.declare_own(Space::Private, Ty::Number(self.favourite())));
            }
        }
        let mut body = Vec::new();
        for variable in own {
            body.push(Stmt::Assign(Lvalue::of(variable.id), self.operand(&scope, variable.ty, variable.level)));
            scope.variables.push(variable);
        }
        if self.has(Feature::Arrays) {
            body.extend(self.own_arrays(&mut scope));
        }
        if self.has(Feature::Pointers) {
            body.extend(self.own_pointers(&mut scope));
        }
        while self.budget > 0 {
            body.extend(self.statement(&scope));
        }
        body.extend(self.ending(&scope));
        (body, scope)
    }

    /// The last statements of a function. No barrier follows, so single work-items may return.
    pub(super) fn ending(&mut self, scope: &Scope) -> Block {
        let mut block = Vec::new();
        if self.has(Feature::Returns) && self.random.percent(30) {
            self.budget += 2;
            block = self.block(&scope.nested(Level::Item).allowing(Jump::Return));
        }
        let mut sum = Expr::of(scope.out);
        for variable in scope.readable().filter(|variable| variable.mode == Mode::Own) {
            if variable.ty != UINT && variable.ty.numbers().is_some() {
                block.extend(self.show_whole(scope, variable));
                continue;
            }
            for _ in 0..self.plan.leaf_count(variable.ty).min(3) {
                let lvalue = self.descend(scope, Lvalue::of(variable.id), None);
                sum = sum.with(Op::Mul, 3).with(Op::Add, self.load_uint(lvalue));
            }
        }
        block.push(Lvalue::of(scope.out).set(sum));
        block
    }

    /// Lets the host see every component of a number or an array.
    fn show_whole(&mut self, scope: &Scope, variable: Visible) -> Option<Stmt> {
        match variable.ty {
            // The host compares those buffers itself that have no padding.
            Ty::Number(ty) | Ty::Array(ty, _) if variable.space == Space::Global && ty.width != 3 => None,
            Ty::Number(ty) => {
                let shown = Ty::Number(Vector { width: ty.stride(), ..ty });
                let known = self.mirrors.get(&variable.id).copied();
                let mirror = known.unwrap_or_else(|| self.declare_own(Space::Global, shown).id);
                self.mirrors.insert(variable.id, mirror);
                let value = Expr::of(variable.id);
                Some(Lvalue::of(mirror).set(if ty.width == 3 { value.swizzle(vec![0, 1, 2, 0]) } else { value }))
            }
            Ty::Array(..) => Some(self.show_array(scope, variable)),
            Ty::Struct(_) | Ty::Pointer(_) => None,
        }
    }
}
