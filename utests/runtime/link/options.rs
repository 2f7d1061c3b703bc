//! The options of `clLinkProgram`.
//!
//! Kernel: runtime/caller.cl answer
//! Kernel: runtime/callee.cl
//! Spec: OpenCL API, Linker Options

use super::{callee, link, object};
use crate::runtime::programs::expect_answer;
use crate::support::tables::Row;
use cl_utest::api::Info;
use cl_utest::sys::*;
use cl_utest::{Need, Outcome, Stop, Test, constant, make_utest};

const RELAXATIONS: &str =
    "-cl-denorms-are-zero -cl-unsafe-math-optimizations -cl-finite-math-only -cl-fast-relaxed-math";

/// The options for executables are accepted and reported.
///
/// Kernel: runtime/programs.cl answer
fn link_option(t: &Test, Row(_, (options, since)): Row<(&str, Need)>) -> Outcome {
    t.require(since)?;
    let program = link(t, &[&object(t, "programs", "")?], options)?;
    t.expect_info_text(Info::Build(&program, t.device()), constant!(CL_PROGRAM_BUILD_OPTIONS), options)
}
make_utest!(
    link_option,
    params = [
        Row("relaxations", (RELAXATIONS, Need::OpenCl(1, 2))),
        // Early revisions of 3.0 spell it otherwise.
        Row("no_signed_zeros", ("-cl-no-signed-zeros", Need::OpenCl(3, 1))),
        Row("no_subgroup_ifp", ("-cl-no-subgroup-ifp", Need::OpenCl(2, 1))),
    ]
);

/// A library that was made with `-enable-link-options` links with relaxed arithmetic.
fn link_options_enabled(t: &Test) -> Outcome {
    let library = link(t, &[&callee(t, 41)?], "-enable-link-options -create-library")?;
    let info = Info::Build(&library, t.device());
    t.expect_info(info, constant!(CL_PROGRAM_BINARY_TYPE), CL_PROGRAM_BINARY_TYPE_LIBRARY)?;
    let program = link(t, &[&object(t, "caller", "")?, &library], "-cl-fast-relaxed-math")?;
    expect_answer(t, &program, "answer", 41 * 11 + 2000)
}
make_utest!(link_options_enabled, requires = [Need::OpenCl(1, 2)]);

/// The options of a link do not change a library that was made without `-enable-link-options`.
///
/// Kernel: runtime/caller.cl answer
/// Kernel: runtime/programs/exact_library.cl
fn link_options_not_enabled(t: &Test) -> Outcome {
    if t.device().info::<u64>(CL_DEVICE_SINGLE_FP_CONFIG)? & CL_FP_INF_NAN == 0 {
        return Err(Stop::skip("needs CL_FP_INF_NAN"));
    }
    let library = link(t, &[&object(t, "programs/exact_library", "")?], "-create-library")?;
    let program = link(t, &[&object(t, "caller", "")?, &library], "-cl-fast-relaxed-math")?;
    expect_answer(t, &program, "answer", 321 + 2000)
}
make_utest!(link_options_not_enabled, requires = [Need::OpenCl(1, 2)]);
