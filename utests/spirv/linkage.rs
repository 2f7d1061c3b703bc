//! Modules that import and export, and are linked.
//!
//! Kernel: SPIR-V
//! Spec: OpenCL API, Separate Compilation and Linking of Programs
//! Spec: SPIR-V Environment, SPIR-V 1.0

use super::module::{ANY_VERSION, Module};
use super::probe::Probe;
use cl_utest::sys::CL_LINK_PROGRAM_FAILURE;
use cl_utest::{Handle, Outcome, Result, Stop, Test, api, make_utest};

/// A function named `factor` that has no linkage.
fn factor(value: u32) -> String {
    format!(
        "%factor = OpFunction %uint DontInline %uint()
         %factor.start = OpLabel
         OpReturnValue %uint_{value}
         OpFunctionEnd"
    )
}

/// A function `symbol` with this linkage type, which triples its argument.
fn definition(symbol: &str, linkage: &str) -> String {
    let three = factor(3);
    format!(
        "OpCapability Linkage
         {three}
         OpDecorate %{symbol} LinkageAttributes \"{symbol}\" {linkage}
         %{symbol} = OpFunction %uint None %uint(uint)
         %a = OpFunctionParameter %uint
         %start = OpLabel
         %three = OpFunctionCall %uint %factor
         %tripled = OpIMul %uint %a %three
         OpReturnValue %tripled
         OpFunctionEnd"
    )
}

/// A kernel that imports the function `symbol` and calls it.
fn importer(name: &str, symbol: &str) -> Probe {
    Probe::new(name)
        .declare(&format!(
            "OpCapability Linkage
             OpDecorate %{symbol} LinkageAttributes \"{symbol}\" Import
             %{symbol} = OpFunction %uint None %uint(uint)
             %a = OpFunctionParameter %uint
             OpFunctionEnd"
        ))
        .gives(&format!("OpFunctionCall %uint %{symbol} %x"), |it| it.x.wrapping_mul(3))
}

fn link(t: &Test, inputs: &[&Handle]) -> Result<Handle> {
    api::link_program(t.context(), t.device(), "", inputs)
}

/// An import finds the function or variable that a library exports by that name. What has no linkage stays apart,
/// though it has the same debug name in both modules.
fn import_and_export(t: &Test) -> Outcome {
    let exports = definition("triple", "Export")
        + "
        OpDecorate %number LinkageAttributes \"shared_number\" Export
        %number = OpVariable %constant_uint UniformConstant %uint_1234";
    let probe = importer("import_and_export", "triple")
        .declare(&factor(50))
        .gives("OpFunctionCall %uint %factor", |_| 50u32)
        .gives(
            "OpDecorate %imported LinkageAttributes \"shared_number\" Import
             %imported = OpVariable %constant_uint UniformConstant
             OpLoad %uint %imported",
            |_| 1234u32,
        );
    let (caller, callee) = (probe.module(t)?.compiled(t)?, Module::new(t, ANY_VERSION, &exports)?.compiled(t)?);
    let library = api::link_program(t.context(), t.device(), "-create-library", &[&callee])?;
    probe.check(t, &link(t, &[&caller, &library])?.into(), "")
}
make_utest!(import_and_export);

/// Several modules may define a function with `LinkOnceODR`, and another may import it.
///
/// Spec: SPIR-V Environment, cl_khr_spirv_linkonce_odr
fn link_once(t: &Test) -> Outcome {
    let text = format!("OpExtension \"SPV_KHR_linkonce_odr\"\n{}", definition("triple_once", "LinkOnceODR"));
    let (definition, probe) = (Module::new(t, ANY_VERSION, &text)?, importer("link_once", "triple_once"));
    let objects = [definition.compiled(t)?, probe.module(t)?.compiled(t)?, definition.compiled(t)?];
    probe.check(t, &link(t, &objects.each_ref())?.into(), "")
}
make_utest!(link_once);

/// A module that is linked with a program from source calls that program's function. The specification does not say
/// what a function of OpenCL C is named in SPIR-V, so the link may fail.
fn import_from_source(t: &Test) -> Outcome {
    let probe = importer("import_from_source", "triple_in_source");
    let caller = probe.module(t)?.compiled(t)?;
    let callee = api::program_with_source(t.context(), &["uint triple_in_source(uint a) { return 3 * a; }"], &[])?;
    api::compile_program(&callee, t.device(), "", &[])?;
    match link(t, &[&callee, &caller]) {
        Err(Stop::Refused { code: CL_LINK_PROGRAM_FAILURE, .. }) => {
            Err(Stop::skip("the driver does not link SPIR-V with OpenCL C"))
        }
        linked => probe.check(t, &linked?.into(), ""),
    }
}
make_utest!(import_from_source);

/// A module that calls an import which nothing exports compiles, and does not link.
fn unresolved_import(t: &Test) -> Outcome {
    let caller = importer("unresolved_import", "exported_by_nobody").module(t)?.compiled(t)?;
    t.expect_error(link(t, &[&caller]), &[CL_LINK_PROGRAM_FAILURE])
}
make_utest!(unresolved_import, harm = ErrorCode);
