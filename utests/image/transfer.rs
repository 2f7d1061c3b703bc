//! The commands of the API on images. All but fills just move bytes, so one case covers many formats.
//!
//! Kernel: none
//! Spec: OpenCL API, Reading, Writing and Copying Image Objects

mod large;
mod page_end;

use super::access::saturating;
use super::format::{Format, Images, supported};
use super::kind::{IMAGE_1D, IMAGE_1D_BUFFER, IMAGE_2D, KINDS, Kind, host_size};
use super::texel::Range;
use super::tracked::{IMAGES, Tracked};
use crate::support::tables::{Row, pairs};
use cl_utest::api::{Rect, Texels, buffer_holding, on};
use cl_utest::sys::*;
use cl_utest::{Data, Need, Outcome, POISON, Result, Test, make_utest};

/// The formats that the device lists for this type. By default, a sample with every order, channel
/// type and texel size.
pub fn formats(t: &Test, kind: Kind) -> Result<Vec<Format>> {
    let mut formats = supported(t, kind, CL_MEM_READ_WRITE, Format::all())?;
    if !t.thorough() {
        let mut seen: Vec<Format> = Vec::new();
        formats.retain(|format| {
            let is_new = |same: fn(&Format, &Format) -> bool| !seen.iter().any(|old| same(old, format));
            let keep = is_new(|a, b| a.0 == b.0)
                || is_new(|a, b| a.1 == b.1)
                || is_new(|a, b| a.texel_size() == b.texel_size());
            seen.push(*format);
            keep
        });
    }
    Ok(formats)
}

fn each_box(t: &Test, kind: Kind, mut check: impl FnMut(&mut Tracked, Texels) -> Outcome) -> Outcome {
    for format in formats(t, kind)? {
        let mut image = Tracked::new(t, kind, format, CL_MEM_READ_WRITE)?;
        kind.boxes().into_iter().try_for_each(|at| check(&mut image, at))?;
    }
    Ok(())
}

fn fresh(t: &Test, image: &Tracked, at: Texels) -> Vec<u8> {
    let mut bytes = image.format.random_texels(t, at.region.iter().product::<usize>() + 1);
    // Boundary values would otherwise land on those of the image.
    bytes.split_off(image.format.texel_size())
}

type Pitched = ((&'static str, Kind), Row<bool>);

fn pitched(call: &'static str) -> Vec<Pitched> {
    pairs(pairs([call], KINDS), [Row("packed", false), Row("pitched", true)])
}

fn pitches(image: &Tracked, at: Texels, is_padded: bool) -> [usize; 2] {
    if is_padded { image.kind.padded_pitches(at.region, image.format.texel_size()) } else { [0; 2] }
}

/// A read delivers its box with the pitches given, and leaves the gaps between rows and slices alone.
fn read_image(t: &Test, ((_, kind), Row(_, is_padded)): Pitched) -> Outcome {
    each_box(t, kind, |image, at| read_box(t, image, at, is_padded))
}
make_utest!(read_image, requires = [Need::Images, IMAGES], unnamed_params = pitched("clEnqueueReadImage"));

fn read_box(t: &Test, image: &mut Tracked, at: Texels, is_padded: bool) -> Outcome {
    let pitches = pitches(image, at, is_padded);
    let mut expected = vec![POISON; host_size(at, pitches)];
    let host = Data::poisoned(expected.len());
    let host = on(t.queue()).read_image(&image.handle, at, pitches, host)?.wait()?;
    image.kind.in_host(pitches).scatter(image.bytes(at), &mut expected, &image.gather(at));
    t.expect_bytes(format!("{}, a read of {at:?} with pitches {pitches:?}", image.format), &host, &expected)
}

/// A write takes its box with the pitches given, and changes no other texel.
fn write_image(t: &Test, ((_, kind), Row(_, is_padded)): Pitched) -> Outcome {
    each_box(t, kind, |image, at| write_box(t, image, at, is_padded))
}
make_utest!(write_image, requires = [Need::Images, IMAGES], unnamed_params = pitched("clEnqueueWriteImage"));

fn write_box(t: &Test, image: &mut Tracked, at: Texels, is_padded: bool) -> Outcome {
    let (pitches, texels) = (pitches(image, at, is_padded), fresh(t, image, at));
    let mut host = vec![0; host_size(at, pitches)];
    image.kind.in_host(pitches).scatter(image.bytes(at), &mut host, &texels);
    on(t.queue()).write_image(&image.handle, at, pitches, Data::new(&host))?.wait()?;
    image.scatter(at, &texels);
    image.verify(t, &format!("a write of {at:?} with pitches {pitches:?}"))
}

fn fill_with(t: &Test, images: Images, range: Range) -> Outcome {
    for format in supported(t, images.kind, CL_MEM_READ_WRITE, images.formats())? {
        let image = Tracked::new(t, images.kind, format, CL_MEM_READ_WRITE)?;
        let mut written = vec![None; image.len()];
        for (turn, at) in images.kind.boxes().into_iter().enumerate() {
            let colour = format.colour(t, range, turn);
            on(t.queue()).fill_image(&image.handle, at, format.colour_bits(colour))?;
            let texels = Rect::new(at.origin, image.size[0], image.size[0] * image.size[1]);
            texels.offsets(at.region).for_each(|index| written[index] = Some(colour));
            image.verify_written(t, &format!("a fill of {at:?}"), |index| written[index])?;
        }
    }
    Ok(())
}

/// A fill converts its colour as a kernel's write would, and changes only its box.
///
/// Spec: OpenCL API, Filling Image Objects
fn fill_image(t: &Test, (_, images): (&str, Images)) -> Outcome {
    fill_with(t, images, Range::Within)
}
make_utest!(
    fill_image,
    requires = [Need::Images, IMAGES],
    unnamed_params = Images::all().map(|images| ("clEnqueueFillImage", images))
);

/// A fill saturates values that the channel cannot hold.
///
/// Spec: OpenCL API, Filling Image Objects
fn fill_saturates(t: &Test, (_, images, _): (&str, Images, &str)) -> Outcome {
    fill_with(t, images, Range::Beyond)
}
make_utest!(
    fill_saturates,
    requires = [Need::Images, IMAGES],
    unnamed_params = saturating().map(|images| ("clEnqueueFillImage", images, "saturates"))
);

/// A copy moves a box between images of one format and any two types.
fn copy_image(t: &Test, ((_, from_kind), to_kind): ((&str, Kind), Kind)) -> Outcome {
    let narrower = if from_kind.coordinates() < to_kind.coordinates() { from_kind } else { to_kind };
    // Between different types, only the axes that mean the same in both are more than one texel long.
    let shared = if from_kind == to_kind { 3 } else { from_kind.axes.min(to_kind.axes) };
    let region =
        narrower.texels([0; 3], std::array::from_fn(|axis| if axis < shared { [6, 3, 2][axis] } else { 1 })).region;
    let (source, target) = (from_kind.texels([5, 1, 2], region), to_kind.texels([2, 3, 1], region));
    for format in supported(t, to_kind, CL_MEM_READ_WRITE, formats(t, from_kind)?)? {
        let from = Tracked::new(t, from_kind, format, CL_MEM_READ_WRITE)?;
        let mut to = Tracked::new(t, to_kind, format, CL_MEM_READ_WRITE)?;
        on(t.queue()).copy_image((&from.handle, source), (&to.handle, target.origin))?;
        to.scatter(target, &from.gather(source));
        to.verify(t, &format!("a copy of {source:?} to {:?}", target.origin))?;
    }
    Ok(())
}
make_utest!(
    copy_image,
    requires = [Need::Images, IMAGES],
    unnamed_params = pairs(pairs(["clEnqueueCopyImage"], KINDS), KINDS)
);

/// An image may be copied into itself where the boxes do not overlap, even if they share rows.
fn copy_image_within(t: &Test, (_, kind): (&str, Kind)) -> Outcome {
    let (source, target) = (kind.texels([1, 1, 0], [5, 4, 3]), kind.texels([6, 2, 1], [5, 4, 3]));
    for format in formats(t, kind)? {
        let mut image = Tracked::new(t, kind, format, CL_MEM_READ_WRITE)?;
        on(t.queue()).copy_image((&image.handle, source), (&image.handle, target.origin))?;
        image.scatter(target, &image.gather(source));
        image.verify(t, &format!("a copy of {source:?} to {:?}", target.origin))?;
    }
    Ok(())
}
make_utest!(
    copy_image_within,
    requires = [Need::Images, IMAGES],
    unnamed_params = pairs(["clEnqueueCopyImage::within"], KINDS)
);

/// A box is copied to a buffer tightly packed, from the offset on.
///
/// Spec: OpenCL API, Copying Between Image and Buffer Objects
fn image_to_buffer(t: &Test, (_, kind): (&str, Kind)) -> Outcome {
    each_box(t, kind, |image, at| box_to_buffer(t, image, at))
}
make_utest!(
    image_to_buffer,
    requires = [Need::Images, IMAGES],
    unnamed_params = pairs(["clEnqueueCopyImageToBuffer"], KINDS)
);

fn box_to_buffer(t: &Test, image: &mut Tracked, at: Texels) -> Outcome {
    let (offset, texels) = (3 * image.format.texel_size(), image.gather(at));
    let expected = [&vec![POISON; offset][..], &texels, &[POISON; 20]].concat();
    let buffer = buffer_holding(t.context(), 0, &vec![POISON; expected.len()])?;
    on(t.queue()).image_to_buffer((&image.handle, at), &buffer, offset)?;
    let title = format!("{}, a copy of {at:?} to offset {offset}", image.format);
    t.expect_bytes(title, &on(t.queue()).read(&buffer, 0, expected.len())?, &expected)
}

/// A box is copied from tightly packed texels in a buffer, from the offset on.
///
/// Spec: OpenCL API, Copying Between Image and Buffer Objects
fn buffer_to_image(t: &Test, (_, kind): (&str, Kind)) -> Outcome {
    each_box(t, kind, |image, at| buffer_to_box(t, image, at))
}
make_utest!(
    buffer_to_image,
    requires = [Need::Images, IMAGES],
    unnamed_params = pairs(["clEnqueueCopyBufferToImage"], KINDS)
);

fn buffer_to_box(t: &Test, image: &mut Tracked, at: Texels) -> Outcome {
    let (offset, texels) = (5 * image.format.texel_size(), fresh(t, image, at));
    let buffer = buffer_holding(t.context(), 0, &[&vec![0; offset][..], &texels].concat())?;
    on(t.queue()).buffer_to_image(&buffer, offset, (&image.handle, at))?;
    image.scatter(at, &texels);
    image.verify(t, &format!("a copy from offset {offset} to {at:?}"))
}

/// A map shows its box with the pitches that it returns. What the host writes there is in the image
/// after the unmap.
///
/// Spec: OpenCL API, Mapping Image Objects
fn map_image(t: &Test, (Row(_, flags), kind): (Row<u64>, Kind)) -> Outcome {
    each_box(t, kind, |image, at| map_box(t, image, at, flags))
}
make_utest!(
    map_image,
    requires = [Need::Images, IMAGES],
    unnamed_params = pairs(
        [
            Row("clEnqueueMapImage::read", CL_MAP_READ),
            Row("clEnqueueMapImage::write", CL_MAP_WRITE),
            Row("clEnqueueMapImage::invalidate", CL_MAP_WRITE_INVALIDATE_REGION),
        ],
        KINDS
    )
);

fn map_box(t: &Test, image: &mut Tracked, at: Texels, flags: u64) -> Outcome {
    let mut mapping = on(t.queue()).map_image(&image.handle, flags, at)?.wait()?;
    let (mapped, pitches) = (image.mapped(&mapping)?, mapping.pitches());
    let offsets: Vec<usize> = image.kind.in_host(pitches).offsets(image.bytes(at)).collect();
    if flags != CL_MAP_WRITE_INVALIDATE_REGION {
        let mut expected = vec![None; mapped.size()];
        offsets.iter().zip(image.gather(at)).for_each(|(&offset, byte)| expected[offset] = Some(byte));
        t.check(mapped).title(format!("{}, a map of {at:?}", image.format)).each(|i| expected[i])?;
    }
    let texels = if flags == CL_MAP_READ { Vec::new() } else { fresh(t, image, at) };
    let width = image.bytes(at)[0];
    texels.chunks(width).zip(offsets.chunks(width)).try_for_each(|(row, offsets)| mapping.write(offsets[0], row))?;
    on(t.queue()).unmap(mapping)?;
    image.scatter(at, &texels);
    image.verify(t, &format!("a map of {at:?}"))
}

/// A map gives a slice pitch of 0 for 1D and 2D images. The specification gives none for a 1D image buffer.
///
/// Spec: OpenCL API, Mapping Image Objects
fn map_without_slices(t: &Test, (_, kind): (&str, Kind)) -> Outcome {
    let image = Tracked::new(t, kind, formats(t, kind)?[0], CL_MEM_READ_WRITE)?;
    let mapping = on(t.queue()).map_image(&image.handle, CL_MAP_READ, image.everything())?.wait()?;
    let [_, slice] = mapping.pitches();
    t.expect_eq("the slice pitch", slice, 0)?;
    on(t.queue()).unmap(mapping)
}
make_utest!(
    map_without_slices,
    requires = [Need::Images, IMAGES],
    unnamed_params = pairs(["clEnqueueMapImage::slice_pitch"], [IMAGE_1D, IMAGE_2D])
);

/// A 1D image buffer and its buffer are one memory: each sees what was written through the other.
///
/// Spec: OpenCL API, Image Descriptor
fn shares_its_buffer(t: &Test) -> Outcome {
    each_box(t, IMAGE_1D_BUFFER, |image, at| {
        let buffer = image.buffer.as_ref().expect("this type has a buffer").retain()?;
        let texels = fresh(t, image, at);
        on(t.queue()).write(&buffer, at.origin[0] * image.format.texel_size(), &texels)?;
        image.scatter(at, &texels);
        image.verify(t, "a write to its buffer")?;
        let mut texels = fresh(t, image, at);
        image.scatter(at, &texels);
        texels.resize(host_size(at, [0; 2]), 0);
        on(t.queue()).write_image(&image.handle, at, [0; 2], Data::new(&texels))?.wait()?;
        let read = on(t.queue()).read(&buffer, 0, image.model.len())?;
        t.expect_bytes(format!("the buffer after a write to its {} image", image.format), &read, &image.model)
    })
}
make_utest!(shares_its_buffer, requires = [Need::Images, IMAGES]);
