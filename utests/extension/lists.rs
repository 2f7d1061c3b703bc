//! The lists of extensions, and the other lists that come with and without versions.
//!
//! Kernel: none

use super::answers::{device_answer, expect_number, platform_answer};
use super::require_listed;
use crate::support::tables::Row;
use cl_utest::api::Info;
use cl_utest::sys::*;
use cl_utest::{Constant, Need, Outcome, Result, Stop, Test, Type, Version, Want, constant, make_utest};

const EXTENDED_VERSIONING: Need = Need::Extension("cl_khr_extended_versioning");

/// The names in a string.
fn names(info: Info, name: Constant<u32>) -> Result<Vec<String>> {
    let text = info.get::<u8>(name)?.text();
    Ok(text.split([' ', ';']).filter(|name| !name.is_empty()).map(Into::into).collect())
}

/// The names in an array of `cl_name_version`, each with its major and minor version.
fn versioned_names(t: &Test, info: Info, name: Constant<u32>) -> Result<Vec<(String, Version)>> {
    if t.device().version < Version(3, 0) || t.device().supports(EXTENDED_VERSIONING) {
        t.require(EXTENDED_VERSIONING)?;
    }
    let entry = |[a, b, c, d, name @ ..]: &[u8; 68]| {
        let (name, packed) = (name.iter().take_while(|&&byte| byte != 0), u32::from_ne_bytes([*a, *b, *c, *d]));
        (name.map(|&byte| char::from(byte)).collect(), Version(packed >> 22, packed >> 12 & 0x3ff))
    };
    Ok(info.get::<[u8; 68]>(name)?.iter().map(entry).collect())
}

fn expect_within(t: &Test, title: &str, some: &[String], all: &[String]) -> Outcome {
    t.expect_eq(title, some.iter().filter(|name| !all.contains(name)).collect(), Vec::new())
}

const LISTS: [Row<[Constant<u32>; 2]>; 4] = [
    Row("platform_extensions", constant!(CL_PLATFORM_EXTENSIONS, CL_PLATFORM_EXTENSIONS_WITH_VERSION)),
    Row("device_extensions", constant!(CL_DEVICE_EXTENSIONS, CL_DEVICE_EXTENSIONS_WITH_VERSION)),
    Row("built_in_kernels", constant!(CL_DEVICE_BUILT_IN_KERNELS, CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION)),
    Row("intermediate_languages", constant!(CL_DEVICE_IL_VERSION, CL_DEVICE_ILS_WITH_VERSION)),
];

/// A list with versions has each name of the list without them once, and no other.
///
/// Spec: cl_khr_extended_versioning
/// Table: LISTS
fn lists_agree(t: &Test, Row(_, [plain, versioned]): Row<[Constant<u32>; 2]>) -> Outcome {
    let device = t.device();
    let info = if plain.0 == CL_PLATFORM_EXTENSIONS { Info::Platform(&device.platform) } else { Info::Device(device) };
    let is_of_languages = plain.0 == CL_DEVICE_IL_VERSION;
    if is_of_languages && device.version < Version(2, 1) {
        require_listed(t, "cl_khr_il_program")?;
    }
    let spelled = |(name, version)| if is_of_languages { format!("{name}_{version}") } else { name };
    let with: Vec<String> = versioned_names(t, info, versioned)?.into_iter().map(spelled).collect();
    let without = names(info, plain)?;
    let repeated = with.iter().enumerate().filter(|&(index, name)| with[..index].contains(name));
    t.expect_eq("the repeated names", repeated.map(|(_, name)| name).collect(), Vec::new())?;
    expect_within(t, &format!("the names that only {} has", plain.1), &without, &with)?;
    expect_within(t, &format!("the names that only {} has", versioned.1), &with, &without)
}
make_utest!(lists_agree, harm = Query, params = LISTS);

/// A numeric version has the major and the minor number of its string.
///
/// Spec: cl_khr_extended_versioning
fn numeric_version(t: &Test, name: Constant<u32>) -> Outcome {
    let (answer, text) = match name.0 {
        CL_PLATFORM_NUMERIC_VERSION_KHR => {
            (platform_answer(t, name), platform_answer(t, constant!(CL_PLATFORM_VERSION)))
        }
        CL_DEVICE_NUMERIC_VERSION_KHR => (device_answer(t, name), device_answer(t, constant!(CL_DEVICE_VERSION))),
        _ => (device_answer(t, name), device_answer(t, constant!(CL_DEVICE_OPENCL_C_VERSION))),
    };
    let text = text?.text();
    let packed = text.split_whitespace().find_map(|word| {
        let (major, minor) = word.split_once('.')?;
        Some(major.parse::<u64>().ok()? << 22 | minor.parse::<u64>().ok()? << 12)
    });
    let packed = packed.ok_or_else(|| Stop::fail(format!("no version in {text:?}")))?;
    expect_number(t, name.1, &answer?, Type::Uint, Want::Between(packed, packed | 0xfff))
}
make_utest!(
    numeric_version,
    family = "extension::cl_khr_extended_versioning",
    requires = [EXTENDED_VERSIONING],
    harm = Query,
    params = constant!(
        CL_PLATFORM_NUMERIC_VERSION_KHR,
        CL_DEVICE_NUMERIC_VERSION_KHR,
        CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR
    )
);

/// The platform lists each extension that all of its devices have.
///
/// Spec: OpenCL API, Querying Platform Info
fn platform_lists_common_extensions(t: &Test) -> Outcome {
    let (devices, mut common) =
        (t.device().platform_devices()?, names(Info::Device(t.device()), constant!(CL_DEVICE_EXTENSIONS))?);
    common.retain(|name| devices.iter().all(|device| device.has(name)));
    let listed = names(Info::Platform(&t.device().platform), constant!(CL_PLATFORM_EXTENSIONS))?;
    expect_within(t, "the extensions that the platform leaves out", &common, &listed)
}
make_utest!(platform_lists_common_extensions, requires = [Need::OpenCl(3, 0)], harm = Query);

fn expect_listed(t: &Test, extensions: &str) -> Outcome {
    let listed = names(Info::Device(t.device()), constant!(CL_DEVICE_EXTENSIONS))?;
    let wanted: Vec<String> = extensions.split_whitespace().map(Into::into).collect();
    expect_within(t, "the extensions that the device leaves out", &wanted, &listed)
}

#[rustfmt::skip]
const REQUIRED: [Row<(Need, &str)>; 4] = [
    Row("opencl_1_1", (Need::OpenCl(1, 1), "cl_khr_byte_addressable_store cl_khr_global_int32_base_atomics
        cl_khr_global_int32_extended_atomics cl_khr_local_int32_base_atomics cl_khr_local_int32_extended_atomics")),
    Row("opencl_3_1", (Need::OpenCl(3, 1), "cl_khr_device_uuid cl_khr_extended_bit_ops cl_khr_integer_dot_product
        cl_khr_spirv_queries cl_khr_subgroup_extended_types cl_khr_subgroup_rotate cl_khr_subgroup_shuffle
        cl_khr_subgroup_shuffle_relative cl_khr_suggested_local_work_size")),
    Row("doubles", (Need::Type(Type::Double), "cl_khr_fp64")),
    Row("3d_image_writes", (Need::Feature("__opencl_c_3d_image_writes"), "cl_khr_3d_image_writes")),
];

/// A device lists the extensions that its version or one of its features has taken in.
///
/// Spec: OpenCL API, Required OpenCL Extensions
/// Table: REQUIRED
fn required(t: &Test, Row(_, (need, extensions)): Row<(Need, &str)>) -> Outcome {
    t.require(need)?;
    expect_listed(t, extensions)
}
make_utest!(required, harm = Query, params = REQUIRED);

const PREREQUISITES: [Row<&str>; 18] = [
    Row("cl_ext_image_from_buffer", "cl_ext_image_requirements_info"),
    Row("cl_intel_spirv_subgroups", "cl_intel_subgroups"),
    Row("cl_intel_subgroups_char", "cl_intel_subgroups"),
    Row("cl_intel_subgroups_long", "cl_intel_subgroups"),
    Row("cl_intel_subgroups_short", "cl_intel_subgroups"),
    Row("cl_khr_command_buffer_multi_device", "cl_khr_command_buffer"),
    Row("cl_khr_command_buffer_mutable_dispatch", "cl_khr_command_buffer"),
    Row("cl_khr_external_memory_dma_buf", "cl_khr_external_memory"),
    Row("cl_khr_external_memory_opaque_fd", "cl_khr_external_memory"),
    Row("cl_khr_external_memory_win32", "cl_khr_external_memory"),
    Row("cl_khr_external_semaphore", "cl_khr_semaphore"),
    Row("cl_khr_external_semaphore_opaque_fd", "cl_khr_semaphore cl_khr_external_semaphore"),
    Row("cl_khr_external_semaphore_sync_fd", "cl_khr_semaphore cl_khr_external_semaphore"),
    Row("cl_khr_external_semaphore_win32", "cl_khr_semaphore cl_khr_external_semaphore"),
    Row("cl_khr_gl_depth_images", "cl_khr_gl_sharing"),
    Row("cl_khr_gl_event", "cl_khr_gl_sharing"),
    Row("cl_khr_gl_msaa_sharing", "cl_khr_gl_sharing cl_khr_gl_depth_images"),
    Row("cl_khr_mipmap_image_writes", "cl_khr_mipmap_image"),
];

/// A device that lists an extension lists those that it depends on.
///
/// Spec: OpenCL API, Querying Devices
/// Table: PREREQUISITES
fn prerequisites(t: &Test, Row(extension, needed): Row<&str>) -> Outcome {
    require_listed(t, extension)?;
    expect_listed(t, needed)
}
make_utest!(prerequisites, harm = Query, params = PREREQUISITES);
