//! Where the scalars of a value lie in memory.

use super::plan::{Member, Plan, Ty};
use crate::{RecordLayout, Type, TypeLayout};

/// The size of `ulong16`.
pub const LARGEST_ARGUMENT: usize = 128;

/// The evaluator keeps a pointer as a variable, an element and an index.
pub const POINTER_LEAVES: usize = 3;

/// One scalar within a value.
#[derive(Clone, Copy)]
pub struct Leaf {
    pub offset: usize,
    pub element: Type,
}

pub struct Layout {
    pub size: usize,
    pub align: usize,
    /// The bytes that a rounded struct ends with.
    pub filler: usize,
    pub leaves: Vec<Leaf>,
}

impl Layout {
    pub fn has_padding(&self) -> bool {
        self.leaves.iter().map(|leaf| leaf.element.size()).sum::<usize>() < self.size
    }

    /// The memory of consecutive values, given the leaves of each in turn. Padding is zero.
    pub fn encode(&self, values: &[u64]) -> Vec<u8> {
        let mut memory = vec![0; values.len() / self.leaves.len() * self.size];
        for (element, values) in memory.chunks_mut(self.size).zip(values.chunks(self.leaves.len())) {
            for (leaf, value) in self.leaves.iter().zip(values) {
                let bytes = leaf.element.size();
                let skipped = if cfg!(target_endian = "big") { 8 - bytes } else { 0 };
                element[leaf.offset..][..bytes].copy_from_slice(&value.to_ne_bytes()[skipped..][..bytes]);
            }
        }
        memory
    }
}

impl Plan {
    pub fn layout(&self, ty: Ty) -> Layout {
        let declared = match ty {
            Ty::Number(vector) | Ty::Array(vector, _) => {
                let (element, size) = (vector.element, vector.size());
                let leaf = move |index, lane| Leaf { offset: index * size + lane * element.size(), element };
                let leaves = (0..ty.length()).flat_map(|index| (0..vector.width).map(move |lane| leaf(index, lane)));
                return Layout { size: size * ty.length(), align: size, filler: 0, leaves: leaves.collect() };
            }
            Ty::Pointer(_) => unreachable!("no pointer is kept in memory that the host sees"),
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
        let of_member = |member: &Member| self.leaf_count(member.ty) * member.array.unwrap_or(1);
        match ty {
            Ty::Number(vector) | Ty::Array(vector, _) => vector.width * ty.length(),
            Ty::Struct(_) => self.members(ty).iter().map(of_member).sum(),
            Ty::Pointer(_) => POINTER_LEAVES,
        }
    }

    /// None but for a struct.
    pub fn members(&self, ty: Ty) -> &[Member] {
        match ty {
            Ty::Struct(index) => &self.structs[index].members,
            _ => &[],
        }
    }

    pub fn member(&self, id: usize) -> &Member {
        let mut all = self.structs.iter().flat_map(|declared| &declared.members);
        all.find(|member| member.id == id).expect("paths name only members that exist")
    }

    /// Whether a value of `outer` is, holds or points to one of `inner`.
    pub fn holds(&self, outer: Ty, inner: Ty) -> bool {
        outer == inner
            || outer.numbers().map(Ty::Number) == Some(inner)
            || self.members(outer).iter().any(|member| self.holds(member.ty, inner))
    }
}
