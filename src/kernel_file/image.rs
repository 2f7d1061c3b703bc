//! 2D images and samplers: how they are written, and how they are made.

use super::argument::too_large;
use super::words::Words;
use crate::Vector;
use crate::cl::trace;
use crate::{Data, Handle, NULL, Need, Result, Stop, Test, call, create};
use opencl_sys::*;

/// The code, and the number of channels in memory.
const ORDERS: [(&str, (u32, usize)); 13] = [
    ("R", (CL_R, 1)),
    ("Rx", (CL_Rx, 2)),
    ("A", (CL_A, 1)),
    ("INTENSITY", (CL_INTENSITY, 1)),
    ("LUMINANCE", (CL_LUMINANCE, 1)),
    ("RG", (CL_RG, 2)),
    ("RGx", (CL_RGx, 3)),
    ("RA", (CL_RA, 2)),
    ("RGB", (CL_RGB, 3)),
    ("RGBx", (CL_RGBx, 4)),
    ("RGBA", (CL_RGBA, 4)),
    ("ARGB", (CL_ARGB, 4)),
    ("BGRA", (CL_BGRA, 4)),
];

/// The code, and the bytes of a channel; of a pixel for the packed types.
const DATA_TYPES: [(&str, (u32, usize)); 15] = [
    ("SNORM_INT8", (CL_SNORM_INT8, 1)),
    ("SNORM_INT16", (CL_SNORM_INT16, 2)),
    ("UNORM_INT8", (CL_UNORM_INT8, 1)),
    ("UNORM_INT16", (CL_UNORM_INT16, 2)),
    ("UNORM_SHORT_565", (CL_UNORM_SHORT_565, 2)),
    ("UNORM_SHORT_555", (CL_UNORM_SHORT_555, 2)),
    ("UNORM_INT_101010", (CL_UNORM_INT_101010, 4)),
    ("SIGNED_INT8", (CL_SIGNED_INT8, 1)),
    ("SIGNED_INT16", (CL_SIGNED_INT16, 2)),
    ("SIGNED_INT32", (CL_SIGNED_INT32, 4)),
    ("UNSIGNED_INT8", (CL_UNSIGNED_INT8, 1)),
    ("UNSIGNED_INT16", (CL_UNSIGNED_INT16, 2)),
    ("UNSIGNED_INT32", (CL_UNSIGNED_INT32, 4)),
    ("HALF_FLOAT", (CL_HALF_FLOAT, 2)),
    ("FLOAT", (CL_FLOAT, 4)),
];
const PACKED: [u32; 3] = [CL_UNORM_SHORT_565, CL_UNORM_SHORT_555, CL_UNORM_INT_101010];

const ADDRESSING: [(&str, u32); 5] = [
    ("NONE", CL_ADDRESS_NONE),
    ("CLAMP_TO_EDGE", CL_ADDRESS_CLAMP_TO_EDGE),
    ("CLAMP", CL_ADDRESS_CLAMP),
    ("REPEAT", CL_ADDRESS_REPEAT),
    ("MIRRORED_REPEAT", CL_ADDRESS_MIRRORED_REPEAT),
];

#[derive(Clone, Copy, PartialEq)]
pub struct Image {
    width: usize,
    height: usize,
    /// A `cl_image_format`.
    format: [u32; 2],
    size: usize,
}

impl Image {
    pub fn parse(words: &mut Words) -> std::result::Result<Self, String> {
        words.expect("image_type")?;
        words.expect("2d")?;
        words.expect("image_width")?;
        let width = words.count("a width")?;
        words.expect("image_height")?;
        let height = words.count("a height")?;
        words.expect("image_channel_order")?;
        let (order, channels) = words.one_of(&ORDERS)?;
        words.expect("image_channel_data_type")?;
        let (data_type, bytes) = words.one_of(&DATA_TYPES)?;
        let pixel = if PACKED.contains(&data_type) { bytes } else { bytes * channels };
        let size = width.checked_mul(height).and_then(|pixels| pixels.checked_mul(pixel)).ok_or_else(too_large)?;
        Ok(Self { width, height, format: [order, data_type], size })
    }

    /// How many of these vectors fill the image.
    pub fn length_in(&self, vector: Vector) -> std::result::Result<usize, String> {
        if self.size == 0 || !self.size.is_multiple_of(vector.size()) {
            return Err(format!("values of {} bytes cannot fill an image of {} bytes", vector.size(), self.size));
        }
        Ok(self.size / vector.size())
    }

    pub fn create(&self, t: &Test, access: u64, bytes: &[u8]) -> Result<Handle> {
        t.require(Need::Images)?;
        if !trace::paused(|| formats(t, access))?.contains(&self.format) {
            return Err(Stop::skip("needs an image format that the device does not list"));
        }
        let (mut format, mut pixels) = (Data::new(&self.format), Data::new(bytes));
        let flags = access | CL_MEM_COPY_HOST_PTR;
        // SAFETY: `length_in` made the values as large as the image, and the driver copies them before it returns.
        unsafe { create!(clCreateImage2D(t.context(), flags, &mut format, self.width, self.height, 0, &mut pixels)) }
    }

    pub fn read(&self, t: &Test, image: &Handle) -> Result<Data<u8>> {
        let (mut pixels, region) = (Data::poisoned(self.size), [self.width, self.height, 1]);
        // SAFETY: the read is blocking, and `pixels` is as large as the image.
        unsafe {
            call!(clEnqueueReadImage(t.queue(), image, CL_TRUE, &[0; 3], &region, 0, 0, &mut pixels, 0, NULL, NULL))
        }?;
        Ok(pixels)
    }
}

fn formats(t: &Test, access: u64) -> Result<Vec<[u32; 2]>> {
    let (kind, mut count) = (CL_MEM_OBJECT_IMAGE2D, Data::new(&[0_u32]));
    // SAFETY: only the count is asked for.
    unsafe { call!(clGetSupportedImageFormats(t.context(), access, kind, 0, NULL, &mut count)) }?;
    let room = count[0].clamp(1, u16::MAX.into());
    let mut formats = Data::poisoned(room as usize);
    // SAFETY: `formats` has room for as many as are asked for.
    unsafe { call!(clGetSupportedImageFormats(t.context(), access, kind, room, &mut formats, NULL)) }?;
    Ok(formats.to_vec())
}

pub struct Sampler {
    normalized: bool,
    addressing: u32,
    filter: u32,
}

impl Sampler {
    pub fn parse(words: &mut Words) -> std::result::Result<Self, String> {
        words.expect("normalized_coords")?;
        let normalized = words.flag()?;
        words.expect("addressing_mode")?;
        let addressing = words.one_of(&ADDRESSING)?;
        words.expect("filter_mode")?;
        let filter = words.one_of(&[("NEAREST", CL_FILTER_NEAREST), ("LINEAR", CL_FILTER_LINEAR)])?;
        Ok(Self { normalized, addressing, filter })
    }

    pub fn create(&self, t: &Test) -> Result<Handle> {
        t.require(Need::Images)?;
        // SAFETY: no host memory is passed.
        unsafe { create!(clCreateSampler(t.context(), u32::from(self.normalized), self.addressing, self.filter)) }
    }
}
