//! Memory objects, and awkward places in them.

use super::Inventor;
use crate::api::{Rect, Texels};
use crate::sequence::feature::Feature;
use crate::sequence::model::{Kind, Memory, Shape};
use crate::sequence::step::{Creation, ImageLayout, Name, Operation, Part, Place};
use opencl_sys::*;

/// The types of image that have their own memory, and how many axes their regions have.
const IMAGE_TYPES: [(u32, usize); 6] = [
    (CL_MEM_OBJECT_IMAGE1D, 1),
    (CL_MEM_OBJECT_IMAGE1D_ARRAY, 2),
    (CL_MEM_OBJECT_IMAGE2D, 2),
    (CL_MEM_OBJECT_IMAGE2D, 2),
    (CL_MEM_OBJECT_IMAGE2D_ARRAY, 3),
    (CL_MEM_OBJECT_IMAGE3D, 3),
];

impl Inventor<'_> {
    /// From 1 to `most`, which itself is likely.
    pub(super) fn up_to(&self, most: usize) -> usize {
        if self.random.percent(20) { most } else { 1 + self.random.below(most) }
    }

    /// From 0 to `most`. Both ends are likely.
    pub(super) fn offset(&self, most: usize) -> usize {
        if self.random.percent(20) { 0 } else { self.up_to(most + 1) - 1 }
    }

    pub(super) fn any_memory(&self, is_wanted: impl Fn(&Memory) -> bool) -> Option<(Name, Memory)> {
        let name = self.any(|kind| matches!(kind, Kind::Memory(memory) if is_wanted(memory)))?;
        Some((name, *self.model.memory(name)?))
    }

    fn access_flags(&self) -> u64 {
        let some_of = |flags: &[u64]| if self.uses(Feature::AccessFlags, 40) { self.random.one_of(flags) } else { 0 };
        some_of(&[CL_MEM_READ_WRITE, CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY])
            | some_of(&[CL_MEM_HOST_READ_ONLY, CL_MEM_HOST_WRITE_ONLY, CL_MEM_HOST_NO_ACCESS])
    }

    pub(super) fn buffer(&mut self) -> Option<()> {
        let size = match self.random.below(50) {
            0 => 4096 + self.random.below(4096),
            _ if self.has(Feature::SubBuffers) => self.caps.alignment + self.up_to(3 * self.caps.alignment),
            _ => self.up_to(512),
        };
        let source = if self.uses(Feature::HostPointers, 70) {
            let (used, allocated) = (CL_MEM_USE_HOST_PTR, CL_MEM_ALLOC_HOST_PTR);
            self.random.one_of(&[used, used, allocated, allocated | CL_MEM_COPY_HOST_PTR])
        } else {
            self.usually_copied()
        };
        self.create(Creation::Buffer { size, flags: source | self.access_flags() }).map(drop)
    }

    /// Undefined bytes can show no bug.
    fn usually_copied(&self) -> u64 {
        if self.random.percent(85) { CL_MEM_COPY_HOST_PTR } else { 0 }
    }

    pub(super) fn sub_buffer(&mut self) -> Option<()> {
        let (parent, whole) = self.any_memory(|memory| memory.shape == Shape::Buffer && memory.parent.is_none())?;
        let origin = self.random.below(whole.size.div_ceil(self.caps.alignment)) * self.caps.alignment;
        let size = self.up_to(whole.size - origin);
        self.create(Creation::SubBuffer { parent, origin, size, flags: self.access_flags() }).map(drop)
    }

    pub(super) fn image(&mut self) -> Option<()> {
        let element_size = self.random.one_of(&[4, 8, 16]);
        if self.uses(Feature::ImageBuffers, 60) {
            let (buffer, whole) = self.any_memory(|it| it.shape == Shape::Buffer && it.size >= element_size)?;
            let extent = [self.up_to(whole.size / element_size), 1, 1];
            let layout = ImageLayout { kind: CL_MEM_OBJECT_IMAGE1D_BUFFER, extent, element_size };
            return self.create(Creation::Image { layout, flags: 0, buffer: Some(buffer) }).map(drop);
        }
        let (kind, axes) = self.random.one_of(&IMAGE_TYPES);
        // A 3D image of depth 1 is not valid in every version.
        let extent = std::array::from_fn(|axis| if axis < axes { 1 + self.up_to([8, 4, 3][axis]) } else { 1 });
        let (layout, flags) = (ImageLayout { kind, extent, element_size }, self.usually_copied() | self.access_flags());
        self.create(Creation::Image { layout, flags, buffer: None }).map(drop)
    }

    pub(super) fn svm(&mut self) -> Option<()> {
        let (size, is_fine_grained) = (self.up_to(512), self.random.percent(40) && self.caps.has_fine_grained_svm);
        let memory = self.create(Creation::Svm { size, is_fine_grained })?;
        let to = Place { memory, part: Part::Range { offset: 0, size } };
        self.enqueue(Operation::Write { to, host: Rect::default(), seed: memory })
    }

    /// `size` bytes somewhere in the memory.
    pub(super) fn range(&self, memory: &Memory, size: usize) -> Option<Part> {
        Some(Part::Range { offset: self.offset(memory.size.checked_sub(size)?), size })
    }

    /// A region somewhere in the image.
    pub(super) fn texels(&self, layout: ImageLayout, region: [usize; 3]) -> Part {
        let origin = std::array::from_fn(|axis| self.offset(layout.extent[axis] - region[axis]));
        Part::Texels(Texels { origin, region })
    }

    pub(super) fn region(&self, most: [usize; 3]) -> [usize; 3] {
        most.map(|most| self.up_to(most))
    }

    /// A box that lies within its rows and slices.
    pub(super) fn rect(&self, [width, height, _]: [usize; 3]) -> Rect {
        if self.random.percent(15) {
            return Rect::default();
        }
        let origin = [self.offset(7), self.offset(2), self.offset(1)];
        let row = origin[0] + width + self.offset(3);
        Rect::new(origin, row, row * (origin[1] + height + self.offset(1)))
    }

    pub(super) fn part(&self, memory: &Memory, may_be_box: bool) -> Option<Part> {
        match memory.shape {
            Shape::Image(layout) => Some(self.texels(layout, self.region(layout.extent))),
            Shape::Buffer if may_be_box && self.uses(Feature::Rectangles, 60) => {
                let region = self.region([9, 3, 3]);
                Some(Part::Box { rect: self.rect(region), region })
            }
            _ => self.range(memory, self.up_to(memory.size)),
        }
    }

    /// Where the host memory of a read or a write has the part.
    pub(super) fn host_rect(&self, memory: &Memory, part: Part) -> Rect {
        let region @ [width, height, _] = memory.region(part);
        let Shape::Image(layout) = memory.shape else {
            return if matches!(part, Part::Box { .. }) { self.rect(region) } else { Rect::default() };
        };
        let row = width + layout.element_size * self.offset(2);
        match layout.kind {
            CL_MEM_OBJECT_IMAGE2D => Rect::new([0; 3], row, 0),
            CL_MEM_OBJECT_IMAGE2D_ARRAY | CL_MEM_OBJECT_IMAGE3D => {
                Rect::new([0; 3], row, row * (height + self.offset(1)))
            }
            _ => Rect::default(),
        }
    }
}
