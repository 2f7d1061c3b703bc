//! The versions of SPIR-V, and the device's queries about them.
//!
//! Kernel: SPIR-V
//! Spec: SPIR-V Environment, Supported SPIR-V Versions

use super::module::device::{self, *};
use super::probe::Probe;
use cl_utest::api::Info;
use cl_utest::sys::{CL_DEVICE_IL_VERSION, CL_DEVICE_ILS_WITH_VERSION};
use cl_utest::{Named, Need, Outcome, Stop, Test, Version, bytemuck, constant, make_utest};
use rspirv::spirv::Capability;
use std::ffi::CStr;

#[derive(Clone, Copy)]
struct Numbered(Version);

impl Named for Numbered {
    fn name(&self) -> String {
        self.0.to_string()
    }
}

/// A module of each version that the device lists builds and runs, with the debug instructions of that version.
fn version(t: &Test, Numbered(version): Numbered) -> Outcome {
    let mut probe = Probe::simple(&format!("version_1_{}", version.1)).since(version).code(
        "%file = OpString \"kernel.cl\"
         OpSource OpenCL_C 0x10200 %file
         OpLine %file 7 3
         %unused = OpIAdd %uint %x %y
         OpNoLine",
    );
    if version >= Version(1, 1) {
        probe = probe.declare("OpModuleProcessed \"an optimiser\"");
    }
    if device::require_version(t, version)? != version {
        return Err(Stop::skip(format!("needs SPIR-V {version}")));
    }
    probe.run(t)
}
make_utest!(version, params = (0..=6).map(|minor| Numbered(Version(1, minor))));

/// SPIR-V 1.4 compares and subtracts pointers, selects and copies composites, and has more operands and controls.
///
/// Spec: SPIR-V Environment, SPIR-V 1.4
fn additions_of_1_4(t: &Test) -> Outcome {
    Probe::new("additions_of_1_4")
        .since(Version(1, 4))
        .code(
            "%pick = OpUMod %uint %y %uint_3
             %picked = OpInBoundsPtrAccessChain %global_uint %mine %pick
             %less = OpULessThan %bool %x %y
             %Pair = OpTypeStruct %uint %uint
             %Twin = OpTypeStruct %uint %uint
             %pair = OpCompositeConstruct %Pair %x %y
             %vector = OpCompositeConstruct %v2uint %x %y",
        )
        .holds("OpPtrEqual %bool %picked %y.pointer", |it| it.y % 3 == 1)
        .holds("OpPtrNotEqual %bool %picked %mine", |it| it.y % 3 != 0)
        .code("%distance = OpPtrDiff %size_t %y.pointer %picked")
        .gives("OpUConvert %uint %distance", |it| 1 - (it.y % 3) as i32)
        .gives(
            "%chosen = OpSelect %Pair %less %pair %null_Pair
             %twin = OpCopyLogical %Twin %chosen
             OpCompositeExtract %uint %twin 1",
            |it| if it.x < it.y { it.y } else { 0 },
        )
        .gives(
            "%chosen.vector = OpSelect %v2uint %less %null_v2uint %vector
             OpCompositeExtract %uint %chosen.vector 0",
            |it| if it.x < it.y { 0 } else { it.x },
        )
        .gives(
            "OpBranch %loop
             %loop = OpLabel
             %turn = OpPhi %uint %uint_0 %entry %next %loop
             %next = OpIAdd %uint %turn %uint_1
             %again = OpULessThan %bool %turn %pick
             OpLoopMerge %done %loop MaxIterations|PeelCount 3 1
             OpBranchConditional %again %loop %done
             %done = OpLabel
             OpCopyObject %uint %next",
            |it| it.y % 3 + 1,
        )
        .run(t)
}
make_utest!(additions_of_1_4);

/// The device lists the versions that its OpenCL version and `cl_khr_il_program` require, alike in both queries.
///
/// Kernel: none
/// Spec: OpenCL API, Querying Devices
fn listed_versions(t: &Test) -> Outcome {
    let (device, info) = (t.device(), Info::Device(t.device()));
    let text = info.get::<u8>(constant!(CL_DEVICE_IL_VERSION))?.text();
    let mut listed: Vec<(&str, Version)> = text.split_whitespace().filter_map(device::parse_il).collect();
    t.expect_eq("the number of well-formed names", listed.len(), text.split_whitespace().count())?;
    let required = match device.version {
        version if version >= Version(3, 1) => 5,
        Version(2, 2) => 3,
        Version(2, 1) => 1,
        _ => device.has("cl_khr_il_program").into(),
    };
    let missing: Vec<u32> = (0..required).filter(|&minor| !listed.contains(&("SPIR-V", Version(1, minor)))).collect();
    t.expect_eq("the required minor versions of SPIR-V 1 that are not listed", missing, Vec::new())?;
    if device.version < Version(3, 0) {
        return Ok(());
    }
    // A `cl_name_version` is a packed version and then 64 bytes of name.
    let entries = info.get::<[u32; 17]>(constant!(CL_DEVICE_ILS_WITH_VERSION))?;
    let name = |bytes| CStr::from_bytes_until_nul(bytes).ok().and_then(|name| name.to_str().ok()).unwrap_or_default();
    let mut with_version: Vec<(&str, Version)> = entries
        .iter()
        .map(|it| (name(bytemuck::cast_slice(&it[1..])), Version(it[0] >> 22, it[0] >> 12 & 0x3ff)))
        .collect();
    listed.sort_unstable();
    listed.dedup();
    with_version.sort_unstable();
    t.expect_eq("CL_DEVICE_ILS_WITH_VERSION", with_version, listed)
}
make_utest!(listed_versions, requires = [IL_CALLS], harm = Query);

/// The device lists each instruction set, extension and capability that the environment requires of it.
///
/// Kernel: none
/// Spec: SPIR-V Environment, cl_khr_spirv_queries
/// Spec: SPIR-V Environment, Required Capabilities
fn spirv_queries(t: &Test) -> Outcome {
    use Capability::*;
    let newest = device::versions(t)?.pop().ok_or_else(|| Stop::skip("needs SPIR-V"))?;
    let supports = |need: Need| t.device().supports(need);

    t.expect_eq(
        "OpenCL.std is listed",
        strings(t, CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS)?.iter().any(|it| it == "OpenCL.std"),
        true,
    )?;
    let extensions = strings(t, CL_DEVICE_SPIRV_EXTENSIONS)?;
    for &(name, _) in EXTENSIONS.iter().filter(|&&(_, need)| supports(need)) {
        t.expect_eq(&format!("{name} is listed"), extensions.iter().any(|it| it == name), true)?;
    }
    let capabilities = t.device().info_list::<u32>(CL_DEVICE_SPIRV_CAPABILITIES)?;
    let optional = CAPABILITIES.iter().filter(|&&(_, need)| supports(need)).map(|&(capability, _)| capability);
    // The non-uniform capabilities came with SPIR-V 1.3.
    let optional = optional.filter(|&it| newest >= Version(1, 3) || (it as u32) < GroupNonUniform as u32);
    for capability in [Addresses, Float16Buffer, Int16, Int8, Kernel, Linkage, Vector16].into_iter().chain(optional) {
        t.expect_eq(&format!("{capability:?} is listed"), capabilities.contains(&(capability as u32)), true)?;
    }
    Ok(())
}
make_utest!(spirv_queries, requires = [SPIRV_QUERIES], harm = Query);
