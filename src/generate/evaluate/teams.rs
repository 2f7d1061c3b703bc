//! Evaluates what a whole work-group or sub-group does together.

use super::memory::Stamp;
use super::{Group, Mask, Verdict, members};
use crate::generate::plan::{Collective, Expr, Fence, Op, Place, Space, Team};
use std::collections::BTreeMap;

pub struct Passed {
    team: Team,
    fence: Fence,
    by: Mask,
}

impl Group<'_> {
    /// The teams that are here, each as its local ids in the order of a scan.
    fn teams(&self, team: Team, active: Mask) -> Verdict<Vec<Vec<usize>>> {
        let position = |lid: usize| if team == Team::SubGroup { self.lanes[self.items[lid]] } else { [0, lid as u32] };
        let mut teams: BTreeMap<u32, Vec<usize>> = BTreeMap::new();
        members(self.everyone()).for_each(|lid| teams.entry(position(lid)[0]).or_default().push(lid));
        let is_here = |&lid: &usize| active >> lid & 1 == 1;
        let mut teams: Vec<Vec<usize>> = teams.into_values().filter(|team| team.iter().any(is_here)).collect();
        if !teams.iter().flatten().all(is_here) {
            return Err("only part of a team reaches a barrier or a collective function");
        }
        teams.iter_mut().for_each(|team| team.sort_by_key(|&lid| position(lid)));
        Ok(teams)
    }

    pub(super) fn barrier(&mut self, team: Team, fence: Fence, active: Mask) -> Verdict<()> {
        self.teams(team, active)?;
        self.barriers.push(Passed { team, fence, by: active });
        Ok(())
    }

    pub(super) fn stamp(&self, lid: usize, space: Space) -> Stamp {
        let count = |team| {
            let fencing = self.barriers.iter().filter(|passed| passed.team == team && passed.fence.covers(space));
            fencing.filter(|passed| passed.by >> lid & 1 == 1).count() as u32
        };
        Stamp {
            group: self.number,
            lid,
            barriers: count(Team::WorkGroup),
            sub_group: self.lanes[self.items[lid]][0],
            sub_group_barriers: count(Team::SubGroup),
        }
    }

    pub(super) fn collective(
        &mut self,
        team: Team,
        kind: &Collective,
        to: &Place,
        value: &Expr,
        active: Mask,
    ) -> Verdict<()> {
        for lids in self.teams(team, active)? {
            let values = self.values(&lids, value)?;
            let source = match kind {
                Collective::Broadcast(from) => self.source(team, &lids, from)?,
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

    /// The position in its team of the work-item that a broadcast is from.
    fn source(&mut self, team: Team, lids: &[usize], from: &Expr) -> Verdict<usize> {
        let ids = self.values(lids, from)?;
        if ids.iter().any(|&id| id != ids[0]) {
            return Err("the members of a team name different sources of a broadcast");
        }
        let sizes = if team == Team::SubGroup { [lids.len(), 1, 1] } else { self.range.local_size(self.items[0]) };
        Ok(sizes.iter().rev().fold(0, |position, size| position * size + ids[0] as usize % size))
    }
}
