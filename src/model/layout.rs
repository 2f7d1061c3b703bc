//! How OpenCL C lays out types in memory.

use super::Vector;

/// The size and alignment of a type or of a member, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TypeLayout {
    /// What `sizeof` gives.
    pub size: usize,
    /// Its address is a multiple of this.
    pub alignment: usize,
}

impl TypeLayout {
    /// A scalar or a vector, which is aligned to its size.
    pub fn of(vector: impl Into<Vector>) -> Self {
        let size = vector.into().size();
        Self { size, alignment: size }
    }

    /// An array of `length` of these.
    pub fn array(self, length: usize) -> Self {
        Self { size: self.size * length, ..self }
    }

    /// As a member of a struct or union. `packed` removes its alignment, and leaves its inside as it is.
    pub fn as_member(self, packed: bool) -> Self {
        if packed { Self { alignment: 1, ..self } } else { self }
    }

    /// With `aligned(least)`. That pads a type, which takes [`padded`](Self::padded) too, but not a member.
    pub fn aligned(self, least: usize) -> Self {
        Self { alignment: self.alignment.max(least), ..self }
    }

    /// With the size rounded up to the alignment.
    pub fn padded(self) -> Self {
        Self { size: self.size.next_multiple_of(self.alignment), ..self }
    }
}

/// Where the members of a struct or union lie.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RecordLayout {
    /// Of the struct or union itself.
    pub whole: TypeLayout,
    /// Of each member.
    pub offsets: Vec<usize>,
    /// Where the padding after the members starts.
    pub end: usize,
}

impl RecordLayout {
    /// Each member starts at the first multiple of its alignment after the one before.
    pub fn of_struct(members: impl IntoIterator<Item = TypeLayout>) -> Self {
        Self::new(members, |end, member| end.next_multiple_of(member.alignment))
    }

    /// Each member starts at 0.
    pub fn of_union(members: impl IntoIterator<Item = TypeLayout>) -> Self {
        Self::new(members, |_, _| 0)
    }

    fn new(members: impl IntoIterator<Item = TypeLayout>, offset_after: fn(usize, TypeLayout) -> usize) -> Self {
        let mut unpadded = TypeLayout { size: 0, alignment: 1 };
        let mut offsets = Vec::new();
        for member in members {
            let offset = offset_after(unpadded.size, member);
            offsets.push(offset);
            unpadded.size = unpadded.size.max(offset + member.size);
            unpadded = unpadded.aligned(member.alignment);
        }
        Self { whole: unpadded.padded(), offsets, end: unpadded.size }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Type::{Char, Short};

    fn members() -> [TypeLayout; 3] {
        [TypeLayout::of(Char), TypeLayout::of(Vector::new(Short, 3)), TypeLayout::of(Char).array(9)]
    }

    fn record(size: usize, alignment: usize, offsets: [usize; 3], end: usize) -> RecordLayout {
        RecordLayout { whole: TypeLayout { size, alignment }, offsets: offsets.into(), end }
    }

    #[test]
    fn a_struct_is_padded_unless_packed() {
        assert_eq!(RecordLayout::of_struct(members()), record(32, 8, [0, 8, 16], 25));
        let packed = members().map(|member| member.as_member(true));
        assert_eq!(RecordLayout::of_struct(packed), record(18, 1, [0, 1, 9], 18));
    }

    #[test]
    fn a_union_is_its_largest_member_padded_to_its_strictest() {
        assert_eq!(RecordLayout::of_union(members()), record(16, 8, [0; 3], 9));
    }
}
