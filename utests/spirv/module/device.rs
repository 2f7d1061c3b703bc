//! What a device's SPIR-V environment must accept.

use cl_utest::sys::CL_DEVICE_IL_VERSION;
use cl_utest::{Need, Outcome, Result, Stop, Test, Type, Version};
use rspirv::dr;
use rspirv::spirv::Capability;
use std::ffi::{CStr, c_char};

pub const CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS: u32 = 0x12B9;
pub const CL_DEVICE_SPIRV_EXTENSIONS: u32 = 0x12BA;
pub const CL_DEVICE_SPIRV_CAPABILITIES: u32 = 0x12BB;

pub const SUB_GROUPS: Need =
    Need::AnyOf(&[Need::Extension("cl_khr_subgroups"), Need::Extension("__opencl_c_subgroups")]);

/// The query for the intermediate languages, and a call that takes one.
pub const IL_CALLS: Need = Need::AnyOf(&[Need::OpenCl(2, 1), Need::Extension("cl_khr_il_program")]);

macro_rules! core_in_3_1 {
    ($extension:literal) => {
        Need::AnyOf(&[Need::Extension($extension), Need::OpenCl(3, 1)])
    };
}

pub const SPIRV_QUERIES: Need = core_in_3_1!("cl_khr_spirv_queries");

/// What makes a device support each capability that not every device has.
pub const CAPABILITIES: &[(Capability, Need)] = &[
    (Capability::Int64, Need::Type(Type::Long)),
    (Capability::Float16, Need::Type(Type::Half)),
    (Capability::Float64, Need::Type(Type::Double)),
    (Capability::Int64Atomics, Need::Extension("cl_khr_int64_base_atomics")),
    (Capability::GenericPointer, Need::Feature("__opencl_c_generic_address_space")),
    (Capability::ImageBasic, Need::Images),
    (Capability::LiteralSampler, Need::Images),
    (Capability::GroupNonUniformVote, Need::Extension("cl_khr_subgroup_non_uniform_vote")),
    (Capability::GroupNonUniformBallot, Need::Extension("cl_khr_subgroup_ballot")),
    (Capability::GroupNonUniformArithmetic, Need::Extension("cl_khr_subgroup_non_uniform_arithmetic")),
    (Capability::GroupNonUniformClustered, Need::Extension("cl_khr_subgroup_clustered_reduce")),
    (Capability::GroupNonUniformShuffle, core_in_3_1!("cl_khr_subgroup_shuffle")),
    (Capability::GroupNonUniformShuffleRelative, core_in_3_1!("cl_khr_subgroup_shuffle_relative")),
];

/// What makes a device support each SPIR-V extension.
pub const EXTENSIONS: &[(&str, Need)] = &[
    ("SPV_KHR_bit_instructions", core_in_3_1!("cl_khr_extended_bit_ops")),
    ("SPV_KHR_expect_assume", Need::Extension("cl_khr_expect_assume")),
    ("SPV_KHR_integer_dot_product", core_in_3_1!("cl_khr_integer_dot_product")),
    ("SPV_KHR_linkonce_odr", Need::Extension("cl_khr_spirv_linkonce_odr")),
    ("SPV_KHR_no_integer_wrap_decoration", Need::Extension("cl_khr_spirv_no_integer_wrap_decoration")),
    ("SPV_KHR_subgroup_rotate", core_in_3_1!("cl_khr_subgroup_rotate")),
    ("SPV_KHR_uniform_group_instructions", Need::Extension("cl_khr_work_group_uniform_arithmetic")),
];

/// The name and the version in a word of `CL_DEVICE_IL_VERSION`.
pub fn parse_il(word: &str) -> Option<(&str, Version)> {
    let (name, version) = word.rsplit_once('_')?;
    let (major, minor) = version.split_once('.')?;
    Some((name, Version(major.parse().ok()?, minor.parse().ok()?)))
}

/// The versions of SPIR-V that the device lists, ascending.
pub fn versions(t: &Test) -> Result<Vec<Version>> {
    if !t.device().supports(IL_CALLS) {
        return Ok(Vec::new());
    }
    let text = t.device().info_list::<u8>(CL_DEVICE_IL_VERSION)?;
    let text = String::from_utf8_lossy(&text);
    let listed = text.split([' ', '\0']).filter_map(parse_il);
    let mut versions: Vec<Version> = listed.filter(|&(name, _)| name == "SPIR-V").map(|(_, version)| version).collect();
    versions.sort_unstable();
    Ok(versions)
}

/// The oldest listed version from `since` on. Skips the case if there is none, before any call that takes IL.
pub fn require_version(t: &Test, since: Version) -> Result<Version> {
    let versions = versions(t)?;
    if versions.is_empty() {
        return Err(Stop::skip("needs SPIR-V"));
    }
    if !t.device().has_compiler {
        return Err(Stop::skip("the device has no compiler"));
    }
    versions.into_iter().find(|&version| version >= since).ok_or_else(|| Stop::skip(format!("needs SPIR-V {since}")))
}

/// Skips the case unless the device must accept all that the module declares.
pub fn require_declared(t: &Test, module: &dr::Module) -> Outcome {
    let declares = |operand: dr::Operand| {
        module.capabilities.iter().chain(&module.extensions).any(|declaration| declaration.operands[0] == operand)
    };
    let capabilities = CAPABILITIES.iter().filter(|&&(it, _)| declares(it.into())).map(|&(_, need)| need);
    let extensions = EXTENSIONS.iter().filter(|&&(it, _)| declares(it.into())).map(|&(_, need)| need);
    capabilities.chain(extensions).try_for_each(|need| t.require(need))
}

/// An answer that is an array of pointers to strings. A reproducer could not follow them, so it is not recorded.
pub fn strings(t: &Test, query: u32) -> Result<Vec<String>> {
    let text = |address: usize| match std::ptr::with_exposed_provenance::<c_char>(address) {
        pointer if pointer.is_null() => Err(Stop::fail(format!("clGetDeviceInfo({query:#x}) lists a null string"))),
        // SAFETY: the driver gives strings with a NUL, which it keeps.
        pointer => Ok(unsafe { CStr::from_ptr(pointer) }.to_string_lossy().into_owned()),
    };
    t.device().info_list::<usize>(query)?.into_iter().map(text).collect()
}

/// Skips the case unless the device lists a SPIR-V extension that no OpenCL extension brings.
pub fn require_listed(t: &Test, extension: &str) -> Outcome {
    let has_list = t.device().supports(SPIRV_QUERIES);
    if has_list && strings(t, CL_DEVICE_SPIRV_EXTENSIONS)?.iter().any(|listed| listed == extension) {
        return Ok(());
    }
    Err(Stop::skip(format!("needs {extension}")))
}
