//! Commands on images.

use super::{Command, start_of};
use crate::cl::api::flags::map_flags;
use crate::cl::api::{Image, Mapping, Pending, Texels};
use crate::{Data, Handle, Outcome, Result};

impl<'a> Command<'a> {
    /// `clEnqueueReadImage`.
    pub fn read_image(
        mut self,
        image: &Image,
        at: Texels,
        pitches @ [row, slice]: [usize; 2],
        host: Data<u8>,
    ) -> Result<Pending<'a, Data<u8>>> {
        let start = start_of(&host, image.span(at, pitches));
        enqueue!(self, clEnqueueReadImage(image, self.blocking, &at.origin, &at.region, row, slice, start))?;
        Ok(self.using(host))
    }

    /// `clEnqueueWriteImage`.
    pub fn write_image(
        mut self,
        image: &Image,
        at: Texels,
        pitches @ [row, slice]: [usize; 2],
        host: Data<u8>,
    ) -> Result<Pending<'a, Data<u8>>> {
        let start = start_of(&host, image.span(at, pitches));
        enqueue!(self, clEnqueueWriteImage(image, self.blocking, &at.origin, &at.region, row, slice, start))?;
        Ok(self.using(host))
    }

    /// `clEnqueueFillImage`, with the bits of the colour's components. The driver has to copy them, so they are
    /// overwritten after the call.
    pub fn fill_image(mut self, image: &Image, at: Texels, colour: [u32; 4]) -> Outcome {
        let mut passed = Data::new(&colour);
        enqueue_or_record!(
            self,
            clEnqueueFillImage | clCommandFillImageKHR(image, passed.lasting(), &at.origin, &at.region)
        )?;
        passed.write(0, &colour.map(|bits| !bits));
        Ok(())
    }

    /// `clEnqueueCopyImage`.
    pub fn copy_image(mut self, (from, at): (&Image, Texels), (to, origin): (&Image, [usize; 3])) -> Outcome {
        enqueue_or_record!(self, clEnqueueCopyImage | clCommandCopyImageKHR(from, to, &at.origin, &origin, &at.region))
    }

    /// `clEnqueueCopyImageToBuffer`.
    pub fn image_to_buffer(mut self, (image, at): (&Image, Texels), buffer: &Handle, offset: usize) -> Outcome {
        enqueue_or_record!(
            self,
            clEnqueueCopyImageToBuffer | clCommandCopyImageToBufferKHR(image, buffer, &at.origin, &at.region, offset)
        )
    }

    /// `clEnqueueCopyBufferToImage`.
    pub fn buffer_to_image(mut self, buffer: &Handle, offset: usize, (image, at): (&Image, Texels)) -> Outcome {
        enqueue_or_record!(
            self,
            clEnqueueCopyBufferToImage | clCommandCopyBufferToImageKHR(buffer, image, offset, &at.origin, &at.region)
        )
    }

    /// `clEnqueueMapImage`.
    pub fn map_image<'m>(mut self, image: &'m Image, flags: u64, at: Texels) -> Result<Pending<'a, Mapping<'m>>> {
        let pitches = Data::<usize>::poisoned(2);
        let (row, slice) = (pitches.at(0), pitches.at(1));
        let pointer = enqueue!(
            create,
            self,
            clEnqueueMapImage(image, self.blocking, map_flags(flags), &at.origin, &at.region, row, slice)
        )?;
        let pitches = [pitches[0], pitches[1]];
        // SAFETY: the driver has just mapped the box, with these pitches.
        let mut mapping = unsafe { Mapping::new(pointer, image, flags, image.mapped_span(at, pitches)) };
        mapping.pitches = pitches;
        Ok(Pending::new(mapping, self.completion(), drop))
    }
}
