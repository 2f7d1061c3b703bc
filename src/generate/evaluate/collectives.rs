//! Evaluates what a whole work-group or sub-group does together.

use super::memory::{Access, Stamp};
use super::{Group, Mask, Verdict, integers, members};
use crate::Vector;
use crate::generate::plan::{BallotUse, Collective, ExecutionScope, Expr, Fence, Lvalue, Op, Space};
use std::collections::BTreeMap;

pub struct Passed {
    execution_scope: ExecutionScope,
    fence: Fence,
    by: Mask,
}

impl Group<'_> {
    /// The work-group or the sub-groups that are here, each as its local ids in the order of a scan.
    pub(super) fn groups(&self, execution_scope: ExecutionScope, active: Mask) -> Verdict<Vec<Vec<usize>>> {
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

    /// `lids` are the members of one group that call the function.
    pub(super) fn collective(
        &mut self,
        execution_scope: ExecutionScope,
        kind: &Collective,
        to: &Lvalue,
        value: &Expr,
        lids: &[usize],
    ) -> Verdict<()> {
        let ty = self.plan.number_type(value);
        let values: Vec<u64> = lids.iter().map(|&lid| Ok(self.value(lid, value)?.lanes[0])).collect::<Verdict<_>>()?;
        let lanes: Vec<u32> = lids.iter().map(|&lid| self.lanes[self.items[lid]][1]).collect();
        let of_lane = |wanted: u32| lanes.binary_search(&wanted).ok().map(|position| values[position]);
        let count = |values: &[u64]| values.iter().filter(|&&value| value != 0).count() as u64;
        let kind = kind.plain();
        let (source, partial) = match kind {
            Collective::Broadcast(from) if !lids.is_empty() => (self.source(execution_scope, lids, from)?, Vec::new()),
            Collective::Reduce(op) | Collective::Inclusive(op) | Collective::Exclusive(op) => {
                (0, scan(*op, ty, &values)?)
            }
            _ => (0, Vec::new()),
        };
        for (position, (&lid, &lane)) in lids.iter().zip(&lanes).enumerate() {
            let result = match *kind {
                Collective::Reduce(_) => Some(partial[values.len()]),
                Collective::Inclusive(_) => Some(partial[position + 1]),
                Collective::Exclusive(_) => Some(partial[position]),
                Collective::Broadcast(_) | Collective::BroadcastFirst => Some(values[source]),
                Collective::Any => Some(values.iter().any(|&value| value != 0).into()),
                Collective::All => Some(values.iter().all(|&value| value != 0).into()),
                Collective::AllEqual => Some(values.iter().all(|&value| value == values[0]).into()),
                Collective::Elect => Some((position == 0).into()),
                Collective::Ballot(BallotUse::BitCount) => Some(count(&values)),
                Collective::Ballot(BallotUse::InclusiveScan) => Some(count(&values[..=position])),
                Collective::Ballot(BallotUse::ExclusiveScan) => Some(count(&values[..position])),
                Collective::Ballot(BallotUse::Component(component)) => {
                    let is_set = |bit: &u32| of_lane(32 * component as u32 + bit).is_some_and(|value| value != 0);
                    Some((0..32).filter(is_set).map(|bit| 1 << bit).sum())
                }
                Collective::Shuffle(ref from) => of_lane(self.uint(lid, from)? % self.sub_group_size(lid) as u32),
                Collective::ShuffleXor(mask) => of_lane(lane ^ mask),
                Collective::ShuffleUp(distance) => lane.checked_sub(distance).and_then(of_lane),
                Collective::ShuffleDown(distance) => of_lane(lane + distance),
                Collective::NonUniform(_) => unreachable!("no function is non-uniform twice"),
            };
            match result {
                Some(result) => self.store(lid, to, &[result])?,
                None => self.cells(lid, to, Access::Write)?.1[0].value = None,
            }
        }
        Ok(())
    }

    pub(super) fn sub_group_size(&self, lid: usize) -> usize {
        self.items.iter().filter(|&&item| self.lanes[item][0] == self.lanes[self.items[lid]][0]).count()
    }

    /// The position in its group of the work-item that a broadcast is from.
    fn source(&mut self, execution_scope: ExecutionScope, lids: &[usize], from: &Expr) -> Verdict<usize> {
        let ids = lids.iter().map(|&lid| self.uint(lid, from)).collect::<Verdict<Vec<u32>>>()?;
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

/// The identity, and then each partial result.
fn scan(op: Op, ty: Vector, values: &[u64]) -> Verdict<Vec<u64>> {
    if ty.element.is_signed() && matches!(op, Op::Add | Op::Mul) {
        return Err("a signed sum or product may overflow in the device's order");
    }
    let range = integers::range(ty.element);
    let identity = match op {
        Op::Min => *range.end(),
        Op::Max => *range.start(),
        Op::And => -1,
        Op::Mul => 1,
        _ => 0,
    };
    let mut partial = vec![identity as u64 & ty.element.mask()];
    for &value in values {
        // As in a vector, narrow values are not promoted.
        partial.push(integers::binary(op, Vector { width: 2, ..ty }, partial[partial.len() - 1], value)?);
    }
    Ok(partial)
}
