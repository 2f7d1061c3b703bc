//! Lists of properties for images and samplers, and the list of formats.
//!
//! Kernel: none
//! Spec: OpenCL API, Creating Image Objects
//! Spec: OpenCL API, Creating Sampler Objects

use super::kind::{IMAGE_1D_BUFFER, IMAGE_2D, IMAGE_3D, KINDS, Kind};
use super::plain::{FORMAT, image_of, usual};
use super::tracked::IMAGES;
use crate::support::tables::{Misuse, Row};
use cl_utest::api::{
    HostMemory, Image, Info, create_buffer, create_sampler, create_sampler_with_properties, on, supported_image_formats,
};
use cl_utest::sys::*;
use cl_utest::{Constant, Data, NULL, Need, Outcome, Test, call, constant, create, make_utest, poison};

const VALUE: &[i32] = &[CL_INVALID_VALUE];
const NORMALIZED: u64 = CL_SAMPLER_NORMALIZED_COORDS as u64;
const ADDRESSING: u64 = CL_SAMPLER_ADDRESSING_MODE as u64;
const FILTER: u64 = CL_SAMPLER_FILTER_MODE as u64;
const LINEAR: u64 = CL_FILTER_LINEAR as u64;

/// `clCreateImageWithProperties` takes no list or an empty one, and `CL_MEM_PROPERTIES` repeats it.
fn image_with_properties(t: &Test, Row(_, list): Row<&[u64]>) -> Outcome {
    let (all, bytes) =
        (IMAGE_2D.texels([0; 3], IMAGE_2D.size()), t.random::<u8>(4 * IMAGE_2D.size().iter().product::<usize>()));
    let host = HostMemory::new(&bytes);
    let image = Image::with_properties(t.context(), list, CL_MEM_COPY_HOST_PTR, FORMAT, &usual(IMAGE_2D), Some(&host))?;
    let texels = on(t.queue()).read_image(&image, all, [0; 2], Data::poisoned(bytes.len()))?.wait()?;
    t.expect_bytes("the image", &texels, &bytes)?;
    t.expect_eq("CL_MEM_PROPERTIES", &*Info::Memory(&image).get::<u64>(constant!(CL_MEM_PROPERTIES))?, list)
}
make_utest!(
    image_with_properties,
    requires = [Need::Images, Need::OpenCl(3, 0)],
    unnamed_params =
        [Row::<&[u64]>("clCreateImageWithProperties::null", &[]), Row("clCreateImageWithProperties::empty", &[0])]
);

/// `CL_SAMPLER_PROPERTIES` repeats the list of creation in its order, and is empty without one.
///
/// Spec: OpenCL API, Sampler Object Queries
fn sampler_properties(t: &Test, Row(_, list): Row<Option<&[u64]>>) -> Outcome {
    let sampler = match list {
        Some(list) => create_sampler_with_properties(t.context(), list),
        None => create_sampler(t.context(), false, constant!(CL_ADDRESS_NONE), constant!(CL_FILTER_LINEAR)),
    }?;
    let answer = Info::Sampler(&sampler).get::<u64>(constant!(CL_SAMPLER_PROPERTIES))?;
    t.expect_eq("CL_SAMPLER_PROPERTIES", &*answer, list.unwrap_or_default())
}
make_utest!(
    sampler_properties,
    requires = [Need::Images, Need::OpenCl(3, 0)],
    params = [
        Row::<Option<&[u64]>>("clCreateSampler", None),
        Row("null", Some(&[])),
        Row("empty", Some(&[0])),
        Row("all", Some(&[FILTER, LINEAR, NORMALIZED, 0, ADDRESSING, CL_ADDRESS_NONE as u64, 0])),
    ]
);

fn sampler(t: &Test, list: &[u64]) -> Outcome {
    t.require(Need::OpenCl(2, 0))?;
    // SAFETY: each list below ends in 0, and has no pointers.
    unsafe { create!(clCreateSamplerWithProperties(t.context(), list)) }.map(drop)
}

// SAFETY: each list ends in 0, and has no pointers.
#[rustfmt::skip]
static MISUSES: &[Misuse<()>] = unsafe { &[
    Misuse("clCreateSampler::unknown_filter", VALUE, |t, ()| create_sampler(t.context(), true, constant!(CL_ADDRESS_CLAMP), Constant(7, "7")).map(drop)),
    Misuse("clCreateSamplerWithProperties::unknown_name", VALUE, |t, ()| sampler(t, &[7, 1, 0])),
    Misuse("clCreateSamplerWithProperties::unknown_addressing", VALUE, |t, ()| sampler(t, &[ADDRESSING, 7, 0])),
    Misuse("clCreateSamplerWithProperties::unknown_filter", VALUE, |t, ()| sampler(t, &[FILTER, 7, 0])),
    Misuse("clCreateSamplerWithProperties::name_twice", VALUE, |t, ()| sampler(t, &[FILTER, LINEAR, NORMALIZED, 1, FILTER, LINEAR, 0])),
    Misuse("clCreateImageWithProperties::unknown_name", &[CL_INVALID_PROPERTY], |t, ()| {
        t.require(Need::OpenCl(3, 0))?;
        create!(clCreateImageWithProperties(t.context(), &[7_u64, 1, 0], 0, &Data::new(&FORMAT), &usual(IMAGE_2D), NULL)).map(drop)
    }),
] };

/// Each call refuses the mistake that the case is named after, with the code that the specification lists.
fn misuse(t: &Test, misuse: &Misuse<()>) -> Outcome {
    misuse.check(t, &())
}
make_utest!(misuse, requires = [Need::Images], harm = ErrorCode, unnamed_params = MISUSES);

/// An image of a buffer names that buffer as the object that it was created from.
///
/// Spec: OpenCL API, Memory Object Queries
fn image_names_its_buffer(t: &Test) -> Outcome {
    let buffer = create_buffer(t.context(), 0, 4 * IMAGE_1D_BUFFER.size()[0], None)?;
    let image = image_of(t, t.context(), &buffer, 0)?;
    t.expect_info_address(Info::Memory(&image), constant!(CL_MEM_ASSOCIATED_MEMOBJECT), &buffer)?;
    t.expect_info_address(Info::Memory(&image), constant!(CL_MEM_CONTEXT), t.context())?;
    t.expect_info(Info::Memory(&image), constant!(CL_MEM_OFFSET), 0_usize)
}
make_utest!(image_names_its_buffer, requires = [Need::Images, IMAGES], harm = Query);

/// The list of formats fills no more than its room, and the count is the same whatever the room.
///
/// Spec: OpenCL API, Querying List of Supported Image Formats
fn format_list_room(t: &Test, _: &str) -> Outcome {
    let total = supported_image_formats(t.context(), CL_MEM_READ_ONLY, IMAGE_2D.code)?.len();
    for room in [1, total + 2] {
        let (mut list, mut count) = (Data::<u64>::poisoned(total + 4), Data::<u32>::poisoned(1));
        // SAFETY: the list is longer than its room.
        unsafe {
            call!(clGetSupportedImageFormats(
                t.context(),
                CL_MEM_READ_ONLY,
                IMAGE_2D.code,
                room as u32,
                &mut list,
                &mut count
            ))
        }?;
        t.check(&count).title("the count").each(|_| total as u32)?;
        t.check(&list).title("the list past its room").each(|index| (index >= room).then_some(poison::<u64>()))?;
    }
    Ok(())
}
make_utest!(
    format_list_room,
    requires = [Need::Images],
    harm = Query,
    unnamed_params = ["clGetSupportedImageFormats::room"]
);

/// A device of OpenCL 3.0 lists no format for an access that it lacks.
///
/// Spec: OpenCL API, Querying List of Supported Image Formats
fn no_formats_without_feature(t: &Test, Row(_, (has, flags, kinds)): Row<Feature>) -> Outcome {
    if has(t)? {
        return Err(cl_utest::Stop::skip("needs a device without the feature"));
    }
    kinds.iter().try_for_each(|kind| {
        t.expect_eq(
            &format!("the formats of {}", kind.code.1),
            supported_image_formats(t.context(), flags, kind.code)?.len(),
            0,
        )
    })
}

/// Whether the device has it, the access that it brings, and the types that it brings it to.
type Feature = (fn(&Test) -> cl_utest::Result<bool>, u64, &'static [Kind]);

const FEATURES: [Row<Feature>; 2] = [
    Row(
        "read_write_images",
        (
            |t| Ok(t.device().info::<u32>(CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS)? > 0),
            CL_MEM_KERNEL_READ_AND_WRITE,
            &KINDS,
        ),
    ),
    Row("3d_image_writes", (|t| Ok(t.device().has("cl_khr_3d_image_writes")), CL_MEM_WRITE_ONLY, &[IMAGE_3D])),
];
make_utest!(no_formats_without_feature, requires = [Need::Images, Need::OpenCl(3, 0)], harm = Query, params = FEATURES);
