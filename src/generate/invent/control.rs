//! Invents branches, loops, switches, jumps and calls.

use super::Inventor;
use super::scope::{Level, Mode, Scope};
use crate::generate::feature::Feature;
use crate::generate::plan::*;

impl Inventor {
    /// The work-group, or sometimes its sub-groups each on their own.
    pub(super) fn shared_level(&self) -> Level {
        let apart = self.has(Feature::SubGroups) && self.has(Feature::DivergentSubGroups) && self.random.percent(50);
        if apart { Level::SubGroup } else { Level::Group }
    }

    /// Who is to agree on the next decision.
    fn decision_level(&self, scope: &Scope) -> Level {
        if self.random.percent(if scope.level == Level::Item { 70 } else { 35 }) {
            Level::Item
        } else {
            self.shared_level()
        }
    }

    pub(super) fn branch(&mut self, scope: &Scope) -> Option<Block> {
        let (condition, taken, other) = if self.random.percent(20) {
            let (live, dead) = (scope.nested(scope.level), scope.dead());
            if self.random.percent(70) { (self.foregone(true), live, dead) } else { (self.foregone(false), dead, live) }
        } else {
            let level = self.decision_level(scope);
            (self.condition(scope, level), scope.nested(level), scope.nested(level))
        };
        let mut then = self.block(&taken);
        if self.random.percent(15) {
            then.extend(self.jump(&taken));
        }
        let otherwise = if self.random.percent(40) { self.block(&other) } else { Vec::new() };
        Some(vec![Stmt::If(condition, then, otherwise)])
    }

    pub(super) fn conditional_jump(&mut self, scope: &Scope) -> Option<Block> {
        let level = self.decision_level(scope);
        let inner = scope.nested(level);
        let (condition, jump) = if inner.allowed_jumps().next().is_some() && self.random.percent(65) {
            (self.condition(scope, level), self.jump(&inner))
        } else {
            (self.foregone(false), self.jump(&scope.dead()))
        };
        (!jump.is_empty()).then(|| vec![Stmt::If(condition, jump, Vec::new())])
    }

    /// Nothing, where no jump is allowed.
    fn jump(&mut self, scope: &Scope) -> Block {
        let Some(jump) = self.random.any(scope.allowed_jumps()) else { return Vec::new() };
        let mut block = if jump == Jump::Return && self.random.percent(50) { self.ending(scope) } else { Vec::new() };
        block.push(Stmt::Jump(jump));
        block
    }

    pub(super) fn repetition(&mut self, scope: &Scope) -> Option<Block> {
        let level = self.decision_level(scope);
        let count = match self.random.below(4) {
            0 => self.random.number(1, 4).into(),
            1 => self.unknown(scope, level).with(Op::And, 3),
            _ => self.unknown(scope, level).with(Op::Rem, 3).with(Op::Add, 1),
        };
        let mut inner = scope.nested(level).allowing(Jump::Break).allowing(Jump::Continue);
        let counter = self.declare(Space::Private, UINT, inner.level, Mode::Frozen);
        inner.variables.push(counter);
        let form = self.random.one_of(&[LoopForm::For, LoopForm::For, LoopForm::While, LoopForm::Do]);
        Some(vec![Stmt::Loop { form, counter: counter.id, count, body: self.block(&inner) }])
    }

    /// A block that some leave early by `goto`.
    pub(super) fn labelled_block(&mut self, scope: &Scope) -> Option<Block> {
        let (label, level) = (self.labels, self.decision_level(scope));
        self.labels += 1;
        let inner = scope.nested(level).allowing(Jump::Goto(label));
        let mut body = self.statement(&inner);
        body.push(Stmt::If(self.condition(scope, level), vec![Stmt::Jump(Jump::Goto(label))], Vec::new()));
        body.extend(self.block(&inner));
        Some(vec![Stmt::Labelled(label, body)])
    }

    pub(super) fn jump_back(&mut self, scope: &Scope) -> Option<Block> {
        let level = self.decision_level(scope);
        let count = self.unknown(scope, level).with(Op::And, 3);
        let mut inner = scope.nested(level);
        inner.jumps.retain(|(jump, _)| !matches!(jump, Jump::Break | Jump::Continue));
        let counter = self.declare(Space::Private, UINT, inner.level, Mode::Frozen);
        inner.variables.push(counter);
        Some(vec![Stmt::Loop { form: LoopForm::Goto, counter: counter.id, count, body: self.block(&inner) }])
    }

    pub(super) fn switch(&mut self, scope: &Scope) -> Option<Block> {
        let (level, count) = (self.decision_level(scope), self.random.number(2, 4));
        let selector = self.unknown(scope, level).with(Op::Rem, count + self.random.number(0, 1));
        let inner = scope.nested(level).allowing(Jump::Break);
        let first = self.random.number(0, count);
        let default = self.random.number(0, count);
        let arm = |position| {
            let mut body = self.statement(&inner);
            body.extend(self.random.percent(70).then_some(Stmt::Jump(Jump::Break)));
            Arm { label: (position != default).then_some((first + position) % count), body }
        };
        Some(vec![Stmt::Switch(selector, (0..count).map(arm).collect())])
    }

    pub(super) fn call(&mut self, scope: &Scope) -> Option<Block> {
        let function = self.random.any((0..self.callers.len()).filter(|&index| scope.level <= self.callers[index]))?;
        let called = &self.plan.functions[function];
        let argument = |&parameter: &VariableId| {
            let Variable { space, ty } = self.plan.variables[parameter];
            if let Ty::Pointer(pointer) = ty {
                return self.address(scope, pointer, 1).map(Operand::Value);
            }
            if space != Space::Pointer {
                return Some(self.operand(scope, ty, Level::Item));
            }
            let fitting = scope.writable().filter(|found| found.space <= Space::Pointer && found.ty == ty);
            let variable = self.random.any(fitting.filter(|found| found.level == Level::Item))?;
            Some(Operand::Whole(Lvalue::of(variable.id)))
        };
        let arguments = called.parameters.iter().map(argument).collect::<Option<_>>()?;
        // A call may change the variables in an index, and C does not say which comes first.
        let to = called.result.and_then(|result| self.target(scope, self.plan.variables[result].ty, Level::Item));
        let to = to.filter(|to| to.path.iter().all(|step| matches!(step.index, None | Some(Expr::Number(_)))));
        let to = to.filter(|to| to.index.is_none());
        Some(vec![Stmt::Call { function, arguments, to }])
    }
}
