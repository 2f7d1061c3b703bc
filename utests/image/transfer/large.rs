//! The commands on images whose rows are longer than a page or than any tile, and multiples of neither.
//!
//! Table: COMMANDS
//! Kernel: none
//! Spec: OpenCL API, Reading, Writing and Copying Image Objects
//! Spec: OpenCL API, Filling Image Objects
//! Spec: OpenCL API, Copying Between Image and Buffer Objects
//! Spec: OpenCL API, Mapping Image Objects

use super::{box_to_buffer, buffer_to_box, map_box, read_box, write_box};
use crate::image::format::{Format, R, RGBA, UINT8, UINT32, supported};
use crate::image::kind::{IMAGE_1D, IMAGE_1D_ARRAY, IMAGE_2D, IMAGE_2D_ARRAY, IMAGE_3D, Kind};
use crate::image::texel::Range;
use crate::image::tracked::{IMAGES, Tracked};
use crate::support::tables::{Row, pairs};
use cl_utest::api::{Texels, on};
use cl_utest::sys::{CL_MAP_READ, CL_MAP_WRITE, CL_MEM_READ_WRITE};
use cl_utest::{Need, Outcome, Result, Test, make_utest};

type Step = fn(&Test, &mut Tracked, Texels) -> Outcome;

const COMMANDS: [Row<Step>; 7] = [
    Row("clEnqueueReadImage", |t, image, at| read_box(t, image, at, true)),
    Row("clEnqueueWriteImage", |t, image, at| write_box(t, image, at, true)),
    Row("clEnqueueFillImage", fill_box),
    Row("clEnqueueCopyImage", copy_box),
    Row("clEnqueueCopyImageToBuffer", box_to_buffer),
    Row("clEnqueueCopyBufferToImage", buffer_to_box),
    Row("clEnqueueMapImage", |t, image, at| map_box(t, image, at, CL_MAP_READ | CL_MAP_WRITE)),
];

/// Within the least limits of the embedded profile.
fn size(kind: Kind) -> [usize; 3] {
    match kind {
        IMAGE_1D => [2039, 1, 1],
        IMAGE_1D_ARRAY | IMAGE_2D => [1033, 19, 1],
        _ => [71, 23, 11],
    }
}

fn large_image(t: &Test, kind: Kind, format: Format) -> Result<Tracked> {
    let bytes = t.random(size(kind).iter().product::<usize>() * format.texel_size());
    Tracked::holding(t, kind, format, CL_MEM_READ_WRITE, size(kind), bytes)
}

/// A command moves all the texels of a large box and no others.
fn odd_sizes(t: &Test, ((Row(_, step), kind), _): ((Row<Step>, Kind), &str)) -> Outcome {
    let [width, height, depth] = size(kind);
    let at = kind.texels([3, 1, 2], [width - 4, height.saturating_sub(2), depth.saturating_sub(4)]);
    let formats = [Format(RGBA, UINT8), Format(R, UINT8), Format(RGBA, UINT32)];
    let sample = if t.thorough() { formats.len() } else { 2 };
    let formats = supported(t, kind, CL_MEM_READ_WRITE, formats.into_iter().take(sample))?;
    formats.into_iter().try_for_each(|format| step(t, &mut large_image(t, kind, format)?, at))
}
make_utest!(
    odd_sizes,
    requires = [Need::Images, IMAGES],
    unnamed_params =
        pairs(pairs(COMMANDS, [IMAGE_1D, IMAGE_1D_ARRAY, IMAGE_2D, IMAGE_2D_ARRAY, IMAGE_3D]), ["odd_sizes"])
);

fn fill_box(t: &Test, image: &mut Tracked, at: Texels) -> Outcome {
    let colour = image.format.colour(t, Range::Within, 1);
    on(t.queue()).fill_image(&image.handle, at, image.format.colour_bits(colour))?;
    image.verify_written(t, &format!("a fill of {at:?}"), |index| image.is_in(at, index).then_some(colour))
}

fn copy_box(t: &Test, image: &mut Tracked, at: Texels) -> Outcome {
    let (from, source) = (large_image(t, image.kind, image.format)?, image.kind.texels([1, 2, 3], at.region));
    on(t.queue()).copy_image((&from.handle, source), (&image.handle, at.origin))?;
    image.scatter(at, &from.gather(source));
    image.verify(t, &format!("a copy of {source:?} to {:?}", at.origin))
}
