//! Maps, what the host writes to them, and unmaps.

use super::commands::{Queued, enqueue};
use super::{Shown, Thread};
use crate::api::{self, Rect, map_flags};
use crate::sequence::model::{Kind, Shape, written_to_map};
use crate::sequence::step::{Name, Part, Place, bytes_of};
use crate::{Data, Handle, Outcome, Result};

impl Thread<'_, '_> {
    /// Gives the pointer, unless the memory is SVM, and the mapped bytes.
    pub(super) fn map(&self, on: Queued, at: Place, flags: u64) -> Result<(Option<Handle>, Shown)> {
        let (object, memory) = (self.handle(at.memory), self.memory(at.memory));
        let (region, blocking, flags) = (memory.region(at.part), on.blocking, map_flags(flags));
        let (pointer, rect) = match (at.part, memory.shape) {
            (Part::Range { offset, size }, Shape::Svm) => {
                enqueue!(on, clEnqueueSVMMap(blocking, flags, object.at(offset), size))?;
                (None, Rect::new([offset, 0, 0], 0, 0))
            }
            (Part::Range { offset, size }, _) => {
                let pointer = enqueue!(create, on, clEnqueueMapBuffer(object, blocking, flags, offset, size))?;
                if let Some(host) = self.host_memory.get(&memory.parent.unwrap_or(at.memory)) {
                    self.t.expect_mapped_at(&pointer, host.at(memory.origin + offset))?;
                }
                (Some(pointer), Rect::default())
            }
            (Part::Texels(texels), Shape::Image(layout)) => {
                let pitches = Data::<usize>::poisoned(2);
                let (origin, row, slice) = (&texels.origin, pitches.at(0), pitches.at(1));
                let pointer = enqueue!(
                    create,
                    on,
                    clEnqueueMapImage(object, blocking, flags, origin, &texels.region, row, slice)
                )?;
                let pitches = [pitches[0], pitches[1]];
                api::mapped_span(layout.kind, layout.element_size, texels, pitches)?;
                (Some(pointer), Rect::of_image(layout.kind, pitches))
            }
            _ => unreachable!("no call maps a box"),
        };
        // SAFETY: the region has just been mapped. It is used only between the map's completion and the unmap.
        let data = unsafe { Data::view(pointer.as_ref().unwrap_or(object), rect.end(region)) }?;
        Ok((pointer, Shown { data, offsets: rect.offsets(region).collect() }))
    }

    fn place_and_flags(&self, name: Name) -> (Place, u64) {
        let Kind::Mapping(mapping) = self.model.kind(name) else { unreachable!("the model has checked the kind") };
        (mapping.at, mapping.flags)
    }

    /// The last use of a map's bytes.
    pub(super) fn write_to_map(&mut self, mapping: Name) {
        let (at, flags) = self.place_and_flags(mapping);
        let region @ [width, ..] = self.memory(at.memory).region(at.part);
        let Some(Shown { mut data, offsets }) = self.shown.remove(&mapping) else { return };
        for (row, bytes) in bytes_of(mapping, written_to_map(flags, region)).chunks(width).enumerate() {
            data.write(offsets[row * width], bytes);
        }
    }

    pub(super) fn unmap(&self, on: Queued, mapping: Name) -> Outcome {
        let (at, _) = self.place_and_flags(mapping);
        match (at.part, self.memory(at.memory).shape) {
            (Part::Range { offset, .. }, Shape::Svm) => {
                enqueue!(on, clEnqueueSVMUnmap(self.handle(at.memory).at(offset)))
            }
            _ => enqueue!(on, clEnqueueUnmapMemObject(self.handle(at.memory), self.handle(mapping).at(0))),
        }
    }
}
