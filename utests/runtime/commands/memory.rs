//! A few bytes in a buffer, an image or shared virtual memory, behind one interface.

use super::Home;
use cl_utest::api::{Command, Image, MappedPointer, SvmAllocation, Texels, create_buffer, finish, on};
use cl_utest::sys::*;
use cl_utest::{Data, Handle, ImageDescription, Outcome, Result, constant};

pub const BYTES: usize = 64;

/// The texels that hold the first `bytes` bytes of an image.
pub const fn texels(bytes: usize) -> Texels {
    Texels { origin: [0; 3], region: [bytes / 4, 1, 1] }
}

/// One row of texels with [`BYTES`] bytes in all.
pub fn small_image(context: &Handle) -> Result<Image> {
    let (kind, extent) = (constant!(CL_MEM_OBJECT_IMAGE2D), [BYTES / 4, 1, 0, 0]);
    let described = ImageDescription { kind, extent, pitches: [0; 2], buffer: None };
    Image::new(context, 0, [CL_RGBA, CL_UNSIGNED_INT8], &described, None)
}

/// Where a command reads or writes.
#[derive(Clone, Copy, PartialEq)]
pub enum Storage {
    Unused,
    Host,
    /// The region that the command maps.
    Map,
    Buffer,
    Image,
    Svm,
}

pub enum Memory<'t> {
    /// The command brings its own, if it has any.
    None,
    Buffer(Handle),
    Image(Image),
    Svm(SvmAllocation<'t>),
}

/// A map of the start of a [`Memory`].
pub enum Map {
    Object(MappedPointer),
    Svm,
}

impl<'t> Memory<'t> {
    pub fn new(storage: Storage, Home { context, queue }: Home<'t>) -> Result<Self> {
        Ok(match storage {
            Storage::Unused | Storage::Host | Storage::Map => Self::None,
            Storage::Buffer => Self::Buffer(create_buffer(context, 0, BYTES, None)?),
            Storage::Image => Self::Image(small_image(context)?),
            Storage::Svm => Self::Svm(SvmAllocation::in_context(context, queue, CL_MEM_READ_WRITE, BYTES)?),
        })
    }

    pub fn buffer(&self) -> &Handle {
        let Self::Buffer(buffer) = self else { panic!("the command's row names a buffer") };
        buffer
    }

    pub fn image(&self) -> &Image {
        let Self::Image(image) = self else { panic!("the command's row names an image") };
        image
    }

    pub fn svm(&self) -> &SvmAllocation<'t> {
        let Self::Svm(svm) = self else { panic!("the command's row names shared virtual memory") };
        svm
    }

    pub fn write(&self, command: Command, bytes: &[u8; BYTES]) -> Outcome {
        match self {
            Self::Buffer(buffer) => command.write(buffer, 0, bytes),
            Self::Image(image) => command.write_image(image, texels(BYTES), [0; 2], Data::new(bytes)).map(drop),
            _ => command.svm_write((self.svm(), 0), Data::new(bytes)).map(drop),
        }
    }

    pub fn read(&self, queue: &Handle) -> Result<Data<u8>> {
        let (command, host) = (on(queue), Data::poisoned(BYTES));
        match self {
            Self::Buffer(buffer) => command.read_into(buffer, 0, BYTES, host),
            Self::Image(image) => command.read_image(image, texels(BYTES), [0; 2], host),
            _ => command.svm_read((self.svm(), 0), host),
        }?
        .wait()
    }

    pub fn map(&self, command: Command, flags: u64, size: usize) -> Result<Map> {
        match self {
            Self::Buffer(buffer) => Ok(Map::Object(command.map(buffer, flags, 0, size)?.into_pointer())),
            Self::Image(image) => Ok(Map::Object(command.map_image(image, flags, texels(size))?.into_pointer())),
            _ => command.svm_map((self.svm(), 0), flags, size).map(|()| Map::Svm),
        }
    }

    /// The pointer through which the host reaches a map.
    pub fn pointer<'m>(&'m self, map: &'m Map) -> &'m Handle {
        if let Map::Object(mapped) = map { mapped.pointer() } else { self.svm().pointer() }
    }

    pub fn unmap(&self, command: Command, map: Map) -> Outcome {
        match (self, map) {
            (Self::Image(image), Map::Object(mapped)) => command.unmap_pointer(image, mapped),
            (_, Map::Object(mapped)) => command.unmap_pointer(self.buffer(), mapped),
            (_, Map::Svm) => command.svm_unmap((self.svm(), 0)),
        }
    }

    /// Overwrites the memory, if there is any, so that every queue sees it.
    pub fn set(&self, queue: &Handle, bytes: &[u8; BYTES]) -> Outcome {
        if matches!(self, Self::None) { Ok(()) } else { self.write(on(queue), bytes).and_then(|()| finish(queue)) }
    }
}
