//! Program objects that are made from IL.
//!
//! Kernel: SPIR-V
//! Spec: OpenCL API, Creating Program Objects
//! Spec: OpenCL API, Program Object Queries

use super::module::device::require_version;
use super::module::{ANY_VERSION, Module, build, program_with_il, program_with_il_khr};
use super::probe::Probe;
use cl_utest::api::{self, Info};
use cl_utest::sys::*;
use cl_utest::{Need, Object, Outcome, POISON, Program, Stop, Test, constant, make_utest};

/// Each of the two functions copies the module, which `CL_PROGRAM_IL` gives back before and after the build.
///
/// Covers: clCreateProgramWithIL clCreateProgramWithILKHR
fn program_keeps_il(t: &Test, function: &str) -> Outcome {
    let is_core = function == "clCreateProgramWithIL";
    t.require(if is_core { Need::OpenCl(2, 1) } else { Need::Extension("cl_khr_il_program") })?;
    let probe = Probe::simple(function);
    let mut il = probe.module(t)?.bytes();
    let module = il.to_vec();
    let program: Program = if is_core { program_with_il(t, &il) } else { program_with_il_khr(t, &il) }?.into();
    il.write(0, &vec![0; module.len()]);
    let expect_il = |when: &str| {
        let answer = Info::Program(program.handle()).get::<u8>(constant!(CL_PROGRAM_IL))?;
        t.premise(|| t.expect_eq(&format!("the size of CL_PROGRAM_IL {when}"), answer.size(), module.len()))?;
        t.expect_bytes(format!("CL_PROGRAM_IL {when}"), &answer, &module)
    };
    expect_il("before the build")?;
    // Options for the preprocessor and for warnings are ignored.
    build(t, &program, "-D UNUSED=1 -w")?;
    expect_il("after the build")?;
    t.expect_info(Info::Program(program.handle()), constant!(CL_PROGRAM_NUM_KERNELS), 1usize)?;
    let of_build = Info::Build(program.handle(), t.device());
    t.expect_info(of_build, constant!(CL_PROGRAM_BINARY_TYPE), CL_PROGRAM_BINARY_TYPE_EXECUTABLE)?;
    probe.check(t, &program, "")
}
make_utest!(program_keeps_il, harm = Query, params = ["clCreateProgramWithIL", "clCreateProgramWithILKHR"]);

fn expect_no_il(t: &Test, program: &impl Object) -> Outcome {
    let info = Info::Program(program.handle());
    t.expect_eq("the size of CL_PROGRAM_IL", info.size(constant!(CL_PROGRAM_IL))?, 0)?;
    t.check(&info.get_into(constant!(CL_PROGRAM_IL), 64)?).title("the room for CL_PROGRAM_IL").each(|_| POISON)
}

/// A program from source has no IL, and the query leaves the room for it alone.
///
/// Kernel: none
fn source_program_has_no_il(t: &Test) -> Outcome {
    require_version(t, ANY_VERSION)?;
    expect_no_il(t, &api::program_with_source(t.context(), &["kernel void nothing() {}"], &[])?)
}
make_utest!(source_program_has_no_il, harm = Query);

/// The binary of a program from IL makes a program that has the same kernel, and no IL.
fn binary_of_il_program(t: &Test) -> Outcome {
    let probe = Probe::simple("binary_of_il_program");
    let binary = api::program_binary(probe.module(t)?.built(t)?.handle())?;
    let program: Program = api::program_with_binary(t.context(), t.device(), &binary, None)?.into();
    build(t, &program, "")?;
    probe.check(t, &program, "")?;
    expect_no_il(t, &program)
}
make_utest!(binary_of_il_program);

/// A kernel from IL knows how many arguments it has. It need not have more to say of them, but what it says is true.
///
/// Spec: OpenCL API, Kernel Object Queries
fn argument_info(t: &Test) -> Outcome {
    let text = r#"
        OpEntryPoint Kernel %spirv_argument_info "spirv_argument_info"
        %spirv_argument_info = OpFunction %void None %void(local_uint,float,global_uint,constant_uint)
        %local = OpFunctionParameter %local_uint
        %private = OpFunctionParameter %float
        %global = OpFunctionParameter %global_uint
        %constant = OpFunctionParameter %constant_uint
        %entry = OpLabel
        OpReturn
        OpFunctionEnd"#;
    let program = Module::new(t, ANY_VERSION, text)?.program(t)?;
    build(t, &program, "-cl-kernel-arg-info")?;
    let kernel = api::create_kernel(program.handle(), "spirv_argument_info")?;
    t.expect_info(Info::Kernel(&kernel), constant!(CL_KERNEL_NUM_ARGS), 4u32)?;
    t.expect_info_text(Info::Kernel(&kernel), constant!(CL_KERNEL_FUNCTION_NAME), "spirv_argument_info")?;
    let spaces = [
        CL_KERNEL_ARG_ADDRESS_LOCAL,
        CL_KERNEL_ARG_ADDRESS_PRIVATE,
        CL_KERNEL_ARG_ADDRESS_GLOBAL,
        CL_KERNEL_ARG_ADDRESS_CONSTANT,
    ];
    for (index, space) in (0..).zip(spaces) {
        let argument = Info::Argument(&kernel, index);
        match argument.size(constant!(CL_KERNEL_ARG_ADDRESS_QUALIFIER)) {
            Err(Stop::Refused { code: CL_KERNEL_ARG_INFO_NOT_AVAILABLE, .. }) => continue,
            size => size?,
        };
        t.expect_info(argument, constant!(CL_KERNEL_ARG_ADDRESS_QUALIFIER), space)?;
    }
    Ok(())
}
make_utest!(argument_info, harm = Query);
