//! Invents `uint` expressions, lvalues and the statements that only move values.

use super::Inventor;
use super::scope::{Level, Mode, Scope, Visible};
use crate::generate::feature::Feature;
use crate::generate::inputs::{ARGUMENT_LIMIT, INPUT_LIMIT};
use crate::generate::plan::*;

impl Inventor {
    /// A value on which the groups of `level` agree.
    pub(super) fn value(&self, scope: &Scope, level: Level) -> Expr {
        self.tree(scope, level, self.random.one_of(&[0, 1, 1, 1, 2]))
    }

    fn tree(&self, scope: &Scope, level: Level, height: usize) -> Expr {
        if height == 0 {
            return self.leaf(scope, level);
        }
        if self.sometimes(Feature::Integers, 15) {
            return self.digest(self.number(scope, level, self.favourite(), height));
        }
        let operand = || self.tree(scope, level, self.random.below(height));
        match self.random.below(12) {
            0 => Expr::Select(Box::new([self.condition(scope, level), operand(), operand()])),
            1 => operand().with(self.random.one_of(&[Op::Div, Op::Rem]), operand().with(Op::Or, 1)),
            2 => operand().with(self.random.one_of(&[Op::Shl, Op::Shr, Op::Rem]), self.random.number(1, 9)),
            3..6 if self.has(Feature::Builtins) => operand().with(self.random.one_of(&Op::BUILTINS), operand()),
            _ => {
                let ops = [Op::Add, Op::Add, Op::Add, Op::Sub, Op::Mul, Op::Mul, Op::Xor, Op::Xor, Op::And, Op::Or];
                operand().with(self.random.one_of(&ops), operand())
            }
        }
    }

    pub(super) fn leaf(&self, scope: &Scope, level: Level) -> Expr {
        match self.random.below(20) {
            0 => Expr::Number(self.random.one_of(&[self.random.bits(), u32::MAX, 1 << 31, 0xffff, 256])),
            1..4 => self.random.number(0, 12).into(),
            4..8 => self.query(level),
            8 if level < Level::Item => {
                Expr::Load(Lvalue { element: self.common_element(scope, level), ..Lvalue::of(Self::INPUT) })
            }
            _ => self.variable(scope, level),
        }
    }

    /// The first variables that [`Self::inputs`] declares.
    pub(super) const INPUT: VariableId = 0;
    const ARGUMENT: VariableId = 1;

    fn variable(&self, scope: &Scope, level: Level) -> Expr {
        let candidates = || scope.readable().filter(|variable| variable.level <= level);
        let computed = self.random.any(candidates().filter(|variable| variable.id > Self::ARGUMENT + 1));
        let variable = computed.filter(|_| self.random.percent(70)).or_else(|| self.random.any(candidates()));
        self.load_uint(self.source(scope, variable.expect("the arguments are always readable"), None))
    }

    fn query(&self, level: Level) -> Expr {
        let axis = self.random.below(self.plan.launch.local.len());
        let sub_groups = self.has(Feature::SubGroups);
        Expr::Query(match level {
            Level::SubGroup => Query::SubGroupId,
            Level::Group => self.random.one_of(&[Query::GroupId(axis), Query::GroupId(axis), Query::Size]),
            Level::Item if sub_groups && self.random.percent(25) => {
                self.random.one_of(&[Query::Lane, Query::SubGroupId])
            }
            Level::Item => self.random.one_of(&[Query::Lid, Query::Lid, Query::LocalId(axis), Query::GlobalId(axis)]),
        })
    }

    /// Something that a compiler cannot fold.
    pub(super) fn unknown(&self, scope: &Scope, level: Level) -> Expr {
        if self.random.percent(if level == Level::Group { 30 } else { 55 }) {
            self.query(level)
        } else {
            self.variable(scope, level)
        }
    }

    /// A condition that goes either way about as often.
    pub(super) fn condition(&self, scope: &Scope, level: Level) -> Expr {
        if self.sometimes(Feature::Integers, 30) {
            return self.comparison(scope, level, self.favourite().element.into(), 1);
        }
        let (random, subject) = (&self.random, self.unknown(scope, level));
        let order = random.one_of(&[Op::Less, Op::Greater, Op::Equal, Op::Unequal]);
        match random.below(8) {
            0 | 1 => subject.with(Op::And, random.one_of(&[1, 1, 2, 3])),
            2 => subject.with(Op::Rem, 3).with(order, 1),
            3 => subject.with(random.one_of(&[Op::Less, Op::Greater]), self.unknown(scope, level)),
            4 => subject.with(Op::And, 1).with(random.one_of(&[Op::Both, Op::Either]), self.condition(scope, level)),
            _ if matches!(subject, Expr::Query(_)) => subject.with(order, random.number(0, 3)),
            _ => subject.with(Op::And, 7).with(order, random.number(1, 5)),
        }
    }

    /// A condition with this outcome in every work-item, though it need not look so.
    pub(super) fn foregone(&self, outcome: bool) -> Expr {
        let elements = self.plan.launch.elements() as u32;
        let (subject, limit) = self.random.one_of(&[
            (Expr::of(Self::INPUT), Expr::Number(INPUT_LIMIT)),
            (Expr::of(Self::ARGUMENT), Expr::Number(ARGUMENT_LIMIT)),
            (Query::Gid.into(), Expr::Number(elements)),
            (Query::Lid.into(), Expr::of(Self::ARGUMENT).with(Op::Add, Query::Size)),
        ]);
        subject.with(if outcome { Op::Less } else { Op::Greater }, limit)
    }

    /// An index that needs no further indices.
    pub(super) fn index(&self, scope: &Scope, level: Level) -> Expr {
        let scalars = scope.readable().filter(|found| found.space <= Space::Argument && found.ty == UINT);
        match (self.random.below(3), self.random.any(scalars.filter(|scalar| scalar.level <= level))) {
            (0, Some(scalar)) => Expr::of(scalar.id),
            (1, _) => self.query(level),
            _ => self.random.number(0, 3).into(),
        }
    }

    pub(super) fn common_element(&self, scope: &Scope, level: Level) -> Element {
        Element::Any(Box::new(self.index(scope, level)))
    }

    pub(super) fn peer(&self, scope: &Scope) -> Element {
        Element::Peer(Box::new(match self.random.below(4) {
            0 => self.index(scope, Level::Item),
            1 => Expr::Query(Query::Lid).with(Op::Xor, self.random.number(1, 3)),
            _ => Expr::Query(Query::Lid).with(Op::Add, self.random.number(1, 5)),
        }))
    }

    /// A part of `variable` to read: one of the `wanted` type, or else any number.
    pub(super) fn source(&self, scope: &Scope, variable: Visible, wanted: Option<Ty>) -> Lvalue {
        let chance = if variable.space >= Space::Input { 20 } else { 85 };
        let from_peer = variable.mode == Mode::Published && self.random.percent(chance);
        let element = if from_peer { self.peer(scope) } else { Element::Own };
        self.descend(scope, Lvalue { element, ..Lvalue::of(variable.id) }, wanted)
    }

    pub(super) fn descend(&self, scope: &Scope, mut lvalue: Lvalue, wanted: Option<Ty>) -> Lvalue {
        let mut ty = self.plan.variables[lvalue.variable].ty;
        if let Some(indexed) = scope.variables.iter().find(|found| found.id == lvalue.variable && ty.is_indexed()) {
            return lvalue.at(self.array_index(scope, indexed.reach));
        }
        let leads_there = |member: &&Member| wanted.is_none_or(|wanted| self.plan.holds(member.ty, wanted));
        while Some(ty) != wanted
            && let Some(member) = self.random.any(self.plan.members(ty).iter().filter(leads_there))
        {
            lvalue.path.push(Step { member: member.id, index: member.array.map(|_| self.index(scope, Level::Item)) });
            ty = member.ty;
        }
        lvalue
    }

    pub(super) fn operand(&self, scope: &Scope, ty: Ty, level: Level) -> Operand {
        let index = match ty {
            UINT => return Operand::Value(self.value(scope, level)),
            Ty::Number(ty) => return Operand::Value(self.number(scope, level, ty, self.random.below(2))),
            Ty::Struct(index) => index,
            Ty::Array(..) | Ty::Pointer(_) => unreachable!("arrays and pointers have their own statements"),
        };
        match self.random.any(scope.readable().filter(|variable| self.plan.holds(variable.ty, ty))) {
            Some(variable) if self.random.percent(90) => Operand::Whole(self.source(scope, variable, Some(ty))),
            _ => Operand::Literal(index),
        }
    }

    /// Where to store a value of this type on which only the groups of `level` agree.
    pub(super) fn target(&self, scope: &Scope, ty: Ty, level: Level) -> Option<Lvalue> {
        let wanted = (ty != UINT).then_some(ty);
        let fits = |found: &Visible| found.level >= level && wanted.is_none_or(|ty| self.plan.holds(found.ty, ty));
        let variable = self.random.any(scope.writable().filter(fits))?;
        Some(self.descend(scope, Lvalue::of(variable.id), wanted)).filter(|to| ty != UINT || self.plan.is_plain(to))
    }

    pub(super) fn assignment(&mut self, scope: &Scope) -> Option<Block> {
        let variable = self.random.any(scope.writable())?;
        let to = self.descend(scope, Lvalue::of(variable.id), None);
        if !self.plan.is_plain(&to) {
            return Some(vec![self.update(scope, variable.level, to)]);
        }
        let value = self.value(scope, variable.level);
        // Mostly keep the old value alive, so that an earlier mistake still shows at the end.
        let op = self.random.one_of(&[Some(Op::Add), Some(Op::Add), Some(Op::Xor), Some(Op::Sub), None]);
        let value = match op {
            Some(op) => self.load_uint(to.clone()).with(op, value),
            None => value,
        };
        Some(vec![to.set(value)])
    }

    pub(super) fn struct_copy(&mut self, scope: &Scope) -> Option<Block> {
        let ty = self.any_struct()?;
        Some(vec![Stmt::Assign(self.target(scope, ty, Level::Item)?, self.operand(scope, ty, Level::Item))])
    }

    /// Shows the host a value, and how often the work-item came by.
    pub(super) fn observation(&self, scope: &Scope) -> Stmt {
        Self::show(scope, self.value(scope, Level::Item))
    }

    pub(super) fn show(scope: &Scope, value: Expr) -> Stmt {
        Lvalue::of(scope.out).set(Expr::of(scope.out).with(Op::Mul, 5).with(Op::Add, value))
    }
}
