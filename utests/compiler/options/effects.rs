//! What options must refuse, and how far their effects reach.

use super::{evaluate, folder_with, include_option};
use cl_utest::api::{Info, compile_program, program_with_source};
use cl_utest::sys::*;
use cl_utest::{NdRange, Need, Object, Outcome, Source, Stop, Test, Version, constant, make_utest, untraced};

const REFUSED: &[i32] = &[CL_INVALID_BUILD_OPTIONS, CL_BUILD_PROGRAM_FAILURE];

/// `-cl-std` fails for a version that the device does not list.
///
/// Kernel: compiler/options.cl evaluate
/// Spec: OpenCL API, Options Controlling the OpenCL C Version
fn option_unlisted_language(t: &Test, version: Version) -> Outcome {
    let stated = Info::Device(t.device()).get::<u8>(constant!(CL_DEVICE_OPENCL_C_VERSION))?.text();
    let is_implied = version == Version(2, 0) && !stated.starts_with("OpenCL C 1.");
    if is_implied || t.device().languages.contains(&version) {
        return Err(Stop::skip(format!("needs a device without OpenCL C {version}")));
    }
    t.expect_error(t.program(evaluate("1", &format!("-cl-std=CL{version}")).own_options_only()), REFUSED)
}
make_utest!(
    option_unlisted_language,
    requires = [Need::FrontEnd, Need::OpenCl(1, 1)],
    harm = ErrorCode,
    params = [Version(2, 0), Version(3, 0), Version(3, 1)]
);

/// `-cl-fp32-correctly-rounded-divide-sqrt` fails on a device that does not report it.
///
/// Kernel: compiler/options.cl evaluate
/// Spec: OpenCL API, Math Intrinsics Options
fn option_correctly_rounded_unsupported(t: &Test) -> Outcome {
    if t.device().info::<u64>(CL_DEVICE_SINGLE_FP_CONFIG)? & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT != 0 {
        return Err(Stop::skip("needs a device without CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT"));
    }
    t.expect_error(t.program(evaluate("x / y", "-cl-fp32-correctly-rounded-divide-sqrt")), REFUSED)
}
make_utest!(option_correctly_rounded_unsupported, requires = [Need::FrontEnd, Need::OpenCl(1, 2)], harm = ErrorCode);

/// `-w` keeps a warning out of the log.
///
/// Kernel: compiler/warned.cl warned
/// Spec: OpenCL API, Options to Request or Suppress Warnings
fn option_inhibits_warnings(t: &Test) -> Outcome {
    let program = t.program(Source::file("compiler/warned", "warned").option("-w").own_options_only())?;
    let log = Info::Build(program.handle(), t.device()).get::<u8>(constant!(CL_PROGRAM_BUILD_LOG))?.text();
    t.expect(!log.contains("cl_utest_no_such_extension"), || format!("the log has the warning: {log}"))
}
make_utest!(option_inhibits_warnings, requires = [Need::FrontEnd]);

/// `-cl-denorms-are-zero` holds only for its own program: a kernel that runs after one of those keeps denormals.
///
/// Kernel: compiler/denormal.cl halve
/// Spec: OpenCL API, Math Intrinsics Options
fn option_denorms_are_zero_stays_in_program(t: &Test) -> Outcome {
    if t.device().info::<u64>(CL_DEVICE_SINGLE_FP_CONFIG)? & CL_FP_DENORM == 0 {
        return Err(Stop::skip("needs CL_FP_DENORM"));
    }
    // Enough groups to reach each thread of a CPU.
    const GROUPS: usize = 512;
    let source = Source::file("compiler/denormal", "halve").own_options_only();
    let (flushing, exact) = (t.kernel(source.clone().option("-cl-denorms-are-zero"))?, t.kernel(source)?);
    let smallest_normal = [f32::MIN_POSITIVE.to_bits(); GROUPS];
    let (first, second) = (t.buffer(&smallest_normal)?, t.buffer(&smallest_normal)?);
    flushing.launch(NdRange::new([GROUPS], [1]), (&first,))?;
    exact.launch(NdRange::new([GROUPS], [1]), (&second,))?;
    t.expect_each(&second.read()?, |item| smallest_normal[item] / 2)
}
make_utest!(option_denorms_are_zero_stays_in_program);

/// A header that is passed as a program is found before one of that name in a folder of `-I`.
///
/// Kernel: compiler/included.cl included
/// Spec: OpenCL API, Separate Compilation and Linking of Programs
fn option_include_after_embedded_headers(t: &Test) -> Outcome {
    if !t.device().has_compiler {
        return Err(Stop::skip("the device has no compiler"));
    }
    let folder = folder_with(&[("seven.h", "#error the folder came first\n")])?;
    let option = include_option(&folder);
    // The folder goes with the case, so a reproducer would pass on every driver.
    untraced(|| {
        let header = program_with_source(t.context(), &["#define SEVEN 7\n"], &[])?;
        let program = program_with_source(t.context(), &[&t.kernel_text("compiler/included")?], &[])?;
        t.expect_error(compile_program(&program, t.device(), &option, &[(&header, "seven.h")]), &[CL_SUCCESS])
    })
}
make_utest!(option_include_after_embedded_headers, requires = [Need::FrontEnd, Need::OpenCl(1, 2)]);
