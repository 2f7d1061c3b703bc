//! The bandwidth of 2D images with four 8-bit channels. A copy counts the bytes that it reads and those that it writes.
//!
//! Kernel: none
//! Spec: OpenCL API, Reading, Writing and Copying Image Objects

use super::support::{by_device, expect_same, large_size, random_bytes};
use cl_utest::api::{HostMemory, Image, Texels, finish, on};
use cl_utest::sys::*;
use cl_utest::{Data, ImageDescription, NdRange, Need, Object, Outcome, Result, Source, Test, Work};
use cl_utest::{constant, make_benchmark};

const TEXEL: usize = 4;

/// Random texels for a square image.
struct Picture {
    side: usize,
    bytes: Vec<u8>,
}

impl Picture {
    fn new(t: &Test) -> Result<Self> {
        let mut side = by_device(t, 512, 8192).min((large_size(t)? / TEXEL).isqrt());
        for limit in [CL_DEVICE_IMAGE2D_MAX_WIDTH, CL_DEVICE_IMAGE2D_MAX_HEIGHT] {
            side = side.min(t.device().info(limit)?);
        }
        Ok(Self { side, bytes: random_bytes(t, side * side * TEXEL) })
    }

    fn whole(&self) -> Texels {
        Texels { origin: [0; 3], region: [self.side, self.side, 1] }
    }

    fn image_of(&self, t: &Test, access: u64, host: &HostMemory) -> Result<Image> {
        let (kind, extent) = (constant!(CL_MEM_OBJECT_IMAGE2D), [self.side, self.side, 0, 0]);
        let description = ImageDescription { kind, extent, pitches: [0, 0], buffer: None };
        Image::legacy(t.context(), access | CL_MEM_COPY_HOST_PTR, [CL_RGBA, CL_UNSIGNED_INT8], &description, Some(host))
    }

    fn source(&self, t: &Test) -> Result<Image> {
        self.image_of(t, CL_MEM_READ_ONLY, &HostMemory::new(&self.bytes))
    }

    fn target(&self, t: &Test) -> Result<Image> {
        self.image_of(t, CL_MEM_WRITE_ONLY, &HostMemory::poisoned(self.bytes.len()))
    }

    fn copied(&self) -> Work {
        Work::Bytes(2 * self.bytes.len())
    }

    fn expect_in(&self, t: &Test, image: &Image) -> Outcome {
        let texels = on(t.queue()).read_image(image, self.whole(), [0, 0], Data::poisoned(self.bytes.len()))?.wait()?;
        expect_same(t, &texels, &self.bytes)
    }
}

/// The bandwidth of a kernel that reads each texel and stores it in a buffer.
///
/// Kernel: bench/memory.cl read_texels
/// Spec: OpenCL C, Built-in Image Read Functions
fn kernel_read(t: &Test) -> Outcome {
    let (kernel, picture) = (t.kernel(Source::template("bench/memory", "read_texels"))?, Picture::new(t)?);
    let (image, buffer) = (picture.source(t)?, t.output::<u8>(picture.bytes.len())?);
    t.time_kernel(picture.copied(), &kernel, NdRange::any_local([picture.side; 2]), (&image, &buffer))?;
    expect_same(t, &buffer.read()?, &picture.bytes)
}
make_benchmark!(kernel_read, requires = [Need::Images]);

/// The bandwidth of a kernel that copies each texel to another image.
///
/// Kernel: bench/memory.cl copy_texels
/// Spec: OpenCL C, Built-in Image Write Functions
fn kernel_copy(t: &Test) -> Outcome {
    let (kernel, picture) = (t.kernel(Source::template("bench/memory", "copy_texels"))?, Picture::new(t)?);
    let (from, to) = (picture.source(t)?, picture.target(t)?);
    t.time_kernel(picture.copied(), &kernel, NdRange::any_local([picture.side; 2]), (&from, &to))?;
    picture.expect_in(t, &to)
}
make_benchmark!(kernel_copy, requires = [Need::Images]);

/// The bandwidth of `clEnqueueCopyImage`.
fn copy(t: &Test) -> Outcome {
    let picture = Picture::new(t)?;
    let (from, to) = (picture.source(t)?, picture.target(t)?);
    t.time_on_device(picture.copied(), |command| command.copy_image((&from, picture.whole()), (&to, [0; 3])))?;
    picture.expect_in(t, &to)
}
make_benchmark!(copy, requires = [Need::Images]);

/// The bandwidth of `clEnqueueCopyImageToBuffer`.
///
/// Spec: OpenCL API, Copying Between Image and Buffer Objects
fn to_buffer(t: &Test) -> Outcome {
    let picture = Picture::new(t)?;
    let (from, to) = (picture.source(t)?, t.output::<u8>(picture.bytes.len())?);
    t.time_on_device(picture.copied(), |command| command.image_to_buffer((&from, picture.whole()), to.handle(), 0))?;
    expect_same(t, &to.read()?, &picture.bytes)
}
make_benchmark!(to_buffer, requires = [Need::Images]);

/// The bandwidth of a blocking `clEnqueueReadImage`.
fn read(t: &Test) -> Outcome {
    let picture = Picture::new(t)?;
    let (image, mut host) = (picture.source(t)?, Data::poisoned(picture.bytes.len()));
    t.time_on_host(Work::Bytes(picture.bytes.len()), || {
        let lent = std::mem::replace(&mut host, Data::new(&[0]));
        on(t.queue()).read_image(&image, picture.whole(), [0, 0], lent)?.wait().map(|back| host = back)
    })?;
    expect_same(t, &host, &picture.bytes)
}
make_benchmark!(read, requires = [Need::Images]);

/// The bandwidth of a blocking `clEnqueueWriteImage`, until the queue is finished.
fn write(t: &Test) -> Outcome {
    let picture = Picture::new(t)?;
    let (image, mut host) = (picture.target(t)?, Data::new(&picture.bytes));
    t.time_on_host(Work::Bytes(picture.bytes.len()), || {
        let lent = std::mem::replace(&mut host, Data::new(&[0]));
        host = on(t.queue()).write_image(&image, picture.whole(), [0, 0], lent)?.wait()?;
        finish(t.queue())
    })?;
    picture.expect_in(t, &image)
}
make_benchmark!(write, requires = [Need::Images]);
