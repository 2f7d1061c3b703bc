//! Images and samplers.

use super::Entry;
use crate::calls::*;
use opencl_sys::*;

/// Makes samplers take `wrong` for `right`, which is an addressing or a filter mode, however they are created.
fn confuse_sampler_mode(right: u32, wrong: u32) {
    let confuse = move |mode: u32| if mode == right { wrong } else { mode };
    CreateSampler::before(move |c| (c.addressing, c.filter) = (confuse(c.addressing), confuse(c.filter)));
    CreateSamplerWith::before(move |c| {
        let pairs = (0..).take_while(|pair| c.properties.nth(2 * pair).is_some_and(|name| name != 0)).count();
        c.properties
            .edit(2 * pairs + 1, |list| list.iter_mut().for_each(|entry| *entry = confuse(*entry as u32).into()));
    });
}

pub const BUGS: &[Entry] = &[
    ("image-ignores-host-row-pitch", "pitched::copy_host_ptr::image2d::", || {
        CreateImage::when(
            |c| c.flags & CL_MEM_COPY_HOST_PTR != 0,
            |c| c.description.edit(1, |description| description[0].image_row_pitch = 0),
        )
    }),
    ("image-formats-are-not-listed", "clGetSupportedImageFormats", || ImageFormats::after(|c| c.count.set(0))),
    ("image-read-ignores-row-pitch", "ReadImage::image2d::", || ReadImage::before(|c| c.row = 0)),
    ("image-write-ignores-slice-pitch", "WriteImage::image3d", || WriteImage::before(|c| c.slice = 0)),
    ("image-copy-ignores-source-z", "CopyImage::image3d", || CopyImage::before(|c| c.src_origin.edit(3, |o| o[2] = 0))),
    ("image-to-buffer-ignores-offset", "CopyImageToBuffer::image2d", || ImageToBuffer::before(|c| c.offset = 0)),
    ("buffer-to-image-ignores-y", "CopyBufferToImage::image2d", || {
        BufferToImage::before(|c| c.origin.edit(3, |o| o[1] = 0))
    }),
    ("image-fill-covers-one-slice", "FillImage::image3d::rgba", || {
        FillImage::before(|c| c.region.edit(3, |r| r[2] = 1))
    }),
    ("image-fill-ignores-x", "FillImage::image3d::rgba", || FillImage::before(|c| c.origin.edit(3, |o| o[0] = 0))),
    ("image-map-ignores-y", "MapImage::read::", || MapImage::before(|c| c.origin.edit(3, |o| o[1] = 0))),
    ("image-map-gives-no-slice-pitch", "MapImage::read::", || MapImage::after(|c| c.slice.set(0))),
    ("image-array-size-query-is-1", "CL_IMAGE_ARRAY_SIZE", || {
        ImageInfo::distort(CL_IMAGE_ARRAY_SIZE, |n: usize, _| n.min(1))
    }),
    ("image-depth-query-is-never-0", "CL_IMAGE_DEPTH", || ImageInfo::distort(CL_IMAGE_DEPTH, |n: usize, _| n.max(1))),
    ("sampler-mirror-repeats", "imageui::image2d::nearest::mirrored", || {
        confuse_sampler_mode(CL_ADDRESS_MIRRORED_REPEAT, CL_ADDRESS_REPEAT)
    }),
    ("sampler-has-no-border", "sampler_border::rgba", || {
        confuse_sampler_mode(CL_ADDRESS_CLAMP, CL_ADDRESS_CLAMP_TO_EDGE)
    }),
    ("sampler-does-not-filter", "sampler::*image2d::linear", || {
        confuse_sampler_mode(CL_FILTER_LINEAR, CL_FILTER_NEAREST)
    }),
    ("sampler-query-says-normalized", "SamplerInfo", || {
        SamplerInfo::distort(CL_SAMPLER_NORMALIZED_COORDS, |_: u32, _| CL_TRUE)
    }),
];
