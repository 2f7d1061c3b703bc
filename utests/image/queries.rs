//! What the host and kernels can ask about an image.
//!
//! Kernel: none
//! Spec: OpenCL API, Image Object Queries

use super::format::{Format, INT16, RGBA};
use super::kind::{IMAGE_1D_ARRAY, IMAGE_1D_BUFFER, IMAGE_3D, KINDS, Kind};
use super::tracked::{IMAGES, Tracked};
use super::transfer::formats;
use crate::support::tables::pairs;
use cl_utest::api::{Info, SIZE_T};
use cl_utest::sys::*;
use cl_utest::{Constant, Named, NdRange, Need, Outcome, Source, Test, Want, constant, make_utest};

/// An image reports its format and sizes, with 0 for what its type lacks. Pitches are at least those
/// of packed texels; versions differ on whether they may be more.
fn host_query(t: &Test, ((_, name), kind): ((&str, Constant<u32>), Kind)) -> Outcome {
    for format in formats(t, kind)? {
        let image = Tracked::new(t, kind, format, CL_MEM_READ_WRITE)?;
        let (info, [width, height, depth, layers]) = (Info::Image(&image.handle), kind.extent(image.size));
        let row = width * format.texel_size();
        let at_least = |least: usize| {
            let most = if least == 0 { 0 } else { u32::MAX.into() };
            t.check(&info.get::<u8>(name)?).title(name.1).each_as(SIZE_T, |_| Want::Between(least as u64, most))
        };
        match name.0 {
            CL_IMAGE_FORMAT => t.expect_info(info, name, format.codes()),
            CL_IMAGE_ELEMENT_SIZE => t.expect_info(info, name, format.texel_size()),
            CL_IMAGE_ROW_PITCH => at_least(row),
            CL_IMAGE_SLICE_PITCH => {
                at_least(if kind == IMAGE_1D_ARRAY { row } else { usize::from(kind.has_slices()) * row * height })
            }
            CL_IMAGE_WIDTH => t.expect_info(info, name, width),
            CL_IMAGE_HEIGHT => t.expect_info(info, name, height),
            CL_IMAGE_DEPTH => t.expect_info(info, name, depth),
            CL_IMAGE_ARRAY_SIZE => t.expect_info(info, name, layers),
            CL_IMAGE_BUFFER => t.expect_info_address(info, name, image.buffer.as_ref()),
            _ => t.expect_info(info, name, 0_u32),
        }?;
    }
    Ok(())
}
make_utest!(
    host_query,
    requires = [Need::Images, IMAGES],
    harm = Query,
    unnamed_params = pairs(
        pairs(
            ["clGetImageInfo"],
            constant!(
                CL_IMAGE_FORMAT,
                CL_IMAGE_ELEMENT_SIZE,
                CL_IMAGE_ROW_PITCH,
                CL_IMAGE_SLICE_PITCH,
                CL_IMAGE_WIDTH,
                CL_IMAGE_HEIGHT,
                CL_IMAGE_DEPTH,
                CL_IMAGE_ARRAY_SIZE,
                CL_IMAGE_BUFFER,
                CL_IMAGE_NUM_MIP_LEVELS,
                CL_IMAGE_NUM_SAMPLES,
            )
        ),
        KINDS
    )
);

/// `CL_MEM_TYPE` of an image is its type.
///
/// Spec: OpenCL API, Memory Object Queries
fn memory_type(t: &Test, kind: Kind) -> Outcome {
    kind.require(t)?;
    let image = Tracked::new(t, kind, Format(RGBA, INT16), CL_MEM_READ_ONLY)?;
    t.expect_info(Info::Memory(&image.handle), constant!(CL_MEM_TYPE), kind.code.0)
}
make_utest!(memory_type, requires = [Need::Images, IMAGES], harm = Query, params = KINDS);

#[derive(Clone, Copy)]
struct Builtin {
    name: &'static str,
    /// An `int4` made of the result.
    answer: &'static str,
    exists: fn(Kind) -> bool,
    expected: fn([usize; 4], Format) -> [usize; 4],
}

impl Named for Builtin {
    fn name(&self) -> String {
        self.name.into()
    }
}

const fn builtin(
    name: &'static str,
    answer: &'static str,
    exists: fn(Kind) -> bool,
    expected: fn([usize; 4], Format) -> [usize; 4],
) -> Builtin {
    Builtin { name, answer, exists, expected }
}

/// As `WHICH` in the kernel.
fn which(code: u32, choices: [u32; 4]) -> [usize; 4] {
    [choices.iter().position(|&choice| choice == code).map_or(0, |index| index + 1); 4]
}

/// The values of the `CLK_` constants are the driver's own, so they are compared in the kernel.
const BUILTINS: [Builtin; 8] = [
    builtin("get_image_width", "get_image_width(image)", |_| true, |extent, _| [extent[0]; 4]),
    builtin("get_image_height", "get_image_height(image)", |kind| kind.axes > 1, |extent, _| [extent[1]; 4]),
    builtin("get_image_depth", "get_image_depth(image)", |kind| kind == IMAGE_3D, |extent, _| [extent[2]; 4]),
    builtin(
        "get_image_array_size",
        "(int)get_image_array_size(image)",
        |kind| kind.is_array,
        |extent, _| [extent[3]; 4],
    ),
    builtin("get_image_dim", "get_image_dim(image)", |kind| kind == IMAGE_3D, |extent, _| extent),
    builtin("get_image_dim", "get_image_dim(image).xyxy", |kind| kind.axes == 2, |[x, y, ..], _| [x, y, x, y]),
    builtin(
        "get_image_channel_order",
        "WHICH(get_image_channel_order(image), CLK_R, CLK_RG, CLK_RGBA, CLK_BGRA)",
        |_| true,
        |_, format| which(format.0.code, [CL_R, CL_RG, CL_RGBA, CL_BGRA]),
    ),
    builtin(
        "get_image_channel_data_type",
        "WHICH(get_image_channel_data_type(image), CLK_UNORM_INT8, CLK_SIGNED_INT16, CLK_HALF_FLOAT, CLK_FLOAT)",
        |_| true,
        |_, format| which(format.1.code, [CL_UNORM_INT8, CL_SIGNED_INT16, CL_HALF_FLOAT, CL_FLOAT]),
    ),
];

/// A kernel's queries give the image's sizes, channel order and channel type.
///
/// Kernel: image/access.cl query
/// Spec: OpenCL C, Built-in Image Query Functions
fn kernel_query(t: &Test, (builtin, kind, access): (Builtin, Kind, &str)) -> Outcome {
    if access == "write_only" { kind.require_writes(t) } else { kind.require(t) }?;
    let source = Source::template("image/access", "query").define("IMAGE", format!("{}_t", kind.name()));
    let kernel = t.kernel(source.define("ACCESS", access).part("ANSWER", builtin.answer))?;
    for format in formats(t, kind)?.into_iter().filter(|format| !format.is_depth() && !format.is_srgb()) {
        let (image, dst) = (Tracked::new(t, kind, format, CL_MEM_READ_WRITE)?, t.output::<i32>(4)?);
        kernel.launch(NdRange::new([1], [1]), (&image.handle, &dst))?;
        let expected = (builtin.expected)(kind.extent(image.size), format);
        t.check(&dst.read()?).title(format.to_string()).each(|i| expected[i] as i32)?;
    }
    Ok(())
}
make_utest!(
    kernel_query,
    requires = [Need::Images, IMAGES],
    unnamed_params = (pairs(pairs(KINDS, ["read_only", "write_only"]), BUILTINS).into_iter())
        .filter(|&((kind, access), builtin)| (builtin.exists)(kind)
            && (access == "read_only" || kind != IMAGE_3D && kind != IMAGE_1D_BUFFER))
        .map(|((kind, access), builtin)| (builtin, kind, access))
);
