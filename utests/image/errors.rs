//! The errors that the specification defines for image calls, one mistake at a time.
//!
//! Kernel: none
//! Spec: OpenCL API, Image Objects
//! Spec: OpenCL API, Sampler Objects

use super::creation_errors::{BAD_FORMAT, DESCRIPTOR};
use super::format::{Format, RGBA, UINT8, UNORM8};
use super::kind::{IMAGE_1D_BUFFER, IMAGE_2D, IMAGE_2D_ARRAY, IMAGE_3D, Kind};
use super::plain::usual;
use super::sampler::Sampler;
use super::tracked::{IMAGES, create, description};
use crate::support::tables::Misuse;
use cl_utest::api::{HostMemory, Image, Info, Texels, create_buffer, on};
use cl_utest::sys::*;
use cl_utest::{
    Constant, Data, Handle, ImageDescription, NULL, Need, Outcome, Result, Test, call, constant, make_utest,
};

const VALUE: &[i32] = &[CL_INVALID_VALUE];
const OPERATION: &[i32] = &[CL_INVALID_OPERATION];
const FORMAT: Format = Format(RGBA, UINT8);

const INSIDE: Texels = Texels { origin: [1, 1, 0], region: [4, 3, 1] };
const TOO_WIDE: Texels = Texels { origin: [10, 1, 0], ..INSIDE };
const TOO_HIGH: Texels = Texels { origin: [1, 5, 0], ..INSIDE };
const EMPTY: Texels = Texels { region: [4, 0, 1], ..INSIDE };
const THICK: Texels = Texels { region: [4, 3, 2], ..INSIDE };

fn make(t: &Test, flags: u64, described: ImageDescription, has_host: bool) -> Outcome {
    create(t, flags, FORMAT.codes(), &described, has_host.then(|| HostMemory::poisoned(1 << 14)).as_ref()).map(drop)
}

fn too_large(t: &Test, kind: Kind, axis: usize, limit: u32) -> Outcome {
    kind.require(t)?;
    let mut size = kind.texels([0; 3], [2; 3]).region;
    size[axis] = t.device().info::<usize>(limit)? + 1;
    make(t, 0, description(kind, size), false)
}

fn with(t: &Test, flags: u64) -> Result<Image> {
    create(t, flags, FORMAT.codes(), &usual(IMAGE_2D), None)
}

fn bytes(t: &Test, size: usize) -> Result<Handle> {
    create_buffer(t.context(), 0, size, None)
}

fn read(t: &Test, image: &Image, at: Texels, pitches: [usize; 2]) -> Outcome {
    on(t.queue()).read_image(image, at, pitches, Data::poisoned(1024)).map(drop)
}

fn read_buffer_as_image(t: &Test) -> Outcome {
    let (buffer, host) = (bytes(t, 1024)?, HostMemory::poisoned(1024));
    // SAFETY: the host memory has room for one texel of any format, and is never freed.
    unsafe { call!(clEnqueueReadImage(t.queue(), &buffer, CL_TRUE, &[0; 3], &[1; 3], 0, 0, host.at(0), 0, NULL, NULL)) }
}

fn write(t: &Test, image: &Image, at: Texels) -> Outcome {
    on(t.queue()).write_image(image, at, [0; 2], Data::poisoned(1024)).map(drop)
}

fn map(t: &Test, image: &Image, flags: u64, at: Texels) -> Outcome {
    on(t.queue()).map_image(image, flags, at).map(drop)
}

#[rustfmt::skip]
static MISUSES: &[Misuse<Image>] = &[
    Misuse("clCreateImage::unknown_order", BAD_FORMAT, |t, _| create(t, 0, [0x1000, CL_FLOAT], &usual(IMAGE_2D), None).map(drop)),
    Misuse("clCreateImage::rgba_565", BAD_FORMAT, |t, _| create(t, 0, [CL_RGBA, CL_UNORM_SHORT_565], &usual(IMAGE_2D), None).map(drop)),
    Misuse("clCreateImage::width_0", DESCRIPTOR, |t, _| make(t, 0, description(IMAGE_2D, [0, 4, 1]), false)),
    Misuse("clCreateImage::too_wide", DESCRIPTOR, |t, _| too_large(t, IMAGE_2D, 0, CL_DEVICE_IMAGE2D_MAX_WIDTH)),
    Misuse("clCreateImage::too_deep", DESCRIPTOR, |t, _| too_large(t, IMAGE_3D, 2, CL_DEVICE_IMAGE3D_MAX_DEPTH)),
    Misuse("clCreateImage::too_many_layers", DESCRIPTOR, |t, _| too_large(t, IMAGE_2D_ARRAY, 2, CL_DEVICE_IMAGE_MAX_ARRAY_SIZE)),
    Misuse("clCreateImage::read_only_and_write_only", VALUE, |t, _| make(t, CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, usual(IMAGE_2D), false)),
    Misuse("clCreateImage::copy_without_pointer", &[CL_INVALID_HOST_PTR], |t, _| make(t, CL_MEM_COPY_HOST_PTR, usual(IMAGE_2D), false)),
    Misuse("clCreateImage::pointer_without_flag", &[CL_INVALID_HOST_PTR], |t, _| make(t, 0, usual(IMAGE_2D), true)),
    Misuse("clCreateImage::writes_read_only_buffer", VALUE, |t, _| {
        let buffer = create_buffer(t.context(), CL_MEM_READ_ONLY, 256, None)?;
        make(t, CL_MEM_WRITE_ONLY, ImageDescription { buffer: Some(&buffer), ..usual(IMAGE_1D_BUFFER) }, false)
    }),
    Misuse("clEnqueueReadImage::past_the_width", VALUE, |t, i| read(t, i, TOO_WIDE, [0; 2])),
    Misuse("clEnqueueReadImage::empty_region", VALUE, |t, i| read(t, i, EMPTY, [0; 2])),
    Misuse("clEnqueueReadImage::depth_in_2d", VALUE, |t, i| read(t, i, THICK, [0; 2])),
    Misuse("clEnqueueReadImage::host_no_access", OPERATION, |t, _| read(t, &with(t, CL_MEM_HOST_NO_ACCESS)?, INSIDE, [0; 2])),
    Misuse("clEnqueueReadImage::of_a_buffer", &[CL_INVALID_MEM_OBJECT], |t, _| read_buffer_as_image(t)),
    Misuse("clEnqueueWriteImage::past_the_height", VALUE, |t, i| write(t, i, Texels { region: [4, 7, 1], ..INSIDE })),
    Misuse("clEnqueueWriteImage::host_read_only", OPERATION, |t, _| write(t, &with(t, CL_MEM_HOST_READ_ONLY)?, INSIDE)),
    Misuse("clEnqueueFillImage::past_the_width", VALUE, |t, i| on(t.queue()).fill_image(i, TOO_WIDE, [0; 4])),
    Misuse("clEnqueueCopyImage::source_past_the_height", VALUE, |t, i| on(t.queue()).copy_image((i, TOO_HIGH), (&with(t, 0)?, [0; 3]))),
    Misuse("clEnqueueCopyImage::target_past_the_width", VALUE, |t, i| on(t.queue()).copy_image((i, INSIDE), (&with(t, 0)?, TOO_WIDE.origin))),
    Misuse("clEnqueueCopyImage::overlap", &[CL_MEM_COPY_OVERLAP], |t, i| on(t.queue()).copy_image((i, INSIDE), (i, [4, 3, 0]))),
    Misuse("clEnqueueCopyImage::other_format", &[CL_IMAGE_FORMAT_MISMATCH], |t, i| {
        on(t.queue()).copy_image((i, INSIDE), (&create(t, 0, Format(RGBA, UNORM8).codes(), &usual(IMAGE_2D), None)?, [0; 3]))
    }),
    Misuse("clEnqueueCopyImageToBuffer::past_the_width", VALUE, |t, i| on(t.queue()).image_to_buffer((i, TOO_WIDE), &bytes(t, 256)?, 0)),
    Misuse("clEnqueueCopyBufferToImage::past_the_buffer", VALUE, |t, i| on(t.queue()).buffer_to_image(&bytes(t, 51)?, 4, (i, INSIDE))),
    Misuse("clEnqueueMapImage::past_the_width", VALUE, |t, i| map(t, i, CL_MAP_READ, TOO_WIDE)),
    Misuse("clEnqueueMapImage::read_and_invalidate", VALUE, |t, i| map(t, i, CL_MAP_READ | CL_MAP_WRITE_INVALIDATE_REGION, INSIDE)),
    Misuse("clEnqueueMapImage::writes_host_read_only", OPERATION, |t, _| map(t, &with(t, CL_MEM_HOST_READ_ONLY)?, CL_MAP_WRITE, INSIDE)),
    Misuse("clGetImageInfo::of_a_buffer", &[CL_INVALID_MEM_OBJECT], |t, _| Info::Image(&bytes(t, 64)?).get_into(constant!(CL_IMAGE_WIDTH), 8).map(drop)),
    Misuse("clGetImageInfo::short_answer", VALUE, |_, i| Info::Image(i).get_into(constant!(CL_IMAGE_FORMAT), 7).map(drop)),
    Misuse("clCreateSampler::unknown_addressing", VALUE, |t, _| Sampler::nearest(Constant(7, "7")).create(t).map(drop)),
];

/// Each call refuses the mistake that the case is named after, with the code that the specification lists.
fn misuse(t: &Test, misuse: &Misuse<Image>) -> Outcome {
    misuse.check(t, &with(t, 0)?)
}
make_utest!(misuse, requires = [Need::Images, IMAGES], harm = ErrorCode, unnamed_params = MISUSES);

#[rustfmt::skip]
static WRONG_PITCHES: &[Misuse<()>] = &[
    Misuse("clCreateImage::pitch_without_pointer", DESCRIPTOR, |t, ()| make(t, 0, ImageDescription { pitches: [64, 0], ..usual(IMAGE_2D) }, false)),
    Misuse("clCreateImage::short_row", DESCRIPTOR, |t, ()| {
        make(t, CL_MEM_COPY_HOST_PTR, ImageDescription { pitches: [48, 0], ..usual(IMAGE_2D) }, true)
    }),
];

/// `clCreateImage` refuses a row pitch that the rules of the image descriptor forbid.
///
/// Spec: OpenCL API, Image Descriptor
fn wrong_pitch(t: &Test, misuse: &Misuse<()>) -> Outcome {
    misuse.check(t, &())
}
make_utest!(
    wrong_pitch,
    requires = [Need::Images, IMAGES],
    harm = ErrorCode,
    known_issue = "no error code names the pitch, so a wrong one can be read as an invalid descriptor, or as a \
                   mistake that the driver need not notice",
    unnamed_params = WRONG_PITCHES
);
