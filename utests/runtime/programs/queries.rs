//! The queries of programs that have no binary, no kernels, or only built-in kernels, and those of later versions.
//!
//! Kernel: runtime/programs.cl answer
//! Spec: OpenCL API, Program Object Queries

use super::sample::{Sample, expect_kernels};
use super::{build, built, expect_build_state, reloaded, unbuilt};
use crate::support::tables::Row;
use cl_utest::api::{Info, count_kernels, create_kernel};
use cl_utest::sys::*;
use cl_utest::{
    Callback, Constant, Handle, Need, Object, Outcome, Result, Stop, Test, call, constant, create, make_utest,
};

/// A program that was never built, or whose build has failed, has a binary size of 0.
///
/// Kernel: runtime/broken.cl answer
fn program_without_binary(t: &Test) -> Outcome {
    let program = unbuilt(t, "broken")?;
    t.expect_info(Info::Program(&program), constant!(CL_PROGRAM_BINARY_SIZES), 0_usize)?;
    t.expect_error(build(t, &program, ""), &[CL_BUILD_PROGRAM_FAILURE])?;
    t.expect_info(Info::Program(&program), constant!(CL_PROGRAM_BINARY_SIZES), 0_usize)
}
make_utest!(program_without_binary, harm = Query);

fn functions_only(t: &Test) -> Result<Handle> {
    let program = unbuilt(t, "callee")?;
    build(t, &program, "-D FACTOR=2").map(|()| program)
}

fn functions_only_from_binary(t: &Test) -> Result<Handle> {
    let program = reloaded(t, &functions_only(t)?)?;
    build(t, &program, "-D FACTOR=2").map(|()| program)
}

type Maker = fn(&Test) -> Result<Handle>;

/// An executable need not have a kernel.
///
/// Kernel: runtime/callee.cl
fn program_without_kernels(t: &Test, Row(_, make): Row<Maker>) -> Outcome {
    let program = make(t)?;
    expect_build_state(t, &program, CL_BUILD_SUCCESS, CL_PROGRAM_BINARY_TYPE_EXECUTABLE)?;
    expect_kernels(t, &program, &[])?;
    t.check(&count_kernels(&program)?).title("num_kernels_ret").each(|_| 0)?;
    t.expect_error(create_kernel(&program, "callee"), &[CL_INVALID_KERNEL_NAME])
}
make_utest!(
    program_without_kernels,
    requires = [Need::OpenCl(1, 2)],
    harm = Query,
    params = [Row::<Maker>("built", functions_only), Row("from_binary", functions_only_from_binary),]
);

/// A program from source has no IL.
fn program_il_of_source(t: &Test) -> Outcome {
    t.expect_eq("the size of CL_PROGRAM_IL", Info::Program(built(t)?.handle()).size(constant!(CL_PROGRAM_IL))?, 0)
}
make_utest!(program_il_of_source, requires = [Need::OpenCl(2, 1)], harm = Query);

/// A program in OpenCL C has no constructors or destructors.
fn program_without_constructors(t: &Test, name: Constant<u32>) -> Outcome {
    t.expect_info(Info::Program(built(t)?.handle()), name, CL_FALSE)
}
make_utest!(
    program_without_constructors,
    requires = [Need::OpenCl(2, 2)],
    harm = Query,
    params = constant!(CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT, CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT)
);

/// A program's release callback runs once after the last release, unless the device has no destructors.
///
/// Spec: OpenCL API, Retaining and Releasing Program Objects
fn program_release_is_notified(t: &Test) -> Outcome {
    let (program, notify) = (unbuilt(t, "programs")?, Callback::default());
    // SAFETY: the callback gets its own record.
    let registered = unsafe { call!(clSetProgramReleaseCallback(&program, &notify, &notify)) };
    if registered.is_err() && t.device().supports(Need::OpenCl(3, 0)) {
        return t.expect_error(registered, &[CL_INVALID_OPERATION]);
    }
    registered?;
    program.release()?;
    t.check(notify.wait()).title("the callback's calls").each(|field| (field == 0).then_some(1))
}
make_utest!(program_release_is_notified, requires = [Need::OpenCl(2, 2)]);

/// `CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE` counts a program's variables, and is 0 on a device without them.
///
/// Kernel: runtime/programs/variables.cl advance
/// Kernel: runtime/programs.cl answer
fn program_variable_total_size(t: &Test) -> Outcome {
    let name = constant!(CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE);
    if t.device().info::<usize>(CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE)? == 0 {
        return t.expect_info(Info::Build(built(t)?.handle(), t.device()), name, 0_usize);
    }
    let program = Sample::Variables.unbuilt(t)?;
    build(t, &program, &Sample::Variables.options(t, 1))?;
    let size: usize = Info::Build(&program, t.device()).value(name)?;
    t.expect(size >= 40_000, || format!("{} is {size}, but one array has 40000 bytes", name.1))
}
make_utest!(program_variable_total_size, requires = [Need::OpenCl(2, 0)], harm = Query);

pub fn with_built_in_kernels(t: &Test, names: &str) -> Result<Handle> {
    // SAFETY: one device is passed, as the count says, and the names end in a NUL.
    unsafe { create!(clCreateProgramWithBuiltInKernels(t.context(), 1, &[t.device()], names)) }
}

/// The built-in kernels that a device lists make a program, which needs no build to give kernels of those names.
///
/// Kernel: none
/// Spec: OpenCL API, Creating Program Objects
fn program_of_built_in_kernels(t: &Test) -> Outcome {
    let listed = Info::Device(t.device()).get::<u8>(constant!(CL_DEVICE_BUILT_IN_KERNELS))?;
    t.given(&listed);
    let listed = listed.text();
    let names: Vec<&str> = listed.split(';').map(str::trim).filter(|name| !name.is_empty()).take(2).collect();
    if names.is_empty() {
        return Err(Stop::skip("needs built-in kernels"));
    }
    let program = with_built_in_kernels(t, &names.join(";"))?;
    t.expect_info_address(Info::Program(&program), constant!(CL_PROGRAM_DEVICES), t.device())?;
    for name in &names {
        t.expect_info_text(Info::Kernel(&create_kernel(&program, name)?), constant!(CL_KERNEL_FUNCTION_NAME), name)?;
    }
    expect_kernels(t, &program, &names)
}
make_utest!(program_of_built_in_kernels, requires = [Need::OpenCl(1, 2)]);
