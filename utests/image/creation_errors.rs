//! The sizes, formats and descriptors that no image can have, and the pointers that commands on images need.
//!
//! Kernel: none
//! Spec: OpenCL API, Creating Image Objects
//! Spec: OpenCL API, Querying List of Supported Image Formats

use super::kind::{IMAGE_1D_BUFFER, IMAGE_2D, IMAGE_3D, KINDS, Kind};
use super::plain::{FORMAT, image, usual};
use super::tracked::{IMAGES, create, description};
use crate::support::tables::{Misuse, Row, pairs, try_all};
use cl_utest::api::{HostMemory, Image, create_buffer, supported_image_formats};
use cl_utest::sys::*;
use cl_utest::{Constant, Data, ImageDescription, NULL, Need, Outcome, Stop, Test, call, create, make_utest};

const VALUE: &[i32] = &[CL_INVALID_VALUE];
/// Versions of the specification differ on which of these a wrong size gives.
pub const DESCRIPTOR: &[i32] = &[CL_INVALID_IMAGE_DESCRIPTOR, CL_INVALID_IMAGE_SIZE];
pub const BAD_FORMAT: &[i32] = &[CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, CL_IMAGE_FORMAT_NOT_SUPPORTED];
const ORIGIN: &[usize] = &[0; 3];
const REGION: &[usize] = &[4, 1, 1];

/// The query for the most texels on an axis.
pub fn limit_of(kind: Kind, axis: usize) -> u32 {
    match kind {
        IMAGE_1D_BUFFER => CL_DEVICE_IMAGE_MAX_BUFFER_SIZE,
        IMAGE_3D => [CL_DEVICE_IMAGE3D_MAX_WIDTH, CL_DEVICE_IMAGE3D_MAX_HEIGHT, CL_DEVICE_IMAGE3D_MAX_DEPTH][axis],
        _ if axis == kind.axes => CL_DEVICE_IMAGE_MAX_ARRAY_SIZE,
        _ => [CL_DEVICE_IMAGE2D_MAX_WIDTH, CL_DEVICE_IMAGE2D_MAX_HEIGHT][axis],
    }
}

/// A size of 0 or one above the device's limit is refused, on each axis of each type of image.
fn wrong_size(t: &Test, (Row(_, is_empty), kind): (Row<bool>, Kind)) -> Outcome {
    kind.require(t)?;
    let buffer = create_buffer(t.context(), 0, 256, None)?;
    try_all(0..kind.coordinates(), |axis| {
        let mut size = kind.texels([0; 3], [2; 3]).region;
        size[axis] = if is_empty { 0 } else { t.device().info::<usize>(limit_of(kind, axis))?.saturating_add(1) };
        let buffer = (kind == IMAGE_1D_BUFFER).then_some(&buffer);
        let created =
            create(t, CL_MEM_READ_ONLY, FORMAT, &ImageDescription { buffer, ..description(kind, size) }, None);
        t.expect_error(created, DESCRIPTOR)
    })
}
make_utest!(
    wrong_size,
    requires = [Need::Images, IMAGES],
    harm = ErrorCode,
    unnamed_params = pairs(
        [Row("clCreateImage::error::size_of_0", true), Row("clCreateImage::error::above_the_limit", false)],
        KINDS
    )
);

/// The calls of OpenCL 1.1 give `CL_INVALID_IMAGE_SIZE` for a size of 0, a depth of 1 and each pitch that they forbid.
fn legacy_image_size(t: &Test, Row(_, (kind, size, pitches)): Row<(Kind, [usize; 3], [usize; 2])>) -> Outcome {
    kind.require(t)?;
    let (described, host) = (ImageDescription { pitches, ..description(kind, size) }, HostMemory::poisoned(1 << 12));
    let created = Image::legacy(t.context(), CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, FORMAT, &described, Some(&host));
    t.expect_error(created, &[CL_INVALID_IMAGE_SIZE])
}
make_utest!(
    legacy_image_size,
    requires = [Need::Images],
    harm = ErrorCode,
    unnamed_params = [
        Row("clCreateImage2D::error::height_0", (IMAGE_2D, [4, 0, 1], [0, 0])),
        Row("clCreateImage2D::error::short_row", (IMAGE_2D, [4, 3, 1], [12, 0])),
        Row("clCreateImage2D::error::row_of_part_texels", (IMAGE_2D, [4, 3, 1], [18, 0])),
        Row("clCreateImage3D::error::depth_1", (IMAGE_3D, [4, 3, 1], [0, 0])),
        Row("clCreateImage3D::error::short_slice", (IMAGE_3D, [4, 3, 2], [16, 32])),
        Row("clCreateImage3D::error::slice_of_part_rows", (IMAGE_3D, [4, 3, 2], [16, 52])),
    ]
);

/// The current specification forbids these counts, but no longer names the error.
const FORBIDDEN_COUNT: &[i32] = &[CL_INVALID_IMAGE_DESCRIPTOR, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, CL_INVALID_VALUE];

/// `counts` are the descriptor's `num_mip_levels` and `num_samples`.
fn create_with_counts(t: &Test, counts: [u32; 2]) -> Outcome {
    let type_sizes_and_pitches = [CL_MEM_OBJECT_IMAGE2D as usize, 8, 8, 1, 1, 0, 0];
    let descriptor = [&type_sizes_and_pitches[..], &bytemuck::pod_collect_to_vec(&counts), &[0]].concat();
    // SAFETY: the words are laid out as a `cl_image_desc`, with no buffer.
    unsafe { create!(clCreateImage(t.context(), 0, &Data::new(&FORMAT), &Data::new(&descriptor), NULL)) }.map(drop)
}

fn map_with_pitches(t: &Test, kind: Kind, [has_row, has_slice]: [bool; 2]) -> Outcome {
    let (image, pitches) = (image(t, t.context(), kind, CL_MEM_READ_ONLY)?, Data::<usize>::poisoned(2));
    let (row, slice) = (has_row.then(|| pitches.at(0)), has_slice.then(|| pitches.at(1)));
    // SAFETY: each pitch is NULL or has room.
    unsafe {
        create!(clEnqueueMapImage(t.queue(), &image, CL_TRUE, CL_MAP_READ, ORIGIN, REGION, row, slice, 0, NULL, NULL))
    }
    .map(drop)
}

fn host() -> cl_utest::At {
    Data::<u8>::poisoned(1024).lasting().at(0)
}

// SAFETY: each pointer is NULL, for the driver to refuse, or leads to as much as the call takes.
#[rustfmt::skip]
static MISUSES: &[Misuse<Image>] = unsafe { &[
    Misuse("clCreateImage::null_format", &[CL_INVALID_IMAGE_FORMAT_DESCRIPTOR], |t, _| create!(clCreateImage(t.context(), 0, NULL, &usual(IMAGE_2D), NULL)).map(drop)),
    Misuse("clCreateImage::null_descriptor", &[CL_INVALID_IMAGE_DESCRIPTOR], |t, _| create!(clCreateImage(t.context(), 0, &Data::new(&FORMAT), NULL, NULL)).map(drop)),
    Misuse("clCreateImage::unknown_channel_type", BAD_FORMAT, |t, _| create(t, 0, [CL_RGBA, 0x1000], &usual(IMAGE_2D), None).map(drop)),
    Misuse("clCreateImage::type_of_a_buffer", &[CL_INVALID_IMAGE_DESCRIPTOR], |t, _| {
        let kind = cl_utest::constant!(CL_MEM_OBJECT_BUFFER);
        create(t, 0, FORMAT, &ImageDescription { kind, ..usual(IMAGE_2D) }, None).map(drop)
    }),
    Misuse("clCreateImage::samples", FORBIDDEN_COUNT, |t, _| create_with_counts(t, [0, 4])),
    Misuse("clCreateImage::mip_levels", FORBIDDEN_COUNT, |t, _| {
        if t.device().has("cl_khr_mipmap_image") {
            return Err(Stop::skip("needs a device without cl_khr_mipmap_image"));
        }
        create_with_counts(t, [2, 0])
    }),
    Misuse("clCreateImage::larger_than_its_buffer", DESCRIPTOR, |t, _| {
        let buffer = create_buffer(t.context(), 0, 4 * IMAGE_1D_BUFFER.size()[0] - 1, None)?;
        create(t, 0, FORMAT, &ImageDescription { buffer: Some(&buffer), ..usual(IMAGE_1D_BUFFER) }, None).map(drop)
    }),
    Misuse("clCreateImage::no_image2d_from_buffer", &[CL_INVALID_OPERATION], |t, _| {
        if !t.device().supports(Need::OpenCl(3, 0)) || t.device().has("cl_khr_image2d_from_buffer") {
            return Err(Stop::skip("needs OpenCL 3.0 without cl_khr_image2d_from_buffer"));
        }
        let buffer = create_buffer(t.context(), 0, 1 << 12, None)?;
        create(t, 0, FORMAT, &ImageDescription { buffer: Some(&buffer), ..description(IMAGE_2D, [64, 4, 1]) }, None).map(drop)
    }),
    Misuse("clCreateImage2D::null_format", &[CL_INVALID_IMAGE_FORMAT_DESCRIPTOR], |t, _| create!(clCreateImage2D(t.context(), 0, NULL, 4, 3, 0, NULL)).map(drop)),
    Misuse("clGetSupportedImageFormats::unknown_type", VALUE, |t, _| supported_image_formats(t.context(), CL_MEM_READ_ONLY, Constant(7, "7")).map(drop)),
    Misuse("clGetSupportedImageFormats::unknown_flag", VALUE, |t, _| supported_image_formats(t.context(), 1 << 47, IMAGE_2D.code).map(drop)),
    Misuse("clGetSupportedImageFormats::no_room", VALUE, |t, _| {
        call!(clGetSupportedImageFormats(t.context(), CL_MEM_READ_ONLY, IMAGE_2D.code, 0, &mut Data::<u64>::poisoned(1024), NULL))
    }),
    Misuse("clEnqueueReadImage::null_pointer", VALUE, |t, i| call!(clEnqueueReadImage(t.queue(), i, CL_TRUE, ORIGIN, REGION, 0, 0, NULL, 0, NULL, NULL))),
    Misuse("clEnqueueWriteImage::null_pointer", VALUE, |t, i| call!(clEnqueueWriteImage(t.queue(), i, CL_TRUE, ORIGIN, REGION, 0, 0, NULL, 0, NULL, NULL))),
    Misuse("clEnqueueReadImage::slice_pitch_in_2d", VALUE, |t, i| {
        t.require(Need::OpenCl(3, 1))?;
        call!(clEnqueueReadImage(t.queue(), i, CL_TRUE, ORIGIN, REGION, 16, 64, host(), 0, NULL, NULL))
    }),
    Misuse("clEnqueueWriteImage::slice_pitch_in_2d", VALUE, |t, i| {
        t.require(Need::OpenCl(3, 1))?;
        call!(clEnqueueWriteImage(t.queue(), i, CL_TRUE, ORIGIN, REGION, 16, 64, host(), 0, NULL, NULL))
    }),
    Misuse("clEnqueueFillImage::null_colour", VALUE, |t, i| call!(clEnqueueFillImage(t.queue(), i, NULL, ORIGIN, REGION, 0, NULL, NULL))),
    Misuse("clEnqueueMapImage::null_row_pitch", VALUE, |t, _| map_with_pitches(t, IMAGE_2D, [false, true])),
    Misuse("clEnqueueMapImage::null_slice_pitch::image3d", VALUE, |t, _| map_with_pitches(t, IMAGE_3D, [true, false])),
    Misuse("clEnqueueMapImage::null_slice_pitch::image1d_array", VALUE, |t, _| map_with_pitches(t, super::kind::IMAGE_1D_ARRAY, [true, false])),
    Misuse("clEnqueueMapImage::null_slice_pitch::image2d_array", VALUE, |t, _| map_with_pitches(t, super::kind::IMAGE_2D_ARRAY, [true, false])),
] };

/// Each call refuses the mistake that the case is named after, with the code that the specification lists.
///
/// Spec: OpenCL API, Image Objects
fn misuse(t: &Test, misuse: &Misuse<Image>) -> Outcome {
    misuse.check(t, &image(t, t.context(), IMAGE_2D, 0)?)
}
make_utest!(misuse, requires = [Need::Images, IMAGES], harm = ErrorCode, unnamed_params = MISUSES);
