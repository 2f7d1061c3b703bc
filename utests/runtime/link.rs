//! Separate compilation and linking.
//!
//! Kernel: runtime/caller.cl answer
//! Kernel: runtime/callee.cl
//! Spec: OpenCL API, Separate Compilation and Linking of Programs

mod headers;
mod options;
mod unlike;

use super::programs::{expect_answer, expect_build_state, from_text, reloaded, unbuilt};
use crate::support::tables::Row;
use cl_utest::api::{Info, compile_program, link_program};
use cl_utest::sys::*;
use cl_utest::{Handle, Need, Outcome, Result, Stop, Test, constant, make_utest};

pub fn compile_with(t: &Test, program: &Handle, options: &str, headers: &[(&Handle, &str)]) -> Outcome {
    // A device that has a compiler must have a linker.
    if !t.device().has_compiler {
        return Err(Stop::skip("the device has no compiler"));
    }
    compile_program(program, t.device(), options, headers)
}

pub fn object(t: &Test, file: &str, options: &str) -> Result<Handle> {
    let program = unbuilt(t, file)?;
    compile_with(t, &program, options, &[]).map(|()| program)
}

pub fn callee(t: &Test, factor: i32) -> Result<Handle> {
    object(t, "callee", &format!("-DFACTOR={factor}"))
}

pub fn link(t: &Test, inputs: &[&Handle], options: &str) -> Result<Handle> {
    link_program(t.context(), t.device(), options, inputs)
}

fn library(t: &Test, factor: i32) -> Result<Handle> {
    link(t, &[&callee(t, factor)?], "-create-library")
}

type Maker = fn(&Test, i32) -> Result<Handle>;

/// A kernel links with a function of another program, which may be an object or a library,
/// and may have come from its binary.
fn link_with(t: &Test, Row(_, (make, factor)): Row<(Maker, i32)>) -> Outcome {
    let program = link(t, &[&object(t, "caller", "")?, &make(t, factor)?], "")?;
    expect_answer(t, &program, "answer", factor * 11 + 2000)
}
make_utest!(
    link_with,
    requires = [Need::OpenCl(1, 2)],
    unnamed_params = [
        Row::<(Maker, i32)>("clLinkProgram::object", (callee, 4)),
        Row("clLinkProgram::library", (library, 5)),
        Row("clLinkProgram::object_binary", (|t, factor| reloaded(t, &callee(t, factor)?), 6)),
        Row("clLinkProgram::library_binary", (|t, factor| reloaded(t, &library(t, factor)?), 7)),
    ]
);

/// A program says whether it is a compiled object, a library or an executable.
///
/// Kernel: runtime/callee.cl
/// Kernel: runtime/programs.cl
/// Spec: OpenCL API, Program Object Queries
fn link_binary_type(t: &Test, Row(_, (make, binary_type)): Row<(Maker, u32)>) -> Outcome {
    expect_build_state(t, &make(t, 4)?, CL_BUILD_SUCCESS, binary_type)
}
make_utest!(
    link_binary_type,
    requires = [Need::OpenCl(1, 2)],
    harm = Query,
    params = [
        Row::<(Maker, u32)>("object", (callee, CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT)),
        Row("library", (library, CL_PROGRAM_BINARY_TYPE_LIBRARY)),
        Row("executable", (|t, _| link(t, &[&object(t, "programs", "")?], ""), CL_PROGRAM_BINARY_TYPE_EXECUTABLE)),
    ]
);

/// `#include` finds the headers that are passed as programs, by their names. This build also links
/// with a constant of the other program.
fn compile_with_headers(t: &Test) -> Outcome {
    let (scale, offset) = (from_text(t, "#define SCALE 3\n")?, from_text(t, "#define OFFSET 500\n")?);
    let caller = unbuilt(t, "caller")?;
    compile_with(t, &caller, "-DWITH_HEADERS", &[(&scale, "nested/scale.h"), (&offset, "offset.h")])?;
    t.expect_info_text(Info::Build(&caller, t.device()), constant!(CL_PROGRAM_BUILD_OPTIONS), "-DWITH_HEADERS")?;
    expect_answer(t, &link(t, &[&callee(t, 4)?, &caller], "")?, "answer", 3 * 44 + 2500)
}
make_utest!(compile_with_headers, requires = [Need::OpenCl(1, 2)]);

/// Source that does not compile gives `CL_COMPILE_PROGRAM_FAILURE`.
///
/// Kernel: runtime/broken.cl answer
fn compile_failure(t: &Test) -> Outcome {
    t.expect_error(compile_with(t, &unbuilt(t, "broken")?, "", &[]), &[CL_COMPILE_PROGRAM_FAILURE])
}
make_utest!(compile_failure, requires = [Need::OpenCl(1, 2)]);

/// A function that no input defines gives `CL_LINK_PROGRAM_FAILURE`.
///
/// Kernel: runtime/caller.cl answer
fn link_failure(t: &Test) -> Outcome {
    t.expect_error(link(t, &[&object(t, "caller", "")?], ""), &[CL_LINK_PROGRAM_FAILURE])
}
make_utest!(link_failure, requires = [Need::OpenCl(1, 2)]);
