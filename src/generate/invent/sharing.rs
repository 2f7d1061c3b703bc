//! Invents the statements through which work-items affect each other.

use super::Inventor;
use super::scope::{Level, Mode, Scope, Visible};
use crate::generate::feature::Feature;
use crate::generate::plan::*;

impl Inventor {
    pub(super) fn lone_barrier(&mut self, _: &Scope) -> Option<Block> {
        Some(vec![Stmt::Barrier(
            ExecutionScope::WorkGroup,
            self.random.one_of(&[Fence::Local, Fence::Local, Fence::Global]),
        )])
    }

    fn barrier_for(&self, execution_scope: ExecutionScope, shared: Visible) -> Stmt {
        let enough = if shared.space == Space::Local { Fence::Local } else { Fence::Global };
        Stmt::Barrier(execution_scope, if self.random.percent(85) { enough } else { Fence::Both })
    }

    fn shared(&self, scope: &Scope) -> Option<Visible> {
        self.random.any(scope.writable().filter(|variable| variable.space >= Space::Local && !variable.ty.is_indexed()))
    }

    /// Each work-item stores its element, and between two barriers all read or atomically update any.
    pub(super) fn exchange(&mut self, scope: &Scope) -> Option<Block> {
        let shared = self.shared(scope)?;
        let store = Stmt::Assign(Lvalue::of(shared.id), self.operand(scope, shared.ty, Level::Item));
        let mut block = vec![store, self.barrier_for(ExecutionScope::WorkGroup, shared)];
        let peer = Lvalue { element: self.peer(scope), ..Lvalue::of(shared.id) };
        let inner = if shared.ty == UINT && self.has(Feature::Atomics) && self.random.percent(60) {
            let op = self.atomic_op();
            let inner = scope.lending(shared.id, Mode::Atomic(op));
            let peer = Lvalue { element: self.peer(&inner), ..peer };
            block.push(Stmt::Atomic(op, peer, self.value(&inner, Level::Item)));
            inner
        } else {
            let inner = scope.lending(shared.id, Mode::Published);
            block.push(self.receive(&inner, shared.ty, peer));
            inner
        };
        if self.random.percent(40) {
            block.extend(self.block(&inner));
        }
        block.push(self.barrier_for(ExecutionScope::WorkGroup, shared));
        Some(block)
    }

    fn receive(&self, scope: &Scope, ty: Ty, from: Lvalue) -> Stmt {
        match self.target(scope, ty, Level::Item) {
            Some(to) if ty == UINT => to.clone().set(self.load_uint(to).with(Op::Add, Expr::Load(from))),
            Some(to) => Stmt::Assign(to, Operand::Whole(from)),
            None => Self::show(scope, self.load_uint(self.descend(scope, from, None))),
        }
    }

    /// In each round the first `reach` work-items update their elements from those of the next `reach`.
    pub(super) fn fold(&mut self, scope: &Scope) -> Option<Block> {
        let shared = self.shared(scope).filter(|shared| shared.ty == UINT)?;
        let counter = self.declare(Space::Private, UINT, Level::Group, Mode::Frozen).id;
        let rounds = self.random.number(2, 4);
        let reach = self.random.one_of(&[
            Expr::Number(1 << (rounds - 1)).with(Op::Shr, Expr::of(counter)),
            Expr::Query(Query::Size).with(Op::Shr, Expr::of(counter).with(Op::Add, 1)),
            Expr::of(counter).with(Op::Add, 1),
        ]);
        let partner = Expr::Query(Query::Lid).with(Op::Add, reach.clone());
        let takes_part =
            Expr::Query(Query::Lid).with(Op::Less, reach).with(Op::Both, partner.clone().with(Op::Less, Query::Size));
        let theirs = Expr::Load(Lvalue { element: Element::Peer(Box::new(partner)), ..Lvalue::of(shared.id) });
        let update =
            Lvalue::of(shared.id).set(Expr::of(shared.id).with(self.random.one_of(&[Op::Add, Op::Xor]), theirs));
        let barrier = self.barrier_for(ExecutionScope::WorkGroup, shared);
        let mut body = vec![Stmt::If(takes_part, vec![update], Vec::new()), barrier.clone()];
        let barrier_first = self.random.percent(50);
        body.rotate_left(usize::from(barrier_first));
        let mut block = vec![barrier, Stmt::Loop { form: LoopForm::For, counter, count: rounds.into(), body }];
        block.rotate_left(usize::from(barrier_first));
        Some(block)
    }

    /// One member's element is read by its whole sub-group, between two sub-group barriers.
    pub(super) fn sub_group_exchange(&mut self, scope: &Scope) -> Option<Block> {
        let (shared, execution_scope) = (self.shared(scope)?, ExecutionScope::SubGroup);
        let member = self.declare(Space::Private, UINT, Level::SubGroup, Mode::Frozen).id;
        let kind = Collective::Broadcast(self.value(scope, Level::Group));
        let from = Lvalue { element: Element::Peer(Box::new(Expr::of(member))), ..Lvalue::of(shared.id) };
        Some(vec![
            Stmt::Collective { execution_scope, kind, to: Lvalue::of(member), value: Query::Lid.into(), only_if: None },
            Stmt::Assign(Lvalue::of(shared.id), self.operand(scope, shared.ty, Level::Item)),
            self.barrier_for(execution_scope, shared),
            self.receive(&scope.lending(shared.id, Mode::Frozen), shared.ty, from),
            self.barrier_for(execution_scope, shared),
        ])
    }

    pub(super) fn atomic_op(&self) -> Op {
        self.random.one_of(&[Op::Add, Op::Add, Op::Add, Op::Sub, Op::Xor, Op::Xor, Op::Or, Op::And, Op::Min, Op::Max])
    }

    pub(super) fn atomic(&mut self, scope: &Scope) -> Option<Block> {
        let counters = scope.variables.iter().filter_map(|variable| match variable.mode {
            Mode::Atomic(op) => Some((variable.id, op)),
            _ => None,
        });
        let counters: Vec<_> = counters.collect();
        let counter = self.random.any(&counters)?;
        // Only the first is a counter for the whole launch; the others are lent by this group.
        let element = if *counter == counters[0] { self.common_element(scope, Level::Item) } else { self.peer(scope) };
        Some(vec![Stmt::Atomic(counter.1, Lvalue { element, ..Lvalue::of(counter.0) }, self.value(scope, Level::Item))])
    }

    pub(super) fn collective(&mut self, scope: &Scope, execution_scope: ExecutionScope) -> Option<Block> {
        let agreed = if execution_scope == ExecutionScope::SubGroup { Level::SubGroup } else { Level::Group };
        let op = self.random.one_of(&[Op::Add, Op::Add, Op::Min, Op::Max]);
        let (kind, level) = match self.random.below(8) {
            0 | 1 => (Collective::Reduce(op), agreed),
            2 => (Collective::Inclusive(op), Level::Item),
            3 => (Collective::Exclusive(op), Level::Item),
            4 | 5 => (Collective::Broadcast(self.value(scope, agreed)), agreed),
            6 => (Collective::Any, agreed),
            _ => (Collective::All, agreed),
        };
        if !kind.is_vote() && self.sometimes(Feature::Integers, 50) {
            // Narrower types need an extension.
            let ty = self.random.any(self.palette.favourites.iter().filter(|ty| ty.element.size() >= 4))?.element;
            return self.call_and_show(scope, execution_scope, kind, ty, None);
        }
        let is_vote = kind.is_vote() && self.random.percent(70);
        let value = if is_vote { self.condition(scope, Level::Item) } else { self.value(scope, Level::Item) };
        let to = self.target(scope, UINT, level)?;
        let shown = self.random.percent(50).then(|| Self::show(scope, self.load_uint(to.clone())));
        Some([Stmt::Collective { execution_scope, kind, to, value, only_if: None }].into_iter().chain(shown).collect())
    }
}
