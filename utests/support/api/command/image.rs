//! Commands on images.

use super::{Command, Mapping, holding, map_flags};
use cl_utest::{Data, Handle, Outcome, Result, call, create};

/// A box of an image, in the coordinates of the API.
#[derive(Clone, Copy, Debug)]
pub struct Texels {
    pub origin: [usize; 3],
    pub region: [usize; 3],
}

/// The size of the widest format's element.
const LARGEST_TEXEL: usize = 16;

impl Texels {
    /// Host memory that is enough for the box in any format.
    pub fn room(self, [row, slice]: [usize; 2]) -> usize {
        let row = row.max(self.region[0] * LARGEST_TEXEL);
        slice.max(row * self.region[1]) * self.region[2]
    }
}

impl Command<'_> {
    /// `host` must have [`Texels::room`].
    pub fn read_image(self, image: &Handle, at: Texels, pitches: [usize; 2], host: &Data<u8>) -> Outcome {
        let host = holding(host, at.room(pitches));
        enqueue!(self, clEnqueueReadImage(image, self.blocking, &at.origin, &at.region, pitches[0], pitches[1], host))
    }

    /// `host` must have [`Texels::room`].
    pub fn write_image(self, image: &Handle, at: Texels, pitches: [usize; 2], host: &Data<u8>) -> Outcome {
        let host = holding(host, at.room(pitches));
        enqueue!(self, clEnqueueWriteImage(image, self.blocking, &at.origin, &at.region, pitches[0], pitches[1], host))
    }

    pub fn fill_image(self, image: &Handle, at: Texels, colour: [u32; 4]) -> Outcome {
        enqueue!(self, clEnqueueFillImage(image, Data::new(&colour).lasting(), &at.origin, &at.region))
    }

    pub fn copy_image(self, (from, at): (&Handle, Texels), (to, origin): (&Handle, [usize; 3])) -> Outcome {
        enqueue!(self, clEnqueueCopyImage(from, to, &at.origin, &origin, &at.region))
    }

    pub fn image_to_buffer(self, (image, at): (&Handle, Texels), buffer: &Handle, offset: usize) -> Outcome {
        enqueue!(self, clEnqueueCopyImageToBuffer(image, buffer, &at.origin, &at.region, offset))
    }

    pub fn buffer_to_image(self, buffer: &Handle, offset: usize, (image, at): (&Handle, Texels)) -> Outcome {
        enqueue!(self, clEnqueueCopyBufferToImage(buffer, image, offset, &at.origin, &at.region))
    }

    /// Maps a box, and gives its row and slice pitches too. `span` turns those into the bytes that
    /// the box spans.
    pub fn map_image(
        self,
        image: &Handle,
        flags: u64,
        at: Texels,
        span: impl FnOnce([usize; 2]) -> Result<usize>,
    ) -> Result<(Mapping<'_>, [usize; 2])> {
        let (pitches, flags) = (Data::<usize>::poisoned(2), map_flags(flags));
        let (row, slice) = (pitches.at(0), pitches.at(1));
        let pointer =
            enqueue!(create, self, clEnqueueMapImage(image, self.blocking, flags, &at.origin, &at.region, row, slice))?;
        let pitches = [pitches[0], pitches[1]];
        // SAFETY: the box is mapped until `unmap` consumes the view, which cannot outlive the image.
        let bytes = unsafe { Data::view(&pointer, span(pitches)?) }?;
        Ok((Mapping { pointer, memory: image, bytes }, pitches))
    }
}
