//! The memory that an image is created on, and the largest images.
//!
//! Kernel: none
//! Spec: OpenCL API, Creating Image Objects

use super::access::expect_reads;
use super::creation_errors::limit_of;
use super::format::{Format, RGBA, UINT8, is_required, listed_formats, supported};
use super::kind::{IMAGE_2D, IMAGE_3D, KINDS, Kind, SAMPLED_KINDS, host_size};
use super::tracked::{IMAGES, Tracked, create, description, source};
use crate::support::tables::{Row, pairs};
use cl_utest::api::{HostMemory, Image, Info, Rect, buffer_holding, on};
use cl_utest::sys::*;
use cl_utest::{Handle, ImageDescription, Need, Outcome, Result, Test, constant, make_utest};

const FORMAT: Format = Format(RGBA, UINT8);

/// Random texels, and the same laid out with these pitches.
fn laid_out(t: &Test, kind: Kind, pitches: [usize; 2]) -> (Vec<u8>, Vec<u8>) {
    let [width, height, depth] = kind.size();
    let texels = t.random::<u8>(4 * width * height * depth);
    let mut memory = vec![0; host_size(kind.texels([0; 3], kind.size()), pitches)];
    kind.in_host(pitches).scatter([4 * width, height, depth], &mut memory, &texels);
    (texels, memory)
}

fn tracking(handle: Image, buffer: Option<Handle>, kind: Kind, model: Vec<u8>) -> Tracked {
    Tracked { handle, buffer, kind, format: FORMAT, size: kind.size(), model, is_packed: false }
}

fn on_pitched_memory(t: &Test, kind: Kind, flags: u64) -> Result<(Tracked, HostMemory, [usize; 2])> {
    kind.require(t)?;
    let pitches = kind.padded_pitches(kind.size(), 4);
    let (texels, memory) = laid_out(t, kind, pitches);
    let (host, described) = (HostMemory::new(&memory), ImageDescription { pitches, ..description(kind, kind.size()) });
    let handle = create(t, CL_MEM_READ_ONLY | flags, FORMAT.codes(), &described, Some(&host))?;
    Ok((tracking(handle, None, kind, texels), host, pitches))
}

fn expect_contents(t: &Test, image: &Tracked) -> Outcome {
    let kernel = t.kernel(source("read_texels", image.kind, FORMAT))?;
    expect_reads(t, &kernel, image, &(0..image.len()).collect::<Vec<_>>())?;
    image.verify(t, "its creation")
}

/// An image takes its texels from host memory with the row and slice pitches given.
///
/// Kernel: image/access.cl read_texels
fn from_pitched_memory(t: &Test, (Row(_, flags), kind): (Row<u64>, Kind)) -> Outcome {
    expect_contents(t, &on_pitched_memory(t, kind, flags)?.0)
}
make_utest!(
    from_pitched_memory,
    requires = [Need::Images, IMAGES],
    unnamed_params = pairs(
        [
            Row("clCreateImage::pitched::copy_host_ptr", CL_MEM_COPY_HOST_PTR),
            Row("clCreateImage::pitched::alloc_copy_host_ptr", CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR),
            Row("clCreateImage::pitched::use_host_ptr", CL_MEM_USE_HOST_PTR),
        ],
        SAMPLED_KINDS
    )
);

/// With `CL_MEM_USE_HOST_PTR`, a map returns the box's place in the host memory, which then holds the latest texels.
///
/// Spec: OpenCL API, Mapping Image Objects
fn map_is_in_host_memory(t: &Test, kind: Kind) -> Outcome {
    let (image, mut host, pitches) = on_pitched_memory(t, kind, CL_MEM_USE_HOST_PTR)?;
    let at = kind.boxes()[0];
    on(t.queue()).fill_image(&image.handle, at, [1, 2, 3, 4])?;
    let mapping = on(t.queue()).map_image(&image.handle, CL_MAP_READ, at)?.wait()?;
    image.mapped(&mapping)?;
    let place = Rect { origin: [4 * at.origin[0], at.origin[1], at.origin[2]], ..kind.in_host(pitches) };
    let offsets: Vec<usize> = place.offsets(image.bytes(at)).collect();
    t.expect_mapped_at(mapping.pointer(), host.at(offsets[0]))?;
    // SAFETY: the queue is idle after the blocking map, which is neither read nor written.
    let contents = &*unsafe { host.contents() };
    t.check(contents)
        .title("the host memory")
        .each(|i| offsets.binary_search(&i).ok().map(|byte| byte as u8 % 4 + 1))?;
    on(t.queue()).unmap(mapping)
}
make_utest!(map_is_in_host_memory, requires = [Need::Images, IMAGES], params = SAMPLED_KINDS);

/// A 2D image on a buffer has the buffer's bytes, with a row pitch that is aligned as the device asks.
///
/// Kernel: image/access.cl read_texels
/// Spec: OpenCL API, Image Descriptor
fn image2d_from_buffer(t: &Test) -> Outcome {
    if t.device().version.0 != 2 {
        t.require(Need::Extension("cl_khr_image2d_from_buffer"))?;
    }
    let alignment = t.device().info::<u32>(CL_DEVICE_IMAGE_PITCH_ALIGNMENT)?.max(1) as usize;
    let pitches = [4 * (IMAGE_2D.size()[0] + 1).next_multiple_of(alignment), 0];
    let (texels, memory) = laid_out(t, IMAGE_2D, pitches);
    let buffer = buffer_holding(t.context(), 0, &memory)?;
    let described = ImageDescription { pitches, buffer: Some(&buffer), ..description(IMAGE_2D, IMAGE_2D.size()) };
    let handle = create(t, CL_MEM_READ_ONLY, FORMAT.codes(), &described, None)?;
    t.expect_info(Info::Image(&handle), constant!(CL_IMAGE_ROW_PITCH), pitches[0])?;
    expect_contents(t, &tracking(handle, Some(buffer), IMAGE_2D, texels))
}
make_utest!(image2d_from_buffer, requires = [Need::Images, IMAGES]);

/// The calls of OpenCL 1.1 create images like `clCreateImage`.
fn legacy_creation(t: &Test, Row(_, kind): Row<Kind>) -> Outcome {
    kind.require(t)?;
    let pitches = kind.padded_pitches(kind.size(), 4);
    let (texels, memory) = laid_out(t, kind, pitches);
    let (host, described) = (HostMemory::new(&memory), ImageDescription { pitches, ..description(kind, kind.size()) });
    let handle = Image::legacy(t.context(), CL_MEM_COPY_HOST_PTR, FORMAT.codes(), &described, Some(&host))?;
    tracking(handle, None, kind, texels).verify(t, "its creation")
}
make_utest!(
    legacy_creation,
    requires = [Need::Images],
    unnamed_params = [Row("clCreateImage2D", IMAGE_2D), Row("clCreateImage3D", IMAGE_3D)]
);

/// An image may be as long as the device says on any one axis, and kernels reach its far end.
///
/// Kernel: image/access.cl read_texels
/// Spec: OpenCL API, Creating Image Objects
/// Spec: OpenCL API, Querying Devices
fn largest(t: &Test, (kind, Row(_, axis)): (Kind, Row<usize>)) -> Outcome {
    kind.require(t)?;
    let kernel = t.kernel(source("read_texels", kind, FORMAT))?;
    let mut size = kind.texels([0; 3], [2; 3]).region;
    // The other axes have four texels between them, and the embedded profile may allocate only 1 MiB.
    let room = t.device().info::<u64>(CL_DEVICE_MAX_MEM_ALLOC_SIZE)? / (4 * FORMAT.texel_size()) as u64;
    size[axis] = t.device().info::<usize>(limit_of(kind, axis))?.min(room.min(1 << 18) as usize);
    let count = size.iter().product::<usize>();
    let image = Tracked::holding(t, kind, FORMAT, CL_MEM_READ_ONLY, size, t.random(4 * count))?;
    expect_reads(
        t,
        &kernel,
        &image,
        &(0..kind.size().iter().product()).map(|i| count - 1 - i * 7919 % count).collect::<Vec<_>>(),
    )
}
make_utest!(
    largest,
    requires = [Need::Images, IMAGES],
    params = (pairs(KINDS, [Row("x", 0), Row("y", 1), Row("z", 2)]).into_iter())
        .filter(|(kind, axis)| axis.value() < kind.coordinates())
);

/// A device with images lists the formats that all versions of the specification require.
///
/// Spec: OpenCL API, Minimum List of Supported Image Formats
fn required_formats(t: &Test, (Row(_, access), kind): (Row<u64>, Kind)) -> Outcome {
    if access == CL_MEM_WRITE_ONLY { kind.require_writes(t) } else { kind.require(t) }?;
    let listed = listed_formats(t, kind, access)?;
    let missing =
        Format::all().filter(|&format| is_required(t, kind, access, format) && !listed.contains(&format.codes()));
    t.expect_eq(
        "required formats that are not listed",
        missing.map(|format| format.to_string()).collect(),
        Vec::<String>::new(),
    )
}
make_utest!(
    required_formats,
    requires = [Need::Images, IMAGES],
    harm = Query,
    unnamed_params = pairs(
        [
            Row("clGetSupportedImageFormats::read_only", CL_MEM_READ_ONLY),
            Row("clGetSupportedImageFormats::write_only", CL_MEM_WRITE_ONLY)
        ],
        KINDS
    )
);

/// A format that the device does not list is refused with `CL_IMAGE_FORMAT_NOT_SUPPORTED`.
fn unlisted_format(t: &Test, _: &str) -> Outcome {
    let mut listed = Vec::new();
    for access in [CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY, CL_MEM_READ_WRITE] {
        listed.extend(supported(t, IMAGE_2D, access, Format::all())?);
        t.given(&listed_formats(t, IMAGE_2D, access)?);
    }
    // Orders from later versions may also be refused as invalid.
    let is_old = |format: &Format| format.0.code <= CL_LUMINANCE;
    let format = Format::all().find(|format| is_old(format) && !listed.contains(format));
    let format = format.ok_or_else(|| cl_utest::Stop::skip("the device lists every image format"))?;
    let created = create(t, CL_MEM_READ_ONLY, format.codes(), &description(IMAGE_2D, IMAGE_2D.size()), None);
    t.expect_error(created, &[CL_IMAGE_FORMAT_NOT_SUPPORTED])
}
make_utest!(
    unlisted_format,
    requires = [Need::Images, IMAGES],
    harm = ErrorCode,
    unnamed_params = ["clCreateImage::error::unlisted_format"]
);
