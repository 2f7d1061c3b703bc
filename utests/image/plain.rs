//! Images whose texels do not matter, for tests of what the API accepts.

use super::kind::{IMAGE_1D_BUFFER, Kind};
use super::tracked::{IMAGES, create, description};
use cl_utest::api::{Image, create_buffer};
use cl_utest::sys::*;
use cl_utest::{Handle, ImageDescription, Result, Test};

/// Every device with images has it. A texel has four bytes.
pub const FORMAT: [u32; 2] = [CL_RGBA, CL_UNSIGNED_INT8];

pub fn usual(kind: Kind) -> ImageDescription<'static> {
    description(kind, kind.size())
}

fn require(t: &Test, kind: Kind) -> cl_utest::Outcome {
    t.require(IMAGES).and_then(|()| kind.require(t))
}

/// An image of the [`usual`] size. That of a buffer inherits the flags from it.
pub fn image(t: &Test, context: &Handle, kind: Kind, flags: u64) -> Result<Image> {
    require(t, kind)?;
    match kind {
        IMAGE_1D_BUFFER => image_of(t, context, &create_buffer(context, flags, 256, None)?, 0),
        _ => Image::new(context, flags, FORMAT, &usual(kind), None),
    }
}

/// The image as a plain memory object. To a reproducer, its creation is still the latest call.
pub fn as_memory(image: Image) -> Result<Handle> {
    cl_utest::untraced(|| image.retain())
}

/// A 1D image of a buffer.
pub fn image_of(t: &Test, context: &Handle, buffer: &Handle, flags: u64) -> Result<Image> {
    require(t, IMAGE_1D_BUFFER)?;
    Image::new(context, flags, FORMAT, &ImageDescription { buffer: Some(buffer), ..usual(IMAGE_1D_BUFFER) }, None)
}

/// An image at the start of much more host memory, so that a command that oversteps it in place harms nothing.
pub fn image_with_margin(t: &Test, kind: Kind) -> Result<Image> {
    if kind == IMAGE_1D_BUFFER {
        return image(t, t.context(), kind, 0);
    }
    require(t, kind)?;
    create(t, CL_MEM_USE_HOST_PTR, FORMAT, &usual(kind), Some(&cl_utest::api::HostMemory::poisoned(1 << 13)))
}
