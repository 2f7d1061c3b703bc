//! Runs a plan on the host, a work-group at a time with its work-items in lockstep.
//!
//! It refuses a plan that does anything undefined, or whose result is the implementation's choice. The shrinker
//! makes many such plans, and relies on this.

mod collectives;
mod convert;
mod floats;
mod integers;
mod loops;
mod memory;
mod places;
#[cfg(test)]
mod tests;
mod values;

use super::plan::*;
use super::usage::Usage;
use crate::{NdRange, Type};
use memory::{Access, Cell};
use std::collections::BTreeMap;

/// The error says what is undefined.
pub type Verdict<T> = Result<T, &'static str>;
/// `[sub-group id, lane]` of each work-item.
pub type Lanes = [[u32; 2]];
/// The leaves that each writable buffer ends with. A kernel file cannot leave padding out of a
/// comparison, so buffers that have some are only checked through what the kernel reads back.
pub type Buffers = BTreeMap<VariableId, Vec<u64>>;

/// A set of local ids.
type Mask = u128;
type Storage = BTreeMap<VariableId, Vec<Cell>>;

fn members(mask: Mask) -> impl Iterator<Item = usize> {
    (0..(Mask::BITS - mask.leading_zeros()) as usize).filter(move |lid| mask >> lid & 1 == 1)
}

/// Where the work-items that entered a statement went. Those in none of these returned, or are on their way to a label.
#[derive(Default)]
struct Flow {
    onward: Mask,
    broke: Mask,
    continued: Mask,
}

struct Group<'a> {
    plan: &'a Plan,
    range: NdRange,
    lanes: &'a Lanes,
    number: usize,
    /// The work-item of each local id.
    items: &'a [usize],
    /// The running functions' variables, for each local id.
    private: Vec<Storage>,
    shared: Storage,
    /// Every barrier so far, with those who took part.
    barriers: Vec<collectives::Passed>,
    /// Those who have jumped to each label, and wait there.
    at_label: BTreeMap<usize, Mask>,
}

pub fn evaluate(plan: &Plan, lanes: &Lanes) -> Verdict<Buffers> {
    let (range, mut shared) = (plan.launch.range(), Storage::new());
    for (number, items) in range.groups().iter().enumerate() {
        shared.retain(|&id, _| plan.variables[id].space != Space::Local);
        let private = vec![Storage::new(); items.len()];
        let mut group = Group {
            plan,
            range,
            lanes,
            number,
            items,
            private,
            shared,
            barriers: Vec::new(),
            at_label: BTreeMap::new(),
        };
        group.block(&plan.kernel().body, group.everyone())?;
        shared = group.shared;
    }
    let is_compared = |Variable { space, ty }| space == Space::Global && !plan.layout(ty).has_padding();
    let buffers = Usage::of(plan).variables.into_iter().filter(|&id| is_compared(plan.variables[id]));
    let contents = |id| match shared.get(&id) {
        Some(cells) => Ok((id, cells.iter().map(Cell::read).collect::<Verdict<_>>()?)),
        None => Ok((id, plan.initial(id))),
    };
    buffers.map(contents).collect()
}

/// The layout of a device that fills sub-groups of this width in the order of local ids.
pub fn lanes_of_width(plan: &Plan, width: usize) -> Vec<[u32; 2]> {
    let range = plan.launch.range();
    let lids = (0..range.items()).map(|item| range.local_linear_id(item));
    lids.map(|lid| [(lid / width) as u32, (lid % width) as u32]).collect()
}

impl Group<'_> {
    fn everyone(&self) -> Mask {
        Mask::MAX >> (Mask::BITS as usize - self.items.len())
    }

    fn block(&mut self, block: &[Stmt], active: Mask) -> Verdict<Flow> {
        let mut flow = Flow { onward: active, ..Flow::default() };
        for statement in block {
            if flow.onward != 0 {
                let next = self.statement(statement, flow.onward)?;
                flow = Flow { broke: flow.broke | next.broke, continued: flow.continued | next.continued, ..next };
            }
        }
        Ok(flow)
    }

    fn statement(&mut self, statement: &Stmt, active: Mask) -> Verdict<Flow> {
        match statement {
            Stmt::If(condition, then, otherwise) => {
                let taken = self.those(active, |group, lid| Ok(group.uint(lid, condition)? != 0))?;
                let (a, b) = (self.block(then, taken)?, self.block(otherwise, active & !taken)?);
                let onward = a.onward | b.onward;
                let broke = a.broke | b.broke;
                let continued = a.continued | b.continued;
                return Ok(Flow { onward, broke, continued });
            }
            Stmt::Loop { form, counter, count, body } => return self.repeat(*form, *counter, count, body, active),
            Stmt::For { counter, start, condition, next, body } => {
                return self.count(*counter, [start, condition, next], body, active);
            }
            Stmt::Labelled(label, body) => {
                let flow = self.block(body, active)?;
                return Ok(Flow { onward: flow.onward | self.at_label.remove(label).unwrap_or(0), ..flow });
            }
            Stmt::Jump(Jump::Goto(label)) => {
                *self.at_label.entry(*label).or_default() |= active;
                return Ok(Flow::default());
            }
            Stmt::Switch(selector, arms) => return self.switch(selector, arms, active),
            Stmt::Jump(Jump::Break) => return Ok(Flow { broke: active, ..Flow::default() }),
            Stmt::Jump(Jump::Continue) => return Ok(Flow { continued: active, ..Flow::default() }),
            Stmt::Jump(Jump::Return) => return Ok(Flow::default()),
            Stmt::Assign(to, value) => {
                for lid in members(active) {
                    let leaves = self.operand(lid, value)?;
                    self.store(lid, to, &leaves)?;
                }
            }
            Stmt::Atomic(op, to, value) => {
                for lid in members(active) {
                    let value = self.uint(lid, value)?;
                    let cell = &mut self.cells(lid, to, Access::Atomic(*op))?.1[0];
                    cell.value = Some(integers::binary(*op, Type::Uint.into(), cell.read()?, value.into())?);
                }
            }
            Stmt::Call { function, arguments, to } => self.call(*function, arguments, to.as_ref(), active)?,
            Stmt::Barrier(execution_scope, fence) => self.barrier(*execution_scope, *fence, active)?,
            Stmt::Collective { execution_scope, kind, to, value, only_if } => {
                for mut lids in self.groups(*execution_scope, active)? {
                    if let Some(condition) = only_if {
                        let here = lids.iter().fold(0, |mask, lid| mask | 1 << lid);
                        let calling = self.those(here, |group, lid| Ok(group.uint(lid, condition)? != 0))?;
                        lids.retain(|lid| calling >> lid & 1 == 1);
                    }
                    self.collective(*execution_scope, kind, to, value, &lids)?;
                }
            }
        }
        Ok(Flow { onward: active, ..Flow::default() })
    }

    fn those(&mut self, active: Mask, mut test: impl FnMut(&mut Self, usize) -> Verdict<bool>) -> Verdict<Mask> {
        members(active).try_fold(0, |mask, lid| Ok(mask | Mask::from(test(self, lid)?) << lid))
    }

    fn switch(&mut self, selector: &Expr, arms: &[Arm], active: Mask) -> Verdict<Flow> {
        let (mut entering, mut flow) = (vec![0; arms.len()], Flow::default());
        let labelled = |label| arms.iter().position(|arm| arm.label == label);
        for lid in members(active) {
            let arm = labelled(Some(self.uint(lid, selector)?)).or(labelled(None));
            *arm.map_or(&mut flow.onward, |arm| &mut entering[arm]) |= 1 << lid;
        }
        let mut falling = 0;
        for (arm, entering) in arms.iter().zip(entering) {
            let inner = self.block(&arm.body, falling | entering)?;
            falling = inner.onward;
            flow.onward |= inner.broke;
            flow.continued |= inner.continued;
        }
        Ok(Flow { onward: flow.onward | falling, ..flow })
    }

    fn call(&mut self, function: usize, arguments: &[Operand], to: Option<&Lvalue>, active: Mask) -> Verdict<()> {
        let Function { parameters, result, body } = &self.plan.functions[function];
        for lid in members(active) {
            for (&parameter, argument) in parameters.iter().zip(arguments) {
                let cells = self.operand(lid, argument)?.into_iter().map(Cell::holding).collect();
                self.private[lid].insert(parameter, cells);
            }
        }
        self.block(body, active)?;
        let mut own = Usage::within(self.plan, body).variables;
        own.extend(parameters);
        for lid in members(active) {
            let frame: Storage = self.private[lid].extract_if(.., |id, _| own.contains(id)).collect();
            let leaves = |id: &VariableId| -> Verdict<Vec<u64>> {
                frame.get(id).ok_or("a function returns no value")?.iter().map(Cell::read).collect()
            };
            // Nothing aliases such a parameter, so copying in and out comes to the same.
            for (parameter, argument) in parameters.iter().zip(arguments) {
                if let (Space::Pointer, Operand::Whole(target)) = (self.plan.variables[*parameter].space, argument) {
                    self.store(lid, target, &leaves(parameter)?)?;
                }
            }
            if let Some((value, to)) = result.as_ref().map(leaves).transpose()?.zip(to) {
                self.store(lid, to, &value)?;
            }
        }
        Ok(())
    }
}
