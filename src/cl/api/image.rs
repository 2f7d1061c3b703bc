//! Images, and the host memory that their texels take.

use super::flags::mem_flags;
use super::host::assert_fits;
use super::objects::assert_properties;
use super::{HostMemory, Rect};
use crate::{Arg, At, Constant, Data, Handle, ImageDescription, NULL, Object, Outcome, Result, Stop, call, create};
use opencl_sys::*;
use std::ops::Deref;

/// A box of an image, in the coordinates of the API.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Texels {
    /// The first texel.
    pub origin: [usize; 3],
    /// The width, height and depth.
    pub region: [usize; 3],
}

/// An image that knows its type and format, and so how much host memory a command on it touches.
///
/// A format is a channel order and a channel type. Using host memory with one that is not in the core
/// specification panics.
pub struct Image {
    handle: Handle,
    kind: u32,
    format: [u32; 2],
}

impl Image {
    /// `clCreateImage`.
    pub fn new(
        context: &Handle,
        flags: u64,
        format: [u32; 2],
        description: &ImageDescription,
        host: Option<&HostMemory>,
    ) -> Result<Self> {
        let host = host_pointer(host, flags, format, description);
        // SAFETY: a `cl_image_format` is two `cl_uint`. The host memory holds the image, and is never freed if the
        // driver keeps it.
        let handle =
            unsafe { create!(clCreateImage(context, mem_flags(flags), &Data::new(&format), description, host)) }?;
        Ok(Self { handle, kind: description.kind.0, format })
    }

    /// As [`new`](Self::new), by `clCreateImageWithProperties`. The list is empty for NULL, or just 0.
    pub fn with_properties(
        context: &Handle,
        list: &[u64],
        flags: u64,
        format: [u32; 2],
        description: &ImageDescription,
        host: Option<&HostMemory>,
    ) -> Result<Self> {
        assert_properties(list, &[]);
        let (host, codes) = (host_pointer(host, flags, format, description), Data::new(&format));
        // SAFETY: as in `new`, and the list is NULL or ends in 0.
        let handle = unsafe {
            create!(clCreateImageWithProperties(context, list, mem_flags(flags), &codes, description, host))
        }?;
        Ok(Self { handle, kind: description.kind.0, format })
    }

    /// As [`new`](Self::new), by `clCreateImage2D` or `clCreateImage3D` of OpenCL 1.1.
    pub fn legacy(
        context: &Handle,
        flags: u64,
        format: [u32; 2],
        description: &ImageDescription,
        host: Option<&HostMemory>,
    ) -> Result<Self> {
        let host = host_pointer(host, flags, format, description);
        let ImageDescription { kind: Constant(kind, _), extent, pitches: [row, slice], .. } = *description;
        let [width, height, depth, _] = extent;
        let (flags, codes) = (mem_flags(flags), Data::new(&format));
        // SAFETY: as in `new`.
        let handle = unsafe {
            match kind {
                CL_MEM_OBJECT_IMAGE2D => {
                    create!(clCreateImage2D(context, flags, codes.at(0), width, height, row, host))
                }
                CL_MEM_OBJECT_IMAGE3D => {
                    create!(clCreateImage3D(context, flags, codes.at(0), width, height, depth, row, slice, host))
                }
                _ => panic!("OpenCL 1.1 has only 2D and 3D images"),
            }
        }?;
        Ok(Self { handle, kind, format })
    }

    /// The bytes from the first of a box to its last, in host memory with these pitches.
    pub(super) fn span(&self, at: Texels, pitches: [usize; 2]) -> usize {
        let [width, height, depth] = at.region;
        Rect::of_image(self.kind, pitches).end([width.saturating_mul(element_size(self.format)), height, depth])
    }

    /// As [`span`](Self::span) for the pitches that a map returned, if they can hold the box.
    pub(super) fn mapped_span(&self, at: Texels, pitches: [usize; 2]) -> Result<usize> {
        mapped_span(self.kind, element_size(self.format), at, pitches)
    }
}

/// As [`Image::mapped_span`], for an image of this type and element size.
pub fn mapped_span(kind: u32, element_size: usize, at: Texels, pitches @ [row, slice]: [usize; 2]) -> Result<usize> {
    const IMPLAUSIBLE: usize = 1 << 30;
    let has_rows = matches!(kind, CL_MEM_OBJECT_IMAGE2D | CL_MEM_OBJECT_IMAGE2D_ARRAY | CL_MEM_OBJECT_IMAGE3D);
    let has_slices = matches!(kind, CL_MEM_OBJECT_IMAGE1D_ARRAY | CL_MEM_OBJECT_IMAGE2D_ARRAY | CL_MEM_OBJECT_IMAGE3D);
    let [width, height, depth] = at.region;
    let least_row = width.saturating_mul(element_size);
    let least_slice = Rect::new([0; 3], row, 0).end([least_row, if has_rows { height } else { 1 }, 1]);
    let bad_row = has_rows && !(least_row..IMPLAUSIBLE).contains(&row);
    let bad_slice = has_slices && !(least_slice..IMPLAUSIBLE).contains(&slice);
    if bad_row || bad_slice {
        return Err(Stop::fail(format!("a map of {at:?} has the row and slice pitches {pitches:?}")));
    }
    Ok(Rect::of_image(kind, pitches).end([least_row, height, depth]))
}

impl Deref for Image {
    type Target = Handle;

    fn deref(&self) -> &Handle {
        &self.handle
    }
}

impl Object for Image {
    fn handle(&self) -> &Handle {
        &self.handle
    }
}

impl Arg for Image {
    fn set(&self, kernel: &Handle, index: u32) -> Outcome {
        self.handle.set(kernel, index)
    }

    fn writable_object(&self) -> Option<crate::model::Id> {
        self.handle.writable_object()
    }
}

/// `CL_IMAGE_ELEMENT_SIZE`.
#[allow(non_upper_case_globals, reason = "the specification spells some orders so")]
fn element_size([order, channel_type]: [u32; 2]) -> usize {
    let channel_size = match channel_type {
        CL_UNORM_SHORT_565 | CL_UNORM_SHORT_555 => return 2,
        CL_UNORM_INT_101010 | CL_UNORM_INT_101010_2 => return 4,
        CL_SNORM_INT8 | CL_UNORM_INT8 | CL_SIGNED_INT8 | CL_UNSIGNED_INT8 => 1,
        CL_SNORM_INT16 | CL_UNORM_INT16 | CL_SIGNED_INT16 | CL_UNSIGNED_INT16 | CL_HALF_FLOAT => 2,
        CL_SIGNED_INT32 | CL_UNSIGNED_INT32 | CL_FLOAT => 4,
        _ => panic!("the channel type {channel_type:#x} has no known size"),
    };
    let channels = match order {
        CL_R | CL_A | CL_DEPTH | CL_LUMINANCE | CL_INTENSITY => 1,
        CL_RG | CL_RA | CL_Rx => 2,
        CL_RGB | CL_RGx | CL_sRGB => 3,
        CL_RGBA | CL_BGRA | CL_ARGB | CL_ABGR | CL_RGBx | CL_sRGBA | CL_sBGRA | CL_sRGBx => 4,
        _ => panic!("the channel order {order:#x} has no known size"),
    };
    channels * channel_size
}

/// Checks that the host memory has whole rows and slices, as the specification asks of a `host_ptr`.
fn host_pointer(host: Option<&HostMemory>, flags: u64, format: [u32; 2], image: &ImageDescription) -> Option<At> {
    host.map(|host| {
        let [width, height, depth, layers] = image.extent.map(|size| size.max(1));
        let [row, slice] = image.pitches;
        let row = row.max(width.saturating_mul(element_size(format)));
        let slice = slice.max(row.saturating_mul(height));
        assert_fits(slice.saturating_mul(depth.max(layers)), host.size());
        host.pointer_for(flags, 0)
    })
}

/// `clGetSupportedImageFormats`.
pub fn supported_image_formats(context: &Handle, flags: u64, kind: Constant<u32>) -> Result<Data<[u32; 2]>> {
    const MOST_FORMATS: u32 = 1 << 16;
    let mut count = Data::new(&[0_u32]);
    // SAFETY: only the count is asked for.
    unsafe { call!(clGetSupportedImageFormats(context, mem_flags(flags), kind, 0, NULL, &mut count)) }?;
    let room = count[0].min(MOST_FORMATS);
    let mut formats = Data::poisoned(room as usize);
    if room > 0 {
        // SAFETY: there is room for as many formats as are asked for.
        unsafe { call!(clGetSupportedImageFormats(context, mem_flags(flags), kind, room, &mut formats, NULL)) }?;
    }
    Ok(formats)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn create_2_by_3_with_a_row_pitch_of_16(host_size: usize) {
        let kind = crate::constant!(CL_MEM_OBJECT_IMAGE2D);
        let image = ImageDescription { kind, extent: [2, 3, 0, 0], pitches: [16, 0], buffer: None };
        host_pointer(Some(&HostMemory::poisoned(host_size)), CL_MEM_COPY_HOST_PTR, [CL_RG, CL_HALF_FLOAT], &image);
    }

    #[test]
    fn whole_rows_are_enough() {
        create_2_by_3_with_a_row_pitch_of_16(48);
    }

    #[test]
    #[should_panic(expected = "needs 48 bytes")]
    fn a_short_last_row_is_not() {
        create_2_by_3_with_a_row_pitch_of_16(47);
    }
}
