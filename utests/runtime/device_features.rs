//! What the optional features of OpenCL 3.0 mean for the device's other answers.
//!
//! Kernel: none
//! Spec: OpenCL API, Querying Devices

use super::platforms::platform_version;
use crate::support::tables::Row;
use cl_utest::api::{Info, SIZE_T};
use cl_utest::sys::*;
use cl_utest::{Constant, Named, Need, Outcome, Result, Test, Type, Version, Want, constant, make_utest};
use std::collections::BTreeSet;

/// A query, the feature that it belongs to, and its least value in the full and in the embedded profile.
struct Limit(Constant<u32>, Type, Need, [u64; 2]);

impl Named for Limit {
    fn name(&self) -> String {
        self.0.name()
    }
}

macro_rules! limits {
    ($($feature:expr => $($name:ident $type:ident $least:expr),*;)*) => {
        &[$($(Limit(constant!($name), $type, $feature, $least),)*)*]
    };
}

use Type::{Uint, Ulong};

static LIMITS: &[Limit] = limits! {
    Need::Feature("__opencl_c_pipes") =>
        CL_DEVICE_MAX_PIPE_ARGS Uint [16; 2],
        CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS Uint [1; 2],
        CL_DEVICE_PIPE_MAX_PACKET_SIZE Uint [1024; 2];
    Need::Feature("__opencl_c_device_enqueue") =>
        CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES Ulong [CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE; 2],
        CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE Uint [16 << 10; 2],
        CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE Uint [256 << 10, 64 << 10],
        CL_DEVICE_MAX_ON_DEVICE_QUEUES Uint [1; 2],
        CL_DEVICE_MAX_ON_DEVICE_EVENTS Uint [1024; 2];
    Need::Feature("__opencl_c_program_scope_global_variables") =>
        CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE SIZE_T [64 << 10; 2],
        CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE SIZE_T [0; 2];
    Need::Feature("__opencl_c_read_write_images") => CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS Uint [64, 8];
    Need::Feature("__opencl_c_subgroups") => CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS Uint [0; 2];
    Need::Extension("cl_khr_image2d_from_buffer") =>
        CL_DEVICE_IMAGE_PITCH_ALIGNMENT Uint [1; 2],
        CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT Uint [1; 2];
};

/// A limit of an optional feature has its least value if the device has the feature, and is 0 otherwise.
fn feature_limit(t: &Test, &Limit(name, answer_type, feature, least): &Limit) -> Outcome {
    if !t.device().has_compiler {
        return Err(cl_utest::Stop::skip("the device has no compiler"));
    }
    let least = least[usize::from(t.device().embedded)];
    let want = if t.device().supports(feature) { Want::Between(least, u64::MAX) } else { Want::Exactly(0) };
    t.check(&Info::Device(t.device()).get::<u8>(name)?).title(name.1).each_as(answer_type, |_| want.clone())
}
make_utest!(feature_limit, requires = [Need::OpenCl(3, 0)], harm = Query, params = LIMITS);

/// An array of `cl_name_version`.
fn versioned(info: Info, name: Constant<u32>) -> Result<Vec<(String, Version)>> {
    let unpack = |entry: &[u8; 68]| {
        let text = entry[4..].iter().take_while(|&&byte| byte != 0).map(|&byte| char::from(byte)).collect();
        (text, unpacked(cl_utest::bytemuck::pod_read_unaligned(&entry[..4])))
    };
    Ok(info.get::<[u8; 68]>(name)?.iter().map(unpack).collect())
}

fn unpacked(version: u32) -> Version {
    Version(version >> 22, version >> 12 & 0x3ff)
}

/// Checks that a list in a string and an array of names have the same entries, and the array each only once.
fn lists_agree(
    t: &Test,
    info: Info,
    [text, array]: [Constant<u32>; 2],
    spell: fn((String, Version)) -> String,
) -> Outcome {
    let mut entries: Vec<String> = versioned(info, array)?.into_iter().map(spell).collect();
    entries.sort_unstable();
    let text = info.get::<u8>(text)?.text();
    let words: BTreeSet<&str> = text.split([' ', ';']).filter(|word| !word.is_empty()).collect();
    t.expect_eq(array.1, entries.iter().map(String::as_str).collect(), Vec::from_iter(words))
}

fn ulong(t: &Test, name: Constant<u32>) -> Result<u64> {
    Info::Device(t.device()).value(name)
}

/// Checks that each bit of a field comes with those that it implies. 0 stands for any answer.
fn implies(t: &Test, name: Constant<u32>, rules: &[(u64, u64)]) -> Outcome {
    let answer = Info::Device(t.device()).get::<u64>(name)?;
    let implied = |bits: u64| rules.iter().filter(|rule| bits & rule.0 == rule.0).fold(bits, |all, rule| all | rule.1);
    t.check(&answer).title(name.1).each(|index| implied(answer[index]))
}

fn atomics(t: &Test, name: Constant<u32>, least: u64) -> Outcome {
    let rules = [
        (0, least | CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP),
        (CL_DEVICE_ATOMIC_ORDER_SEQ_CST, CL_DEVICE_ATOMIC_ORDER_ACQ_REL),
        (CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES, CL_DEVICE_ATOMIC_SCOPE_DEVICE),
    ];
    implies(t, name, &rules)
}

/// The pairs of a feature and one that it needs, or an extension that tells the same.
const DEPENDENCIES: [[&str; 2]; 8] = [
    ["__opencl_c_pipes", "__opencl_c_generic_address_space"],
    ["__opencl_c_device_enqueue", "__opencl_c_generic_address_space"],
    ["__opencl_c_device_enqueue", "__opencl_c_program_scope_global_variables"],
    ["__opencl_c_read_write_images", "__opencl_c_images"],
    ["__opencl_c_3d_image_writes", "__opencl_c_images"],
    ["__opencl_c_3d_image_writes", "cl_khr_3d_image_writes"],
    ["__opencl_c_fp64", "cl_khr_fp64"],
    ["cl_khr_subgroups", "__opencl_c_subgroups"],
];

fn features_have_their_dependencies(t: &Test) -> Outcome {
    let device = t.device();
    let unmet = DEPENDENCIES.into_iter().filter(|[feature, needed]| device.has(feature) && !device.has(needed));
    t.expect_eq("features without what they need", unmet.filter(|_| device.has_compiler).collect(), Vec::new())
}

fn older_languages_are_listed(t: &Test) -> Outcome {
    let listed = versioned(Info::Device(t.device()), constant!(CL_DEVICE_OPENCL_C_ALL_VERSIONS))?;
    let required = [Version(1, 0), Version(1, 1), Version(1, 2), Version(3, 0)].into_iter();
    let missing = required.filter(|&it| t.device().has_compiler && !listed.contains(&("OpenCL C".into(), it)));
    t.expect_eq("the versions of OpenCL C that are not listed", missing.collect(), Vec::new())
}

type Agreement = Row<fn(&Test) -> Outcome>;

#[rustfmt::skip]
const AGREEMENTS: [Agreement; 13] = [
    Row("intermediate_languages", |t| {
        let names = constant!(CL_DEVICE_IL_VERSION, CL_DEVICE_ILS_WITH_VERSION);
        lists_agree(t, Info::Device(t.device()), names, |(name, version)| format!("{name}_{version}"))
    }),
    Row("built_in_kernels", |t| {
        lists_agree(t, Info::Device(t.device()), constant!(CL_DEVICE_BUILT_IN_KERNELS, CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION), |entry| entry.0)
    }),
    Row("device_extensions", |t| {
        lists_agree(t, Info::Device(t.device()), constant!(CL_DEVICE_EXTENSIONS, CL_DEVICE_EXTENSIONS_WITH_VERSION), |entry| entry.0)
    }),
    Row("platform_extensions", |t| {
        lists_agree(t, Info::Platform(&t.device().platform), constant!(CL_PLATFORM_EXTENSIONS, CL_PLATFORM_EXTENSIONS_WITH_VERSION), |entry| entry.0)
    }),
    Row("platform_version", |t| {
        let packed = Info::Platform(&t.device().platform).value(constant!(CL_PLATFORM_NUMERIC_VERSION))?;
        t.expect_eq("CL_PLATFORM_NUMERIC_VERSION", unpacked(packed), platform_version(t)?)
    }),
    Row("older_languages", older_languages_are_listed),
    Row("dependencies", features_have_their_dependencies),
    Row("atomic_memory", |t| atomics(t, constant!(CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES), 0)),
    Row("atomic_fences", |t| atomics(t, constant!(CL_DEVICE_ATOMIC_FENCE_CAPABILITIES), CL_DEVICE_ATOMIC_ORDER_ACQ_REL)),
    Row("replaceable_queue", |t| {
        implies(t, constant!(CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES), &[(CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT, CL_DEVICE_QUEUE_SUPPORTED)])
    }),
    Row("single_type", |t| t.expect_eq("the bits in CL_DEVICE_TYPE", (ulong(t, constant!(CL_DEVICE_TYPE))? & !CL_DEVICE_TYPE_DEFAULT).count_ones(), 1)),
    Row("largest_allocation", |t| {
        let least = (ulong(t, constant!(CL_DEVICE_GLOBAL_MEM_SIZE))? / 4).min(if t.device().embedded { 1 << 20 } else { 1 << 30 });
        let largest = Info::Device(t.device()).get::<u64>(constant!(CL_DEVICE_MAX_MEM_ALLOC_SIZE))?;
        t.check(&largest).title("CL_DEVICE_MAX_MEM_ALLOC_SIZE").each(|_| Want::Between(least, u64::MAX))
    }),
    Row("most_sub_devices", |t| {
        let [most, units] = constant!(CL_DEVICE_PARTITION_MAX_SUB_DEVICES, CL_DEVICE_MAX_COMPUTE_UNITS).map(|name| Info::Device(t.device()).get::<u32>(name));
        t.expect_at_most("the most sub-devices and the compute units", (&most?, 0), (&units?, 0))
    }),
];

/// The lists and bit fields of OpenCL 3.0 agree with the older queries, and have what the specification mandates.
///
/// Spec: OpenCL API, Querying Platform Info
/// Spec: OpenCL API, Querying Devices
fn features_agree(t: &Test, Row(_, check): Agreement) -> Outcome {
    check(t)
}
make_utest!(features_agree, requires = [Need::OpenCl(3, 0)], harm = Query, params = AGREEMENTS);
