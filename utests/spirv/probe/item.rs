//! The inputs of a probe, as each work-item sees them.

use crate::support::collective::Layout;
use cl_utest::bytemuck::{self, Pod};
use cl_utest::{NdRange, Test, Type};

pub const ITEMS: usize = 72;
pub type Words = [u32; 16];

/// What one work-item starts with.
pub struct Item {
    pub i: u32,
    pub x: u32,
    pub y: u32,
    pub words: Words,
    /// Its place in `group`.
    pub lane: usize,
    /// The `x` of each member of its work-group, or with `Probe::in_sub_groups` of its sub-group.
    pub group: Vec<u32>,
    /// With `Probe::in_sub_groups`, the largest size of a sub-group.
    pub max_size: usize,
}

impl Item {
    /// The value at a byte offset in its words.
    pub fn at<T: Pod>(&self, offset: usize) -> T {
        bytemuck::pod_read_unaligned(&bytemuck::bytes_of(&self.words)[offset..][..size_of::<T>()])
    }

    /// The `x` of the member that comes `steps` later in its group, going round.
    pub fn neighbour(&self, steps: usize) -> u32 {
        self.group[(self.lane + steps) % self.group.len()]
    }
}

/// Random words. The first work-items have boundary values for `x`, and the last has two equal values.
pub fn inputs(t: &Test) -> Vec<Words> {
    let mut words = t.random::<Words>(ITEMS);
    words.iter_mut().zip(Type::Uint.boundaries()).for_each(|(words, boundary)| words[0] = boundary as u32);
    words[ITEMS - 1][1] = words[ITEMS - 1][0];
    words
}

pub fn items(words: &[Words], range: NdRange, sub_groups: Option<&Layout>) -> Vec<Item> {
    let groups = sub_groups.map_or_else(|| range.groups(), |layout| layout.groups.clone());
    let member = |members: &[usize], lane: usize| {
        let i = members[lane];
        let group = members.iter().map(|&member| words[member][0]).collect();
        let max_size = sub_groups.map_or(members.len(), |layout| layout.max_of(i));
        Item { i: i as u32, x: words[i][0], y: words[i][1], words: words[i], lane, group, max_size }
    };
    let mut items: Vec<Item> = groups.iter().flat_map(|it| (0..it.len()).map(|lane| member(it, lane))).collect();
    items.sort_by_key(|item| item.i);
    items
}
