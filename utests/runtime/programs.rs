//! Creating and building programs, and their queries.
//!
//! Kernel: runtime/programs.cl answer
//! Spec: OpenCL API, Building Program Executables

mod binaries;
mod errors;
mod failures;
mod names;
mod never_ending;
mod queries;
mod routes;
pub mod sample;
mod text;

use super::kernels::answer_with;
use crate::support::tables::Row;
use cl_utest::api::{
    self, Info, build_program, create_kernel, program_with_binary, program_with_source, unload_compiler,
};
use cl_utest::sys::*;
use cl_utest::{
    Callback, Data, Handle, Need, Object, Outcome, Program, Result, Source, Stop, Test, constant, make_utest,
};

pub fn from_text(t: &Test, text: &str) -> Result<Handle> {
    if !t.device().has_compiler {
        return Err(Stop::skip("the device has no compiler"));
    }
    program_with_source(t.context(), &[text], &[])
}

/// An unbuilt program from a file of `kernels/runtime`.
pub fn unbuilt(t: &Test, file: &str) -> Result<Handle> {
    from_text(t, &t.kernel_text(&format!("runtime/{file}"))?)
}

pub fn build(t: &Test, program: &Handle, options: &str) -> Outcome {
    build_program(program, &[t.device()], Some(options), None)
}

/// `programs.cl`, built once for the cases that only look at it.
pub fn built(t: &Test) -> Result<std::rc::Rc<Program>> {
    t.program(Source::file("runtime/programs", "answer"))
}

/// Checks what a kernel of the program makes of the number 11. The kernels have one name, so each case gives its own
/// a factor that no other has: a driver that runs an earlier case's must not pass.
pub fn expect_answer(t: &Test, program: &Handle, kernel: &str, expected: i32) -> Outcome {
    let dst = t.output::<i32>(1)?;
    answer_with(t, &create_kernel(program, kernel)?, &dst, Some(11))?;
    t.expect_each(&dst.read()?, |_| expected)
}

pub fn expect_build_state(t: &Test, program: &Handle, status: i32, binary_type: u32) -> Outcome {
    t.expect_info(Info::Build(program, t.device()), constant!(CL_PROGRAM_BUILD_STATUS), status)?;
    t.expect_info(Info::Build(program, t.device()), constant!(CL_PROGRAM_BINARY_TYPE), binary_type)
}

/// A program's source is its strings joined. Each is as long as its length says, or with a length
/// of 0 ends at its NUL.
///
/// Spec: OpenCL API, Creating Program Objects
fn program_from_pieces(t: &Test) -> Outcome {
    let text = t.kernel_text("runtime/programs")?;
    drop(from_text(t, &text)?);
    let (head, rest) = text.split_at(text.floor_char_boundary(text.len() / 3));
    let (middle, tail) = rest.split_at(rest.floor_char_boundary(rest.len() / 2));
    let (pieces, lengths) =
        ([&format!("{head} not code")[..], middle, &format!("{tail}#error")], [head.len(), 0, tail.len()]);
    let program = program_with_source(t.context(), &pieces, &lengths)?;
    t.expect_info_text(Info::Program(&program), constant!(CL_PROGRAM_SOURCE), &text)?;
    build(t, &program, "-DFACTOR=6")?;
    expect_answer(t, &program, "answer", 67)
}
make_utest!(program_from_pieces);

/// A program that was never built has no status, options, log or binary.
///
/// Spec: OpenCL API, Program Object Queries
fn program_before_build(t: &Test) -> Outcome {
    let program = unbuilt(t, "programs")?;
    expect_build_state(t, &program, CL_BUILD_NONE, CL_PROGRAM_BINARY_TYPE_NONE)?;
    t.expect_info_text(Info::Build(&program, t.device()), constant!(CL_PROGRAM_BUILD_OPTIONS), "")?;
    t.expect_info_text(Info::Build(&program, t.device()), constant!(CL_PROGRAM_BUILD_LOG), "")
}
make_utest!(program_before_build, requires = [Need::OpenCl(1, 2)]);

/// A program may be built again once its kernels are released, and then has the new options.
fn program_rebuild(t: &Test) -> Outcome {
    let program = unbuilt(t, "programs")?;
    for options in ["-DFACTOR=5", "-DFACTOR=-2"] {
        build(t, &program, options)?;
        t.expect_info_text(Info::Build(&program, t.device()), constant!(CL_PROGRAM_BUILD_OPTIONS), options)?;
        // Not launched, since a finished launch may hold its kernel for a while.
        create_kernel(&program, "answer")?.release()?;
    }
    expect_answer(t, &program, "answer", -21)
}
make_utest!(program_rebuild);

/// Two programs may each have a kernel of one name, and each launch runs its own program's.
///
/// Spec: OpenCL API, Creating Kernel Objects
fn programs_with_one_kernel_name(t: &Test) -> Outcome {
    let with_factor = |factor: i32| t.program(Source::file("runtime/programs", "answer").define("FACTOR", factor));
    let (first, second) = (with_factor(8)?, with_factor(9)?);
    let turns = [(&first, 89), (&second, 100), (&first, 89)];
    turns.into_iter().try_for_each(|(program, answer)| expect_answer(t, program.handle(), "answer", answer))
}
make_utest!(programs_with_one_kernel_name);

/// Source that does not compile gives `CL_BUILD_PROGRAM_FAILURE` and an error status.
///
/// Kernel: runtime/broken.cl answer
fn program_build_failure(t: &Test) -> Outcome {
    let program = unbuilt(t, "broken")?;
    t.expect_error(build(t, &program, ""), &[CL_BUILD_PROGRAM_FAILURE])?;
    t.expect_info(Info::Build(&program, t.device()), constant!(CL_PROGRAM_BUILD_STATUS), CL_BUILD_ERROR)?;
    let log = Info::Build(&program, t.device()).get::<u8>(constant!(CL_PROGRAM_BUILD_LOG))?;
    t.check(&log).title("the end of the build log").each(|i| (i + 1 == log.size()).then_some(0))
}
make_utest!(program_build_failure);

/// A program whose build failed may be built again with other options.
///
/// Kernel: runtime/broken.cl answer
fn program_rebuild_after_failure(t: &Test) -> Outcome {
    let program = unbuilt(t, "broken")?;
    t.expect_error(build(t, &program, ""), &[CL_BUILD_PROGRAM_FAILURE])?;
    build(t, &program, "-DREPAIRED")?;
    expect_answer(t, &program, "answer", 20)
}
make_utest!(program_rebuild_after_failure);

/// A build's callback runs once, whether the build succeeds or fails.
///
/// Kernel: runtime/programs.cl answer
/// Kernel: runtime/broken.cl answer
fn program_build_callback(t: &Test, Row(_, (file, status)): Row<(&str, i32)>) -> Outcome {
    let (program, callback) = (unbuilt(t, file)?, Callback::default());
    let started = build_program(&program, &[], None, Some(&callback));
    // A build in the background cannot know its result yet.
    t.expect_error(started, &[CL_SUCCESS, CL_BUILD_PROGRAM_FAILURE][..if status == CL_BUILD_SUCCESS { 1 } else { 2 }])?;
    t.check(callback.wait()).title("the callback's calls").each(|field| (field == 0).then_some(1))?;
    t.expect_info(Info::Build(&program, t.device()), constant!(CL_PROGRAM_BUILD_STATUS), status)
}
make_utest!(
    program_build_callback,
    params = [Row("success", ("programs", CL_BUILD_SUCCESS)), Row("failure", ("broken", CL_BUILD_ERROR))]
);

/// A built program names its context, device and kernels; other functions are not kernels.
///
/// Kernel: runtime/programs.cl answer other_answer
/// Spec: OpenCL API, Program Object Queries
fn program_query(t: &Test, name: cl_utest::Constant<u32>) -> Outcome {
    let program = built(t)?;
    let info = Info::Program(program.handle());
    match name.0 {
        CL_PROGRAM_CONTEXT => t.expect_info_address(info, name, t.context()),
        CL_PROGRAM_NUM_DEVICES => t.expect_info(info, name, 1_u32),
        CL_PROGRAM_DEVICES => t.expect_info_address(info, name, t.device()),
        CL_PROGRAM_NUM_KERNELS => t.expect_info(info, name, 2_usize),
        CL_PROGRAM_KERNEL_NAMES => {
            let text = info.get::<u8>(name)?.text();
            let mut names: Vec<&str> = text.split(';').collect();
            names.sort_unstable();
            t.expect_eq(name.1, &names[..], &["answer", "other_answer"])
        }
        _ => expect_build_state(t, program.handle(), CL_BUILD_SUCCESS, CL_PROGRAM_BINARY_TYPE_EXECUTABLE),
    }
}
make_utest!(
    program_query,
    requires = [Need::OpenCl(1, 2)],
    harm = Query,
    params = constant!(
        CL_PROGRAM_CONTEXT,
        CL_PROGRAM_NUM_DEVICES,
        CL_PROGRAM_DEVICES,
        CL_PROGRAM_NUM_KERNELS,
        CL_PROGRAM_KERNEL_NAMES,
        CL_PROGRAM_BUILD_STATUS,
    )
);

/// A program made of the binary of another.
pub fn reloaded(t: &Test, program: &Handle) -> Result<Handle> {
    let binary = api::program_binary(program)?;
    let mut status = Data::<i32>::poisoned(1);
    let loaded = program_with_binary(t.context(), t.device(), &binary, Some(&mut status))?;
    t.premise(|| t.check(&status).title("binary_status").each(|_| CL_SUCCESS))?;
    Ok(loaded)
}

/// An executable's binary makes a program with the same kernels, and so does that program's binary.
///
/// Kernel: runtime/programs.cl answer other_answer
/// Spec: OpenCL API, Creating Program Objects
/// Spec: OpenCL API, Program Object Queries
fn program_binary(t: &Test) -> Outcome {
    let mut program = unbuilt(t, "programs")?;
    build(t, &program, "-DFACTOR=7")?;
    for _ in 0..2 {
        program = reloaded(t, &program)?;
        build(t, &program, "")?;
        expect_answer(t, &program, "answer", 78)?;
        expect_answer(t, &program, "other_answer", 15)?;
    }
    Ok(())
}
make_utest!(program_binary);

/// A kernel keeps its program alive, and the compiler comes back after it was unloaded.
///
/// Spec: OpenCL API, Retaining and Releasing Program Objects
/// Spec: OpenCL API, Unloading the OpenCL Compiler
fn program_released_early(t: &Test) -> Outcome {
    unload_compiler(&t.device().platform)?;
    let program = unbuilt(t, "programs")?;
    build(t, &program, "-DFACTOR=10")?;
    let (kernel, dst) = (create_kernel(&program, "answer")?, t.output::<i32>(1)?);
    program.release()?;
    answer_with(t, &kernel, &dst, Some(11))?;
    t.expect_each(&dst.read()?, |_| 111)
}
make_utest!(program_released_early, requires = [Need::OpenCl(1, 2)]);
