//! Evaluates what a whole work-group or sub-group does together.

use super::memory::Stamp;
use super::{Group, Mask, Verdict, members};
use crate::generate::plan::{Collective, ExecutionScope, Expr, Fence, Lvalue, Op, Space};
use std::collections::BTreeMap;

pub struct Passed {
    execution_scope: ExecutionScope,
    fence: Fence,
    by: Mask,
}

impl Group<'_> {
    /// The work-group or the sub-groups that are here, each as its local ids in the order of a scan.
    fn groups(&self, execution_scope: ExecutionScope, active: Mask) -> Verdict<Vec<Vec<usize>>> {
        let position = |lid: usize| {
            if execution_scope == ExecutionScope::SubGroup { self.lanes[self.items[lid]] } else { [0, lid as u32] }
        };
        let mut groups: BTreeMap<u32, Vec<usize>> = BTreeMap::new();
        members(self.everyone()).for_each(|lid| groups.entry(position(lid)[0]).or_default().push(lid));
        let is_here = |&lid: &usize| active >> lid & 1 == 1;
        let mut groups: Vec<Vec<usize>> = groups.into_values().filter(|group| group.iter().any(is_here)).collect();
        if !groups.iter().flatten().all(is_here) {
            return Err("only part of a group reaches a barrier or a collective function");
        }
        groups.iter_mut().for_each(|group| group.sort_by_key(|&lid| position(lid)));
        Ok(groups)
    }

    pub(super) fn barrier(&mut self, execution_scope: ExecutionScope, fence: Fence, active: Mask) -> Verdict<()> {
        self.groups(execution_scope, active)?;
        self.barriers.push(Passed { execution_scope, fence, by: active });
        Ok(())
    }

    pub(super) fn stamp(&self, lid: usize, space: Space) -> Stamp {
        let count = |execution_scope| {
            let fencing = self
                .barriers
                .iter()
                .filter(|passed| passed.execution_scope == execution_scope && passed.fence.covers(space));
            fencing.filter(|passed| passed.by >> lid & 1 == 1).count() as u32
        };
        Stamp {
            group: self.number,
            lid,
            barriers: count(ExecutionScope::WorkGroup),
            sub_group: self.lanes[self.items[lid]][0],
            sub_group_barriers: count(ExecutionScope::SubGroup),
        }
    }

    pub(super) fn collective(
        &mut self,
        execution_scope: ExecutionScope,
        kind: &Collective,
        to: &Lvalue,
        value: &Expr,
        active: Mask,
    ) -> Verdict<()> {
        for lids in self.groups(execution_scope, active)? {
            let values = self.values(&lids, value)?;
            let source = match kind {
                Collective::Broadcast(from) => self.source(execution_scope, &lids, from)?,
                _ => 0,
            };
            let combined = |op: Op, count: usize| {
                let identity = if op == Op::Min { u32::MAX } else { 0 };
                values[..count].iter().try_fold(identity, |sum, &value| op.apply(sum, value))
            };
            for (position, &lid) in lids.iter().enumerate() {
                let result = match *kind {
                    Collective::Reduce(op) => combined(op, values.len())?,
                    Collective::Inclusive(op) => combined(op, position + 1)?,
                    Collective::Exclusive(op) => combined(op, position)?,
                    Collective::Broadcast(_) => values[source],
                    Collective::Any => values.iter().any(|&value| value != 0).into(),
                    Collective::All => values.iter().all(|&value| value != 0).into(),
                };
                self.store(lid, to, &[result.into()])?;
            }
        }
        Ok(())
    }

    fn values(&mut self, lids: &[usize], value: &Expr) -> Verdict<Vec<u32>> {
        lids.iter().map(|&lid| self.value(lid, value)).collect()
    }

    /// The position in its group of the work-item that a broadcast is from.
    fn source(&mut self, execution_scope: ExecutionScope, lids: &[usize], from: &Expr) -> Verdict<usize> {
        let ids = self.values(lids, from)?;
        if ids.iter().any(|&id| id != ids[0]) {
            return Err("the members of a group name different sources of a broadcast");
        }
        let sizes = if execution_scope == ExecutionScope::SubGroup {
            [lids.len(), 1, 1]
        } else {
            self.range.local_size(self.items[0])
        };
        Ok(sizes.iter().rev().fold(0, |position, size| position * size + ids[0] as usize % size))
    }
}
