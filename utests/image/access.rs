//! `read_image*` without a sampler, and `write_image*`.

use super::format::{CHANNEL_TYPES, Encoding, Format, HALF, Images, RGBA, UINT32, supported};
use super::kind::{IMAGE_2D, KINDS, Kind};
use super::sampler::Sampler;
use super::texel::{Colour, Range, within};
use super::tracked::{IMAGES, Tracked, source};
use crate::support::build::Build;
use crate::support::groups::any_groups;
use crate::support::languages::Languages;
use crate::support::tables::{Row, pairs};
use cl_utest::rand::seq::SliceRandom;
use cl_utest::sys::*;
use cl_utest::{Kernel, Need, Outcome, Result, Separable, Source, Test, Type, Version, constant, make_utest};

fn shuffled(t: &Test, count: usize) -> Vec<usize> {
    let mut indices: Vec<usize> = (0..count).collect();
    indices.shuffle(&mut *t.rng());
    indices
}

/// Reads the texels at `indices` with a `read_texels` kernel, and compares them with the model.
pub fn expect_reads(t: &Test, kernel: &Kernel, image: &Tracked, indices: &[usize]) -> Outcome {
    let (dst, value_type) = (t.output::<[u32; 4]>(indices.len())?, image.format.1.value_type());
    t.separable(Separable::WorkItems);
    kernel.launch(any_groups(kernel, [indices.len()])?, (&image.handle, &t.input(&image.points(indices))?, &dst))?;
    let colours: Vec<_> = indices.iter().map(|&index| image.read(t, image.position(index))).collect();
    t.check(&dst.read()?)
        .title(image.format.to_string())
        .per_item(4)
        .rests_on(image.storage(), |i| image.initial_bytes(Some(indices[i / 4])))
        .note(|i| format!("component {} of texel {:?}", i % 4, image.position(indices[i / 4])))
        .each_as(value_type, |i| within(value_type, colours[i / 4][i % 4]))
}

/// 2D images get no `-cl-std`, and the other types the version after 1.2. A driver that declares no image function in
/// some version would fail every case of a sweep, so the other versions are left to `in_language`.
pub fn languages(kind: Kind) -> Languages {
    Languages::in_turn(if kind == IMAGE_2D { 0 } else { 2 }).since(Version(1, 2)).without_sweep()
}

fn builtin(verb: &str, images: Images) -> (String, Images) {
    (format!("{verb}_image{}", images.channel.suffix()), images)
}

/// A read converts each channel as its type says, maps channels to components by the order, and gives
/// 0 for a missing colour and 1 for a missing alpha.
///
/// Kernel: image/access.cl read_texels
/// Spec: OpenCL C, Built-in Image Sampler-less Read Functions
/// Spec: OpenCL C, Conversion Rules
/// Covers: read_imagef read_imagei read_imageui
fn read(t: &Test, (_, images): (String, Images)) -> Outcome {
    for format in supported(t, images.kind, CL_MEM_READ_ONLY, images.formats())? {
        languages(images.kind).each(t, source("read_texels", images.kind, format), |kernel| {
            let image = Tracked::new(t, images.kind, format, CL_MEM_READ_ONLY)?;
            expect_reads(t, kernel, &image, &shuffled(t, image.len()))
        })?;
    }
    Ok(())
}
make_utest!(
    read,
    requires = [Need::Images, IMAGES],
    unnamed_params = Images::all().map(|images| builtin("read", images))
);

fn writable(t: &Test, images: Images) -> Result<Vec<Format>> {
    images.kind.require_writes(t)?;
    let allowed = |format: &Format| !format.is_srgb() || t.device().has("cl_khr_srgb_image_writes");
    supported(t, images.kind, CL_MEM_WRITE_ONLY, images.formats().filter(allowed))
}

/// Writes three quarters of an image with a `write_texels` kernel.
pub fn expect_writes(t: &Test, kernel: &Kernel, image: &Tracked, colour: impl Fn(usize) -> Colour) -> Outcome {
    let indices = &shuffled(t, image.len())[..image.len() - image.len() / 4];
    let mut written = vec![None; image.len()];
    let colours: Vec<[u32; 4]> =
        indices.iter().map(|&index| image.format.colour_bits(*written[index].insert(colour(index)))).collect();
    let (at, src) = (t.input(&image.points(indices))?, t.input(&colours)?);
    kernel.launch(any_groups(kernel, [indices.len()])?, (&image.handle, &at, &src))?;
    image.verify_written(t, "a kernel wrote it", |index| written[index])
}

fn write_colours(t: &Test, images: Images, range: Range) -> Outcome {
    for format in writable(t, images)? {
        languages(images.kind).each(t, source("write_texels", images.kind, format), |kernel| {
            let image = Tracked::new(t, images.kind, format, CL_MEM_WRITE_ONLY)?;
            expect_writes(t, kernel, &image, |turn| format.colour(t, range, turn))
        })?;
    }
    Ok(())
}

/// A write stores the components that the order names, rounded as the channel type says, in its texel alone.
///
/// Kernel: image/access.cl write_texels
/// Spec: OpenCL C, Built-in Image Write Functions
/// Spec: OpenCL C, Conversion Rules
/// Covers: write_imagef write_imagei write_imageui
fn write(t: &Test, (_, images): (String, Images)) -> Outcome {
    write_colours(t, images, Range::Within)
}
make_utest!(
    write,
    requires = [Need::Images, IMAGES],
    unnamed_params = Images::all().map(|images| builtin("write", images))
);

/// The 2D images whose channels cannot hold every value of a component.
pub fn saturating() -> impl Iterator<Item = Images> {
    let is_narrow = |channel: &super::format::ChannelType| {
        channel.encoding != Encoding::Real && channel.stored != channel.value_type()
    };
    CHANNEL_TYPES.into_iter().filter(is_narrow).map(|channel| Images::usual(IMAGE_2D, channel))
}

/// A write saturates values that the channel cannot hold.
///
/// Kernel: image/access.cl write_texels
/// Spec: OpenCL C, Built-in Image Write Functions
/// Spec: OpenCL C, Conversion Rules
fn write_saturates(t: &Test, ((_, images), _): ((String, Images), &str)) -> Outcome {
    write_colours(t, images, Range::Beyond)
}
make_utest!(
    write_saturates,
    requires = [Need::Images, IMAGES],
    unnamed_params = saturating().map(|images| (builtin("write", images), "saturates"))
);

/// `read_imageh` and `write_imageh` move the values of a half image unchanged.
///
/// Kernel: image/access.cl read_texels write_texels
/// Spec: OpenCL C, Built-in Image Sampler-less Read Functions
/// Spec: OpenCL C, Built-in Image Write Functions
fn half_access(t: &Test, (Row(_, writes), kind): (Row<bool>, Kind)) -> Outcome {
    let format = Format(RGBA, HALF);
    let source = |template| {
        Source::template("image/access", template)
            .define("IMAGE", format!("{}_t", cl_utest::Named::name(&kind)))
            .define("AXES", kind.swizzle())
            .define("VALUE", "float4")
    };
    let access = if writes { kind.require_writes(t).map(|()| CL_MEM_WRITE_ONLY)? } else { CL_MEM_READ_ONLY };
    supported(t, kind, access, [format])?;
    if writes {
        let kernel =
            t.kernel(source("write_texels").define("WRITE", "write_imageh").define("FROM_VALUE", "convert_half4"))?;
        let exact =
            |turn| format.colour(t, Range::Within, turn).map(|value| Type::Half.real(Type::Half.bits_of(value)));
        return expect_writes(t, &kernel, &Tracked::new(t, kind, format, access)?, exact);
    }
    let kernel = t.kernel(source("read_texels").define("READ", "read_imageh").define("TO_VALUE", "convert_float4"))?;
    let image = Tracked::new(t, kind, format, access)?;
    expect_reads(t, &kernel, &image, &shuffled(t, image.len()))
}
make_utest!(
    half_access,
    requires = [Need::Images, IMAGES, Need::Type(Type::Half)],
    unnamed_params = pairs([Row("read_imageh", false), Row("write_imageh", true)], KINDS)
);

const WORDS: Format = Format(RGBA, UINT32);

/// Each OpenCL C version from 1.2 on has the reads and writes of every type of image.
///
/// Kernel: image/access.cl read_texels write_texels
/// Spec: OpenCL C, Image Read and Write Functions
fn in_language(t: &Test, build: Build) -> Outcome {
    let kinds: &[Kind] = if t.thorough() { &KINDS } else { &[IMAGE_2D] };
    for &kind in kinds.iter().filter(|kind| kind.require_writes(t).is_ok()) {
        supported(t, kind, CL_MEM_READ_WRITE, [WORDS])?;
        let [read, write] = ["read_texels", "write_texels"].map(|name| build.apply(t, source(name, kind, WORDS)));
        let kernels = t.kernels([read?, write?])?;
        let image = Tracked::new(t, kind, WORDS, CL_MEM_READ_WRITE)?;
        expect_reads(t, &kernels[0], &image, &shuffled(t, image.len()))?;
        expect_writes(t, &kernels[1], &image, |turn| WORDS.colour(t, Range::Within, turn))?;
    }
    Ok(())
}
make_utest!(
    in_language,
    requires = [Need::Images, IMAGES],
    params = [Version(1, 2), Version(2, 0), Version(3, 0), Version(3, 1)].map(Build::Language)
);

/// A kernel may read and write one `read_write` image, and after a fence reads what it wrote.
///
/// Kernel: image/access.cl update_texels
/// Spec: OpenCL C, Reading and Writing to the Same Image in a Kernel
fn read_write(t: &Test, kind: Kind) -> Outcome {
    kind.require_writes(t)?;
    supported(t, kind, CL_MEM_KERNEL_READ_AND_WRITE, [WORDS])?;
    let kernel = t.kernel(source("update_texels", kind, WORDS).newest_language())?;
    let mut image = Tracked::new(t, kind, WORDS, CL_MEM_READ_WRITE)?;
    let at = t.input(&image.points(&shuffled(t, image.len())))?;
    kernel.launch(any_groups(&kernel, [image.len()])?, (&image.handle, &at))?;
    image.model.chunks_mut(16).for_each(|texel| texel.rotate_left(4));
    image.model.iter_mut().for_each(|byte| *byte = !*byte);
    image.verify(t, "a kernel changed it in place")
}
make_utest!(read_write, requires = [Need::Images, Need::Feature("__opencl_c_read_write_images")], params = KINDS);

/// Each of a kernel's images and samplers keeps its identity, also when passed to a function.
///
/// Kernel: image/access.cl mix_images
/// Spec: OpenCL C, Image Read and Write Functions
fn several_images(t: &Test) -> Outcome {
    let kernel = t.kernel(Source::template("image/access", "mix_images"))?;
    let image = |access| Tracked::new(t, IMAGE_2D, WORDS, access);
    let (a, b) = (image(CL_MEM_READ_ONLY)?, image(CL_MEM_READ_ONLY)?);
    let (sum, difference) = (image(CL_MEM_WRITE_ONLY)?, image(CL_MEM_WRITE_ONLY)?);
    let edge = Sampler::nearest(constant!(CL_ADDRESS_CLAMP_TO_EDGE)).create(t)?;
    let border = Sampler::nearest(constant!(CL_ADDRESS_CLAMP)).create(t)?;
    let arguments = (&a.handle, &edge, &sum.handle, &b.handle, &border, &difference.handle);
    kernel.launch(any_groups(&kernel, &a.size[..2])?, arguments)?;
    let mixed = |index: usize, mix: fn(u32, u32) -> u32| {
        let [x, y, _] = a.position(index);
        let (left, above) = (a.read(t, [x.saturating_sub(1), y, 0]), y.checked_sub(1).map(|y| b.read(t, [x, y, 0])));
        Some(std::array::from_fn(|c| mix(left[c][0] as u32, above.map_or(0, |above| above[c][0] as u32)).into()))
    };
    sum.verify_written(t, "adding two images", |index| mixed(index, u32::wrapping_add))?;
    difference.verify_written(t, "subtracting two images", |index| mixed(index, u32::wrapping_sub))
}
make_utest!(several_images, requires = [Need::Images, IMAGES]);
