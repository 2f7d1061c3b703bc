//! What a build, a compile or a link leaves behind when it fails, and the callbacks of the last two.
//!
//! Kernel: runtime/programs/stopped.cl answer
//! Kernel: runtime/caller.cl answer
//! Spec: OpenCL API, Building Program Executables
//! Spec: OpenCL API, Separate Compilation and Linking of Programs
//! Spec: OpenCL API, Program Object Queries

use super::{build, unbuilt};
use crate::runtime::link::{callee, compile_with, link, object};
use crate::runtime::object_info::text_answer;
use crate::support::tables::Row;
use cl_utest::api::{Info, count_kernels};
use cl_utest::sys::*;
use cl_utest::{Callback, Handle, NULL, Need, Outcome, Result, Stop, Test, call, constant, link, make_utest};

const STOPPED: &str = "programs/stopped";
/// The text of that file's `#error`.
const MESSAGE: &str = "stopped_on_purpose";

/// Builds or compiles a program with options, and the code for a failure to do so.
type Stage = Row<(fn(&Test, &Handle, &str) -> Outcome, i32)>;
const STAGES: [Stage; 2] = [
    Row("build", (build, CL_BUILD_PROGRAM_FAILURE)),
    Row("compile", (|t, program, options| compile_with(t, program, options, &[]), CL_COMPILE_PROGRAM_FAILURE)),
];

fn log(t: &Test, program: &Handle) -> Result<String> {
    text_answer(t, Info::Build(program, t.device()), constant!(CL_PROGRAM_BUILD_LOG))
}

fn expect_failed(t: &Test, program: &Handle, options: &str) -> Outcome {
    // The binary type is not checked: it can be read as that of the last attempt, even a failed one.
    t.expect_info(Info::Build(program, t.device()), constant!(CL_PROGRAM_BUILD_STATUS), CL_BUILD_ERROR)?;
    t.expect_info_text(Info::Build(program, t.device()), constant!(CL_PROGRAM_BUILD_OPTIONS), options)?;
    t.expect_error(count_kernels(program), &[CL_INVALID_PROGRAM_EXECUTABLE])
}

/// The outcome of a link, and the program that it has returned, which holds NULL if there is none.
fn try_link(t: &Test, inputs: &[&Handle], callback: Option<&Callback>) -> Result<(Outcome, Handle)> {
    let count = inputs.len() as u32;
    // SAFETY: the count is that of the list, and a callback gets its own record.
    let (outcome, program) = unsafe {
        match callback {
            Some(notify) => link!(t.context(), 0, NULL, NULL, count, inputs, notify, notify),
            None => link!(t.context(), 1, &[t.device()], "", count, inputs, NULL, NULL),
        }
    };
    match program {
        Some(program) => Ok((outcome, program)),
        None => Err(outcome.err().unwrap_or_else(|| Stop::fail("clLinkProgram was not called"))),
    }
}

/// A program that does not compile has an error status, its options and its source, and no binary or kernels.
///
/// Table: STAGES
fn failure_state(t: &Test, Row(_, (process, code)): Stage) -> Outcome {
    let program = unbuilt(t, STOPPED)?;
    t.expect_error(process(t, &program, "-D UNUSED=1"), &[code])?;
    t.expect_info_text(
        Info::Program(&program),
        constant!(CL_PROGRAM_SOURCE),
        &t.kernel_text("runtime/programs/stopped")?,
    )?;
    expect_failed(t, &program, "-D UNUSED=1")
}
make_utest!(failure_state, requires = [Need::OpenCl(1, 2)], harm = Query, params = STAGES);

/// The status and the log are those of the last attempt, and the log has the text of an `#error`.
///
/// Table: STAGES
fn failure_log(t: &Test, Row(_, (process, code)): Stage) -> Outcome {
    let program = unbuilt(t, STOPPED)?;
    for fails in [true, false, true] {
        let (options, code, status) =
            if fails { ("", code, CL_BUILD_ERROR) } else { ("-D REPAIRED=1", CL_SUCCESS, CL_BUILD_SUCCESS) };
        t.expect_error(process(t, &program, options), &[code])?;
        t.expect_info(Info::Build(&program, t.device()), constant!(CL_PROGRAM_BUILD_STATUS), status)?;
        t.expect_eq("the log has the text of the #error", log(t, &program)?.contains(MESSAGE), fails)?;
    }
    Ok(())
}
make_utest!(failure_log, requires = [Need::OpenCl(1, 2)], params = STAGES);

/// A kernel that calls a function with no definition does not build.
fn build_without_definition(t: &Test) -> Outcome {
    let program = unbuilt(t, "caller")?;
    t.expect_error(build(t, &program, ""), &[CL_BUILD_PROGRAM_FAILURE])?;
    t.expect_info(Info::Build(&program, t.device()), constant!(CL_PROGRAM_BUILD_STATUS), CL_BUILD_ERROR)?;
    log(t, &program).map(drop)
}
make_utest!(build_without_definition);

fn failed_link(t: &Test) -> Result<Handle> {
    let (outcome, program) = try_link(t, &[&object(t, "caller", "")?], None)?;
    t.expect_error(outcome, &[CL_LINK_PROGRAM_FAILURE]).map(|()| program)
}

/// A link that could begin returns a program even if it fails, so that its log can be read.
fn link_failure_has_program(t: &Test) -> Outcome {
    let program = failed_link(t)?;
    match Info::Build(&program, t.device()).size(constant!(CL_PROGRAM_BUILD_LOG)) {
        Err(stop) if program.raw().is_null() => Err(Stop::fail(format!("clLinkProgram returned NULL, so {stop}"))),
        size => size.map(drop),
    }
}
make_utest!(link_failure_has_program, requires = [Need::OpenCl(1, 2)], harm = Query);

/// The program of a failed link has an error status, and no binary or kernels.
fn link_failure_state(t: &Test) -> Outcome {
    expect_failed(t, &failed_link(t)?, "")
}
make_utest!(link_failure_state, requires = [Need::OpenCl(1, 2)], harm = Query);

/// Two definitions of one function that a kernel calls do not link.
///
/// Kernel: runtime/caller.cl answer
/// Kernel: runtime/callee.cl
fn link_duplicate_definition(t: &Test) -> Outcome {
    let (caller, callee) = (object(t, "caller", "")?, [callee(t, 21)?, callee(t, 22)?]);
    t.expect_error(link(t, &[&caller, &callee[0], &callee[1]], ""), &[CL_LINK_PROGRAM_FAILURE])
}
make_utest!(
    link_duplicate_definition,
    requires = [Need::OpenCl(1, 2)],
    known_issue = "two definitions of a function can be read as a link error, or as undefined with no diagnostic"
);

/// Work in the background cannot know its result when the call returns, so that may succeed in any case.
fn expect_notified(t: &Test, started: Outcome, failure: Option<i32>, callback: &Callback, program: &Handle) -> Outcome {
    t.expect_error(started, &[CL_SUCCESS].into_iter().chain(failure).collect::<Vec<_>>())?;
    // Asked first, so that a link which gave no program is not waited for.
    Info::Build(program, t.device()).size(constant!(CL_PROGRAM_BUILD_STATUS))?;
    t.check(callback.wait()).title("the callback's calls").each(|field| (field == 0).then_some(1))?;
    let status = if failure.is_some() { CL_BUILD_ERROR } else { CL_BUILD_SUCCESS };
    t.expect_info(Info::Build(program, t.device()), constant!(CL_PROGRAM_BUILD_STATUS), status)
}

const ENDINGS: [Row<bool>; 2] = [Row("success", false), Row("failure", true)];

/// A compile's callback runs once, whether the compile succeeds or fails. The devices and the options may be NULL.
///
/// Kernel: runtime/programs.cl answer
/// Kernel: runtime/programs/stopped.cl answer
fn compile_callback(t: &Test, Row(_, fails): Row<bool>) -> Outcome {
    let (program, notify) = (unbuilt(t, if fails { STOPPED } else { "programs" })?, Callback::default());
    // SAFETY: the callback gets its own record.
    let started = unsafe { call!(clCompileProgram(&program, 0, NULL, NULL, 0, NULL, NULL, &notify, &notify)) };
    expect_notified(t, started, fails.then_some(CL_COMPILE_PROGRAM_FAILURE), &notify, &program)
}
make_utest!(compile_callback, requires = [Need::OpenCl(1, 2)], params = ENDINGS);

/// A link's callback runs once, whether the link succeeds or fails. The devices and the options may be NULL.
///
/// Kernel: runtime/programs.cl answer
/// Kernel: runtime/caller.cl answer
fn link_callback(t: &Test, Row(_, fails): Row<bool>) -> Outcome {
    let (input, notify) = (object(t, if fails { "caller" } else { "programs" }, "")?, Callback::default());
    let (started, program) = try_link(t, &[&input], Some(&notify))?;
    expect_notified(t, started, fails.then_some(CL_LINK_PROGRAM_FAILURE), &notify, &program)
}
make_utest!(link_callback, requires = [Need::OpenCl(1, 2)], params = ENDINGS);
