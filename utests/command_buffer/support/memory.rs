//! Memory of each kind that a command can use, all with the same number of bytes.

use super::device::skip_unless;
use cl_utest::api::{HostMemory, Image, Rect, SvmAllocation, Texels, create_buffer, create_sub_buffer, finish, on};
use cl_utest::sys::*;
use cl_utest::{Arg, At, Data, Handle, ImageDescription, NULL, Need, Outcome, Result, Test, Version, constant};

pub const TEXEL: usize = 4;
pub const SIZE: usize = 240 * TEXEL;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Buffer,
    /// Kernels may only read it, which does not bind other commands.
    ReadOnlyBuffer,
    HostBuffer,
    /// The host reaches it through its parent.
    SubBuffer,
    Image1d,
    Image1dArray,
    Image1dBuffer,
    Image2d,
    Image2dArray,
    Image3d,
    Svm,
    /// NULL is passed in its place.
    Null,
}

impl Kind {
    /// All texels of an image of this kind.
    pub const fn whole(self) -> Texels {
        let region = match self {
            Self::Image1dArray | Self::Image2d => [16, 15, 1],
            Self::Image2dArray | Self::Image3d => [8, 6, 5],
            _ => [240, 1, 1],
        };
        Texels { origin: [0; 3], region }
    }

    /// Where a box of texels lies among an image's bytes, and its size in bytes, rows and slices.
    pub fn bytes_of(self, Texels { origin: [x, y, z], region: [width, height, depth] }: Texels) -> (Rect, [usize; 3]) {
        let [columns, rows, _] = self.whole().region;
        (Rect::new([x * TEXEL, y, z], columns * TEXEL, columns * rows * TEXEL), [width * TEXEL, height, depth])
    }

    fn description(self, buffer: Option<&Handle>) -> ImageDescription<'_> {
        let [x, y, z] = self.whole().region;
        let (kind, extent) = match self {
            Self::Image1d => (constant!(CL_MEM_OBJECT_IMAGE1D), [x, 0, 0, 0]),
            Self::Image1dArray => (constant!(CL_MEM_OBJECT_IMAGE1D_ARRAY), [x, 0, 0, y]),
            Self::Image1dBuffer => (constant!(CL_MEM_OBJECT_IMAGE1D_BUFFER), [x, 0, 0, 0]),
            Self::Image2d => (constant!(CL_MEM_OBJECT_IMAGE2D), [x, y, 0, 0]),
            Self::Image2dArray => (constant!(CL_MEM_OBJECT_IMAGE2D_ARRAY), [x, y, 0, z]),
            _ => (constant!(CL_MEM_OBJECT_IMAGE3D), [x, y, z, 0]),
        };
        ImageDescription { kind, extent, pitches: [0; 2], buffer }
    }
}

pub enum Memory<'t> {
    Buffer(Handle),
    SubBuffer { buffer: Handle, parent: Handle, origin: usize },
    Image { image: Image, kind: Kind, _buffer: Option<Handle> },
    Svm(SvmAllocation<'t>, &'t Handle),
    Null,
}

impl<'t> Memory<'t> {
    /// Shared virtual memory is always in the case's context.
    pub fn new(t: &Test<'t>, context: &Handle, kind: Kind) -> Result<Self> {
        let buffer = |flags, size| create_buffer(context, flags, size, None);
        Ok(match kind {
            Kind::Null => Self::Null,
            Kind::Buffer => Self::Buffer(buffer(CL_MEM_READ_WRITE, SIZE)?),
            Kind::ReadOnlyBuffer => Self::Buffer(buffer(CL_MEM_READ_ONLY, SIZE)?),
            Kind::HostBuffer => {
                Self::Buffer(create_buffer(context, CL_MEM_USE_HOST_PTR, SIZE, Some(&HostMemory::poisoned(SIZE)))?)
            }
            Kind::SubBuffer => {
                let origin = 3 * t.device().info::<u32>(CL_DEVICE_MEM_BASE_ADDR_ALIGN)? as usize / 8;
                let parent = buffer(CL_MEM_READ_WRITE, 2 * origin + SIZE)?;
                Self::SubBuffer { buffer: create_sub_buffer(&parent, 0, origin, SIZE)?, parent, origin }
            }
            Kind::Svm => {
                let device = t.device();
                let has_svm = device.version >= Version(2, 0) && device.info::<u64>(CL_DEVICE_SVM_CAPABILITIES)? != 0;
                skip_unless(has_svm, "shared virtual memory")?;
                Self::Svm(t.svm(CL_MEM_READ_WRITE, SIZE)?, t.queue())
            }
            _ => {
                t.require(if kind == Kind::Image3d { Need::Images3d } else { Need::Images })?;
                let backing = (kind == Kind::Image1dBuffer).then(|| buffer(CL_MEM_READ_WRITE, SIZE)).transpose()?;
                let description = kind.description(backing.as_ref());
                let image = Image::new(context, CL_MEM_READ_WRITE, [CL_RGBA, CL_UNSIGNED_INT8], &description, None)?;
                Self::Image { image, kind, _buffer: backing }
            }
        })
    }

    pub fn object(&self) -> Option<&Handle> {
        match self {
            Self::Buffer(buffer) | Self::SubBuffer { buffer, .. } => Some(buffer),
            Self::Image { image, .. } => Some(image),
            Self::Svm(..) | Self::Null => None,
        }
    }

    pub fn address(&self, offset: usize) -> Option<At> {
        if let Self::Svm(memory, _) = self { Some(memory.at(offset)) } else { None }
    }

    /// Replaces all bytes, and waits until any queue sees them.
    pub fn write(&mut self, queue: &Handle, bytes: &[u8]) -> Outcome {
        match self {
            Self::Buffer(buffer) => on(queue).write(buffer, 0, bytes),
            Self::SubBuffer { parent, origin, .. } => on(queue).write(parent, *origin, bytes),
            Self::Image { image, kind, .. } => {
                on(queue).write_image(image, kind.whole(), [0; 2], Data::new(bytes))?.wait().map(drop)
            }
            Self::Svm(memory, own_queue) => memory.write(0, bytes).and_then(|()| finish(own_queue)),
            Self::Null => Ok(()),
        }?;
        finish(queue)
    }

    pub fn expect(&mut self, t: &Test, queue: &Handle, title: &str, expected: &[u8]) -> Outcome {
        let check = |bytes: &Data<u8>| t.expect_bytes(title, bytes, expected);
        match self {
            Self::Buffer(buffer) => check(&on(queue).read(buffer, 0, SIZE)?),
            Self::SubBuffer { parent, origin, .. } => check(&on(queue).read(parent, *origin, SIZE)?),
            Self::Image { image, kind, .. } => {
                check(&on(queue).read_image(image, kind.whole(), [0; 2], Data::poisoned(SIZE))?.wait()?)
            }
            Self::Svm(memory, own_queue) => memory.inspect(check).and_then(|()| finish(own_queue)),
            Self::Null => Ok(()),
        }
    }

    /// Releases a buffer as a step of the test. Other memory is dropped.
    pub fn release(self) -> Outcome {
        match self {
            Self::Buffer(buffer) => buffer.release(),
            Self::SubBuffer { buffer, parent, .. } => parent.release().and_then(|()| buffer.release()),
            _ => Ok(()),
        }
    }
}

impl Arg for Memory<'_> {
    fn set(&self, kernel: &Handle, index: u32) -> Outcome {
        match (self.object(), self.address(0)) {
            (Some(object), _) => object.set(kernel, index),
            (_, Some(address)) => address.set(kernel, index),
            _ => NULL.set(kernel, index),
        }
    }
}
