//! Evaluates loops, a round at a time for all who are still inside.

use super::{Flow, Group, Mask, Verdict};
use crate::generate::plan::*;

/// Far more rounds than an invented [`Stmt::Loop`] makes.
const MOST_ROUNDS: u32 = 16;

impl Group<'_> {
    /// `stays` starts a round for one work-item, and tells whether it enters the body.
    fn rounds(
        &mut self,
        most: u32,
        body: &[Stmt],
        active: Mask,
        stays: impl Fn(&mut Self, usize, u32) -> Verdict<bool>,
    ) -> Verdict<Flow> {
        let (mut inside, mut onward) = (active, 0);
        for round in 0..most {
            let staying = self.those(inside, |group, lid| stays(group, lid, round))?;
            let flow = self.block(body, staying)?;
            onward |= inside & !staying | flow.broke;
            inside = flow.onward | flow.continued;
            if inside == 0 {
                return Ok(Flow { onward, ..Flow::default() });
            }
        }
        Err("a loop runs too long")
    }

    pub(super) fn repeat(
        &mut self,
        form: LoopForm,
        counter: VariableId,
        count: &Expr,
        body: &[Stmt],
        active: Mask,
    ) -> Verdict<Flow> {
        let counter = Lvalue::of(counter);
        self.rounds(MOST_ROUNDS, body, active, |group, lid, round| {
            group.store(lid, &counter, &[round.into()])?;
            let stays =
                matches!(form, LoopForm::Do | LoopForm::Goto) && round == 0 || round < group.uint(lid, count)?;
            // A `while` loop counts in its condition.
            group.store(lid, &counter, &[u64::from(round) + u64::from(form == LoopForm::While)])?;
            Ok(stays)
        })
    }

    pub(super) fn count(
        &mut self,
        counter: VariableId,
        [start, condition, next]: [&Expr; 3],
        body: &[Stmt],
        active: Mask,
    ) -> Verdict<Flow> {
        self.rounds(LONGEST_ARRAY as u32 + 1, body, active, |group, lid, round| {
            let value = group.value(lid, if round == 0 { start } else { next })?;
            group.store(lid, &Lvalue::of(counter), value.leaves())?;
            Ok(group.uint(lid, condition)? != 0)
        })
    }
}
