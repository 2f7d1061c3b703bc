//! The groups of a launch, as its kernel recorded them: its sub-groups, or else its work-groups.

use cl_utest::{Data, NdRange, Outcome, Result, Test, Want};

/// Each work-item records a `uint4`: its group's id, its lane, the maximum size of a group, and 0.
const FIELDS: usize = 4;

pub struct Layout {
    pub range: NdRange,
    /// The work-items of each group, by lane.
    pub groups: Vec<Vec<usize>>,
    lane_ids: Vec<[u32; FIELDS]>,
}

impl Layout {
    /// Fails unless the groups of each work-group, and the lanes of each group, are numbered from 0 with no gap.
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
        let lane_ids: Vec<[u32; FIELDS]> = recorded.as_chunks().0.to_vec();
        let mut groups = Vec::new();
        let mut dense = vec![[0; 2]; lane_ids.len()];
        for mut items in range.groups() {
            items.sort_by_key(|&item| lane_ids[item]);
            for (id, members) in (0..).zip(items.chunk_by(|&a, &b| lane_ids[a][0] == lane_ids[b][0])) {
                (0..).zip(members).for_each(|(lane, &item)| dense[item] = [id, lane]);
                groups.push(members.to_vec());
            }
        }
        t.check(recorded)
            .title("sub-group ids and lanes must count from 0 with no gap or repeat")
            .per_item(FIELDS)
            .each(|index| dense[index / FIELDS].get(index % FIELDS).copied())?;
        Ok(Self { range, groups, lane_ids })
    }

    /// The layout that `count` copies of this launch's one work-group must have. They follow each other
    /// on the last axis, so that the work-items of each are consecutive.
    pub fn repeated(&self, count: usize) -> Self {
        let (mut range, items) = (self.range, self.items());
        range.global[range.dimensions - 1] *= count;
        let shifted =
            |copy| self.groups.iter().map(move |group| group.iter().map(|item| copy * items + item).collect());
        Self { range, groups: (0..count).flat_map(shifted).collect(), lane_ids: self.lane_ids.repeat(count) }
    }

    /// Checks that another launch recorded this layout, on which its arguments relied.
    pub fn expect_again(&self, t: &Test, recorded: &Data<u32>) -> Outcome {
        let title = "the layout differs between groups or launches of one local size";
        t.premise(|| t.check(recorded).title(title).per_item(FIELDS).each(|index| self.lane_ids.as_flattened()[index]))
    }

    /// For a case that leaves a launch out because of `get_max_sub_group_size`, which must then be right.
    pub fn expect_room_for_groups(&self, t: &Test) -> Outcome {
        self.groups.iter().try_for_each(|group| {
            let (members, max) = (group.len(), self.max_of(group[0]));
            t.expect(members <= max, || format!("get_max_sub_group_size() is {max} in a sub-group of {members}"))
        })
    }

    pub fn items(&self) -> usize {
        self.lane_ids.len()
    }

    /// `[sub-group id, lane]` of a work-item.
    pub fn lane_of(&self, item: usize) -> [u32; 2] {
        [self.lane_ids[item][0], self.lane_ids[item][1]]
    }

    /// `get_max_sub_group_size` as a work-item saw it.
    pub fn max_of(&self, item: usize) -> usize {
        self.lane_ids[item][2] as usize
    }
}
