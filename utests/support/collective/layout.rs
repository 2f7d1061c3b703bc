//! The teams of a launch, as its kernel recorded them.

use cl_utest::{Data, NdRange, Outcome, Result, Test, Want};

/// Each work-item records four `uint`s. The first three are its team, its lane and the widest team's size.
const FIELDS: usize = 4;

pub struct Layout {
    pub range: NdRange,
    /// The work-items of each team, by lane.
    pub teams: Vec<Vec<usize>>,
    pub places: Vec<[u32; FIELDS]>,
}

impl Layout {
    /// Fails unless the teams of each work-group, and the lanes of each team, are numbered from 0 with no gap.
    pub fn recorded(t: &Test, range: NdRange, recorded: &Data<u32>) -> Result<Self> {
        t.premise(|| Self::numbered(t, range, recorded))
    }

    fn numbered(t: &Test, range: NdRange, recorded: &Data<u32>) -> Result<Self> {
        let most: u32 = range.local.map_or(0, |local| local.iter().product::<usize>() as u32);
        t.check(recorded)
            .title("the recorded sub-group id and lane")
            .per_item(FIELDS)
            .each(|index| if index % FIELDS < 2 { Want::Between(0, most - 1) } else { Want::Undefined })?;
        t.given(recorded);
        let places: Vec<[u32; FIELDS]> = recorded.as_chunks().0.to_vec();
        let mut teams = Vec::new();
        let mut dense = vec![[0; 2]; places.len()];
        for mut items in range.groups() {
            items.sort_by_key(|&item| places[item]);
            for (team, members) in (0..).zip(items.chunk_by(|&a, &b| places[a][0] == places[b][0])) {
                (0..).zip(members).for_each(|(lane, &item)| dense[item] = [team, lane]);
                teams.push(members.to_vec());
            }
        }
        t.check(recorded)
            .title("sub-group ids and lanes must count from 0 with no gap or repeat")
            .per_item(FIELDS)
            .each(|index| dense[index / FIELDS].get(index % FIELDS).copied())?;
        Ok(Self { range, teams, places })
    }

    /// The layout that `count` copies of this launch's one group must have. They follow each other
    /// on the last axis, so that each group's work-items are consecutive.
    pub fn repeated(&self, count: usize) -> Self {
        let (mut range, items) = (self.range, self.places.len());
        range.global[range.dimensions - 1] *= count;
        let shifted = |group| self.teams.iter().map(move |team| team.iter().map(|item| group * items + item).collect());
        Self { range, teams: (0..count).flat_map(shifted).collect(), places: self.places.repeat(count) }
    }

    /// Checks that another launch recorded this layout, on which its arguments relied.
    pub fn expect_again(&self, t: &Test, recorded: &Data<u32>) -> Outcome {
        let title = "the layout differs between groups or launches of one local size";
        t.premise(|| t.check(recorded).title(title).per_item(FIELDS).each(|index| self.places.as_flattened()[index]))
    }

    /// For a case that leaves a launch out because of `get_max_sub_group_size`, which must then be right.
    pub fn expect_room_for_teams(&self, t: &Test) -> Outcome {
        self.teams.iter().try_for_each(|team| {
            let (members, max) = (team.len(), self.max_of(team[0]));
            t.expect(members <= max, || format!("get_max_sub_group_size() is {max} in a sub-group of {members}"))
        })
    }

    /// `[sub-group id, lane]` of a work-item.
    pub fn lane_of(&self, item: usize) -> [u32; 2] {
        [self.places[item][0], self.places[item][1]]
    }

    /// `get_max_sub_group_size` as a work-item saw it.
    pub fn max_of(&self, item: usize) -> usize {
        self.places[item][2] as usize
    }
}
