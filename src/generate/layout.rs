//! Where the integers of a value lie in memory, and what the host puts there.

use super::plan::{Member, Plan, Space, Ty, VariableId};
use crate::{RecordLayout, TypeLayout};

/// The `uint`s of a buffer start below this, which a compiler cannot know.
pub const INPUT_LIMIT: u32 = 100;
/// As [`INPUT_LIMIT`], for arguments.
pub const ARGUMENT_LIMIT: u32 = 6;
/// The size of `ulong16`.
pub const LARGEST_ARGUMENT: usize = 128;

/// One integer within a value.
#[derive(Clone, Copy)]
pub struct Leaf {
    pub offset: usize,
    pub bytes: usize,
}

pub struct Layout {
    pub size: usize,
    pub align: usize,
    /// The bytes that a rounded struct ends with.
    pub filler: usize,
    pub leaves: Vec<Leaf>,
}

impl Leaf {
    pub fn truncate(self, value: u64) -> u64 {
        value & u64::MAX >> (64 - 8 * self.bytes)
    }
}

impl Layout {
    pub fn has_padding(&self) -> bool {
        self.leaves.iter().map(|leaf| leaf.bytes).sum::<usize>() < self.size
    }

    /// The memory of consecutive values, given the leaves of each in turn. Padding is zero.
    pub fn encode(&self, values: &[u64]) -> Vec<u8> {
        let mut memory = vec![0; values.len() / self.leaves.len() * self.size];
        for (element, values) in memory.chunks_mut(self.size).zip(values.chunks(self.leaves.len())) {
            for (leaf, value) in self.leaves.iter().zip(values) {
                let skipped = if cfg!(target_endian = "big") { 8 - leaf.bytes } else { 0 };
                element[leaf.offset..][..leaf.bytes].copy_from_slice(&value.to_ne_bytes()[skipped..][..leaf.bytes]);
            }
        }
        memory
    }
}

impl Plan {
    pub fn layout(&self, ty: Ty) -> Layout {
        let declared = match ty {
            Ty::Unsigned { bytes } => {
                return Layout { size: bytes, align: bytes, filler: 0, leaves: vec![Leaf { offset: 0, bytes }] };
            }
            Ty::Struct(index) => &self.structs[index],
        };
        let members: Vec<(Layout, usize)> =
            declared.members.iter().map(|member| (self.layout(member.ty), member.array.unwrap_or(1))).collect();
        let record = RecordLayout::of_struct(members.iter().map(|(inner, length)| {
            TypeLayout { size: inner.size, alignment: inner.align }.array(*length).as_member(declared.packed)
        }));
        let mut leaves = Vec::new();
        for ((inner, length), offset) in members.iter().zip(record.offsets) {
            for start in (0..*length).map(|index| offset + index * inner.size) {
                leaves.extend(inner.leaves.iter().map(|leaf| Leaf { offset: start + leaf.offset, ..*leaf }));
            }
        }
        let natural = record.whole.size;
        let size = if declared.rounded { natural.next_power_of_two() } else { natural };
        let filler = if size > natural { size - record.end } else { 0 };
        Layout { size, align: record.whole.alignment, filler, leaves }
    }

    pub fn leaf_count(&self, ty: Ty) -> usize {
        self.members(ty)
            .iter()
            .map(|member| self.leaf_count(member.ty) * member.array.unwrap_or(1))
            .sum::<usize>()
            .max(1)
    }

    /// None for an integer.
    pub fn members(&self, ty: Ty) -> &[Member] {
        match ty {
            Ty::Unsigned { .. } => &[],
            Ty::Struct(index) => &self.structs[index].members,
        }
    }

    pub fn member(&self, id: usize) -> &Member {
        let mut all = self.structs.iter().flat_map(|declared| &declared.members);
        all.find(|member| member.id == id).expect("paths name only members that exist")
    }

    /// Whether a value of `outer` is or holds one of `inner`.
    pub fn holds(&self, outer: Ty, inner: Ty) -> bool {
        outer == inner || self.members(outer).iter().any(|member| self.holds(member.ty, inner))
    }

    /// The leaves that an argument or a buffer starts with.
    pub fn initial(&self, id: VariableId) -> Vec<u64> {
        let variable = self.variables[id];
        let is_argument = variable.space == Space::Argument;
        let leaves = self.layout(variable.ty).leaves;
        let count = leaves.len() * if is_argument { 1 } else { self.launch.elements() };
        let value = |(index, leaf): (usize, &Leaf)| {
            let bits = scramble((id << 24 | index) as u64);
            match variable.ty {
                Ty::Struct(_) => leaf.truncate(bits),
                Ty::Unsigned { .. } => bits % u64::from(if is_argument { ARGUMENT_LIMIT } else { INPUT_LIMIT }),
            }
        };
        leaves.iter().cycle().take(count).enumerate().map(value).collect()
    }

    /// The leaves of a struct's literal.
    pub fn literal(&self, index: usize) -> Vec<u64> {
        (0..self.leaf_count(Ty::Struct(index)) as u64).map(|leaf| (11 + 7 * leaf) % 251).collect()
    }
}

/// The output function of SplitMix64.
fn scramble(number: u64) -> u64 {
    let mixed = number.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let mixed = (mixed ^ mixed >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    mixed ^ mixed >> 31
}
