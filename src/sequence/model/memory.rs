//! Buffers, images and SVM allocations, as windows on stores of bytes.

use super::{Model, require};
use crate::api::{Rect, Texels};
use crate::sequence::step::{ImageLayout, Name, Part, Place};
use opencl_sys::*;
use std::ops::Range;

/// A byte is absent where the specification leaves it undefined.
pub type Bytes = Vec<Option<u8>>;

pub const KERNEL_ACCESS: u64 = CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY;
pub const HOST_ACCESS: u64 = CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS;

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Buffer,
    Image(ImageLayout),
    Svm,
}

#[derive(Clone, Copy)]
pub struct Memory {
    pub shape: Shape,
    pub store: usize,
    /// Where it starts in the store.
    pub origin: usize,
    pub size: usize,
    /// With those that it inherits.
    pub flags: u64,
    pub parent: Option<Name>,
}

/// Some bytes of a store, in the order of their tightly packed copy.
#[derive(Clone)]
pub struct Span {
    pub store: usize,
    pub offsets: Vec<usize>,
}

/// A command's use of a memory object. It counts for the whole object, since a driver may move that as one.
#[derive(Clone)]
pub struct Access {
    pub store: usize,
    pub bytes: Range<usize>,
    pub writes: bool,
}

impl Access {
    pub fn conflicts(&self, other: &Self) -> bool {
        self.store == other.store && (self.writes || other.writes) && overlap(&self.bytes, &other.bytes)
    }
}

pub fn overlap(a: &Range<usize>, b: &Range<usize>) -> bool {
    a.start < b.end && b.start < a.end
}

impl Span {
    /// From its first byte to its last.
    pub fn hull(&self) -> Range<usize> {
        self.offsets[0]..self.offsets[self.offsets.len() - 1] + 1
    }
}

impl Memory {
    pub fn host_may_read(&self) -> bool {
        self.flags & (CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS) == 0
    }

    pub fn host_may_write(&self) -> bool {
        self.flags & (CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS) == 0
    }

    pub fn whole(&self) -> Part {
        match self.shape {
            Shape::Image(layout) => Part::Texels(Texels { origin: [0; 3], region: layout.extent }),
            _ => Part::Range { offset: 0, size: self.size },
        }
    }

    /// The bytes in a row of the part, its rows and its slices.
    pub fn region(&self, part: Part) -> [usize; 3] {
        match (part, self.shape) {
            (Part::Range { size, .. }, _) => [size, 1, 1],
            (Part::Texels(Texels { region: [width, height, depth], .. }), Shape::Image(layout)) => {
                [width * layout.element_size, height, depth]
            }
            (Part::Box { region, .. } | Part::Texels(Texels { region, .. }), _) => region,
        }
    }

    pub(super) fn access(&self, writes: bool) -> Access {
        Access { store: self.store, bytes: self.origin..self.origin + self.size, writes }
    }

    /// Absent unless the part suits the object and lies within it.
    pub(super) fn span(&self, part: Part) -> Option<Span> {
        let rect = match (part, self.shape) {
            (Part::Range { offset, .. }, Shape::Buffer | Shape::Svm) => Rect::new([offset, 0, 0], 0, 0),
            (Part::Box { rect, .. }, Shape::Buffer) => rect,
            (Part::Texels(Texels { origin, region }), Shape::Image(ImageLayout { extent, element_size, .. })) => {
                require((0..3).all(|axis| origin[axis] + region[axis] <= extent[axis]))?;
                let row = extent[0] * element_size;
                Rect::new([origin[0] * element_size, origin[1], origin[2]], row, row * extent[1])
            }
            _ => return None,
        };
        let region = self.region(part);
        require((1..=self.size).contains(&rect.end(region)))?;
        Some(Span { store: self.store, offsets: rect.offsets(region).map(|offset| self.origin + offset).collect() })
    }
}

impl Model {
    pub(super) fn locate(&self, place: Place) -> Option<(&Memory, Span)> {
        let memory = self.memory(place.memory)?;
        Some((memory, memory.span(place.part)?))
    }

    pub(super) fn new_store(&mut self, bytes: Bytes) -> usize {
        self.stores.push(bytes);
        self.stores.len() - 1
    }

    pub(super) fn load(&self, span: &Span) -> Bytes {
        span.offsets.iter().map(|&offset| self.stores[span.store][offset]).collect()
    }
}
