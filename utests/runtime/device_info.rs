//! `clGetDeviceInfo`: the types of the answers, their least values, and their agreement with each other.
//!
//! Kernel: none
//! Spec: OpenCL API, Querying Devices

use super::object_info::{expect_profile, expect_version, text_answer};
use crate::support::tables::Row;
use cl_utest::api::{Info, SIZE_T};
use cl_utest::sys::*;
use cl_utest::{Constant, NULL, Named, Need, Outcome, Test, Type, Version, Want, constant, make_utest};

#[derive(Clone, Copy)]
enum Rule {
    /// The least value, in the full and in the embedded profile.
    AtLeast(u64, u64),
    /// The same, on a device with images.
    ImagesAtLeast(u64, u64),
    /// A bit field with these bits set, in the full and in the embedded profile.
    Has(u64, u64),
    OneOf(&'static [u64]),
    /// A vector width, which is 0 exactly if the device lacks the type.
    Width(Type),
}

struct Limit(Constant<u32>, Type, Rule);

impl Named for Limit {
    fn name(&self) -> String {
        format!("clGetDeviceInfo::{}", self.0.1)
    }
}

macro_rules! limits {
    ($($name:ident $type:ident $rule:expr;)*) => { &[$(Limit(constant!($name), $type, $rule)),*] };
}

use Rule::{AtLeast, Has, ImagesAtLeast, OneOf, Width};
use Type::{Uint, Ulong};
const ANY: Rule = AtLeast(0, 0);
const BOOLEAN: Rule = OneOf(&[0, 1]);

/// Where versions from 1.2 on differ, the lowest of their limits.
static LIMITS: &[Limit] = limits! {
    CL_DEVICE_VENDOR_ID Uint ANY;
    CL_DEVICE_MAX_COMPUTE_UNITS Uint AtLeast(1, 1);
    CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS Uint AtLeast(3, 3);
    CL_DEVICE_MAX_WORK_GROUP_SIZE SIZE_T AtLeast(1, 1);
    CL_DEVICE_MAX_CLOCK_FREQUENCY Uint ANY;
    CL_DEVICE_ADDRESS_BITS Uint OneOf(&[32, 64]);
    CL_DEVICE_MAX_MEM_ALLOC_SIZE Ulong AtLeast(32 << 20, 1 << 20);
    CL_DEVICE_GLOBAL_MEM_SIZE Ulong AtLeast(1, 1);
    CL_DEVICE_GLOBAL_MEM_CACHE_TYPE Uint OneOf(&[0, 1, 2]);
    CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE Uint ANY;
    CL_DEVICE_GLOBAL_MEM_CACHE_SIZE Ulong ANY;
    CL_DEVICE_MAX_PARAMETER_SIZE SIZE_T AtLeast(1024, 256);
    CL_DEVICE_MEM_BASE_ADDR_ALIGN Uint AtLeast(1024, 512);
    CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE Ulong AtLeast(64 << 10, 1 << 10);
    CL_DEVICE_MAX_CONSTANT_ARGS Uint AtLeast(8, 4);
    CL_DEVICE_LOCAL_MEM_TYPE Uint OneOf(&[1, 2]);
    CL_DEVICE_LOCAL_MEM_SIZE Ulong AtLeast(32 << 10, 1 << 10);
    CL_DEVICE_PRINTF_BUFFER_SIZE SIZE_T AtLeast(1 << 20, 1 << 10);
    CL_DEVICE_PROFILING_TIMER_RESOLUTION SIZE_T ANY;
    CL_DEVICE_PARTITION_MAX_SUB_DEVICES Uint ANY;
    CL_DEVICE_REFERENCE_COUNT Uint OneOf(&[1]);
    CL_DEVICE_SINGLE_FP_CONFIG Ulong Has(CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN, 0);
    CL_DEVICE_EXECUTION_CAPABILITIES Ulong Has(CL_EXEC_KERNEL, CL_EXEC_KERNEL);
    CL_DEVICE_QUEUE_PROPERTIES Ulong Has(CL_QUEUE_PROFILING_ENABLE, CL_QUEUE_PROFILING_ENABLE);
    CL_DEVICE_AVAILABLE Uint OneOf(&[1]);
    CL_DEVICE_COMPILER_AVAILABLE Uint Has(1, 0);
    CL_DEVICE_LINKER_AVAILABLE Uint Has(1, 0);
    CL_DEVICE_ENDIAN_LITTLE Uint BOOLEAN;
    CL_DEVICE_ERROR_CORRECTION_SUPPORT Uint BOOLEAN;
    CL_DEVICE_PREFERRED_INTEROP_USER_SYNC Uint BOOLEAN;
    CL_DEVICE_IMAGE_SUPPORT Uint BOOLEAN;
    CL_DEVICE_MAX_READ_IMAGE_ARGS Uint ImagesAtLeast(128, 8);
    CL_DEVICE_MAX_WRITE_IMAGE_ARGS Uint ImagesAtLeast(8, 1);
    CL_DEVICE_MAX_SAMPLERS Uint ImagesAtLeast(16, 8);
    CL_DEVICE_IMAGE2D_MAX_WIDTH SIZE_T ImagesAtLeast(8192, 2048);
    CL_DEVICE_IMAGE2D_MAX_HEIGHT SIZE_T ImagesAtLeast(8192, 2048);
    CL_DEVICE_IMAGE3D_MAX_WIDTH SIZE_T ImagesAtLeast(2048, 0);
    CL_DEVICE_IMAGE3D_MAX_HEIGHT SIZE_T ImagesAtLeast(2048, 0);
    CL_DEVICE_IMAGE3D_MAX_DEPTH SIZE_T ImagesAtLeast(2048, 0);
    CL_DEVICE_IMAGE_MAX_BUFFER_SIZE SIZE_T ImagesAtLeast(65536, 2048);
    CL_DEVICE_IMAGE_MAX_ARRAY_SIZE SIZE_T ImagesAtLeast(2048, 256);
    CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR Uint Width(Type::Char);
    CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT Uint Width(Type::Short);
    CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT Uint Width(Type::Int);
    CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT Uint Width(Type::Float);
    CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE Uint Width(Type::Double);
    CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF Uint Width(Type::Half);
    CL_DEVICE_NATIVE_VECTOR_WIDTH_INT Uint Width(Type::Int);
    CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE Uint Width(Type::Double);
    CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF Uint Width(Type::Half);
};

/// A numeric answer has the size of its type, and a value that the device's profile allows.
fn device_limit(t: &Test, &Limit(name, answer_type, rule): &Limit) -> Outcome {
    let answer = Info::Device(t.device()).get::<u8>(name)?;
    t.premise(|| t.expect_eq(&format!("the size of {}", name.1), answer.size(), answer_type.size()))?;
    let profile = |full, embedded| if t.device().embedded { embedded } else { full };
    let want = match rule {
        ImagesAtLeast(..) if !t.device().supports(Need::Images) => Want::Between(0, u64::MAX),
        AtLeast(full, embedded) | ImagesAtLeast(full, embedded) => Want::Between(profile(full, embedded), u64::MAX),
        Has(full, embedded) => Want::Exactly(answer_type.decode(&answer).fold(profile(full, embedded), |a, b| a | b)),
        OneOf(values) => Want::AnyOf(values.iter().copied().map(Want::Exactly).collect()),
        Width(element) if t.device().supports(Need::Type(element)) => Want::NonZero,
        Width(_) => Want::Exactly(0),
    };
    t.check(&answer).title(name.1).each_as(answer_type, |_| want.clone())
}
make_utest!(device_limit, requires = [Need::OpenCl(1, 2)], harm = Query, unnamed_params = LIMITS);

/// The device's strings end with their NUL, and have the forms that the specification gives.
fn device_text(t: &Test, (_, name): (&str, Constant<u32>)) -> Outcome {
    let text = text_answer(t, Info::Device(t.device()), name)?;
    match name.0 {
        CL_DEVICE_VERSION => expect_version(t, name.1, &text, "OpenCL "),
        CL_DEVICE_OPENCL_C_VERSION => expect_version(t, name.1, &text, "OpenCL C "),
        CL_DEVICE_PROFILE => expect_profile(t, name.1, &text),
        _ => Ok(()),
    }
}
make_utest!(
    device_text,
    requires = [Need::OpenCl(1, 2)],
    harm = Query,
    unnamed_params = constant!(
        CL_DEVICE_NAME,
        CL_DEVICE_VENDOR,
        CL_DRIVER_VERSION,
        CL_DEVICE_PROFILE,
        CL_DEVICE_VERSION,
        CL_DEVICE_OPENCL_C_VERSION,
        CL_DEVICE_EXTENSIONS,
        CL_DEVICE_BUILT_IN_KERNELS,
    )
    .map(|name| ("clGetDeviceInfo", name))
);

/// Checks that an OpenCL C feature is listed exactly if a query's answer is not 0.
fn agrees<T: cl_utest::bytemuck::Pod + Into<u64>>(t: &Test, feature: &str, name: Constant<u32>) -> Outcome {
    t.require(Need::OpenCl(3, 0))?;
    if !t.device().has_compiler {
        return Err(cl_utest::Stop::skip("the device has no compiler"));
    }
    let is_offered = Info::Device(t.device()).value::<T>(name)?.into() != 0;
    t.expect_eq(&format!("whether {feature} is listed, given {}", name.1), t.device().has(feature), is_offered)
}

fn extension_lists_agree(t: &Test) -> Outcome {
    t.require(Need::OpenCl(3, 0))?;
    let info = Info::Device(t.device());
    let (text, entries) = (
        info.get::<u8>(constant!(CL_DEVICE_EXTENSIONS))?.text(),
        info.get::<[u8; 68]>(constant!(CL_DEVICE_EXTENSIONS_WITH_VERSION))?,
    );
    let name_of =
        |entry: &[u8; 68]| entry[4..].iter().take_while(|&&byte| byte != 0).map(|&byte| char::from(byte)).collect();
    let plain: std::collections::BTreeSet<String> = text.split_whitespace().map(Into::into).collect();
    let odd: Vec<String> = plain.symmetric_difference(&entries.iter().map(name_of).collect()).cloned().collect();
    t.expect_eq("extensions in only one of the two lists", odd, Vec::new())
}

/// A device that left its own language out would have the cases that need it skipped.
fn has_language_of_its_version(t: &Test) -> Outcome {
    let device = t.device();
    if !device.has_compiler {
        return Err(cl_utest::Stop::skip("the device has no compiler"));
    }
    let required = if device.version.0 == 2 { Version(2, 0) } else { device.version };
    t.expect(device.languages.contains(&required), || format!("OpenCL C {required} is not among the languages"))
}

type Agreement = Row<fn(&Test) -> Outcome>;

#[rustfmt::skip]
const AGREEMENTS: [Agreement; 14] = [
    Row("platform", |t| t.expect_info_address(Info::Device(t.device()), constant!(CL_DEVICE_PLATFORM), &t.device().platform)),
    Row("no_parent", |t| t.expect_info_address(Info::Device(t.device()), constant!(CL_DEVICE_PARENT_DEVICE), NULL)),
    Row("work_item_sizes", |t| {
        let axes: u32 = Info::Device(t.device()).value(constant!(CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS))?;
        let sizes = Info::Device(t.device()).get::<usize>(constant!(CL_DEVICE_MAX_WORK_ITEM_SIZES))?;
        t.expect_eq("the axes with a limit above 0", sizes.iter().filter(|&&size| size > 0).count(), axes as usize)
    }),
    Row("double_config", |t| {
        let config: u64 = Info::Device(t.device()).value(constant!(CL_DEVICE_DOUBLE_FP_CONFIG))?;
        let least = CL_FP_FMA | CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN | CL_FP_DENORM;
        t.expect_eq("CL_DEVICE_DOUBLE_FP_CONFIG", config, if t.device().supports(Need::Type(Type::Double)) { config | least } else { 0 })
    }),
    Row("numeric_version", |t| {
        t.require(Need::OpenCl(3, 0))?;
        let packed: u32 = Info::Device(t.device()).value(constant!(CL_DEVICE_NUMERIC_VERSION))?;
        t.expect_eq("CL_DEVICE_NUMERIC_VERSION", Version(packed >> 22, packed >> 12 & 0x3ff), t.device().version)
    }),
    Row("extension_lists", extension_lists_agree),
    Row("images", |t| agrees::<u32>(t, "__opencl_c_images", constant!(CL_DEVICE_IMAGE_SUPPORT))),
    Row("read_write_images", |t| agrees::<u32>(t, "__opencl_c_read_write_images", constant!(CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS))),
    Row("language", has_language_of_its_version),
    Row("sub_groups", |t| agrees::<u32>(t, "__opencl_c_subgroups", constant!(CL_DEVICE_MAX_NUM_SUB_GROUPS))),
    Row("pipes", |t| agrees::<u32>(t, "__opencl_c_pipes", constant!(CL_DEVICE_PIPE_SUPPORT))),
    Row("device_enqueue", |t| agrees::<u64>(t, "__opencl_c_device_enqueue", constant!(CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES))),
    Row("generic_address_space", |t| agrees::<u32>(t, "__opencl_c_generic_address_space", constant!(CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT))),
    Row("work_group_collective_functions", |t| {
        agrees::<u32>(t, "__opencl_c_work_group_collective_functions", constant!(CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT))
    }),
];

/// Queries that tell the same fact agree, and so do the OpenCL C features of OpenCL 3.0 and their queries.
fn device_agrees(t: &Test, Row(_, check): Agreement) -> Outcome {
    check(t)
}
make_utest!(device_agrees, requires = [Need::OpenCl(1, 2)], harm = Query, params = AGREEMENTS);
