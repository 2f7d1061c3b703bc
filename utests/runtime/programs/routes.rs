//! The ways from source to a running kernel: builds, compiles, links and binaries in each order.
//!
//! Kernel: runtime/programs/constants.cl outer inner
//! Kernel: runtime/programs/variables.cl advance read_total
//! Kernel: runtime/programs/printing.cl print_twice
//! Spec: OpenCL API, Building Program Executables
//! Spec: OpenCL API, Separate Compilation and Linking of Programs
//! Spec: OpenCL API, Program Object Queries

use super::sample::{History, Sample};
use super::{build, reloaded};
use crate::runtime::link::{compile_with, link};
use Sample::*;
use Step::*;
use cl_utest::api::{Info, build_program, finish, unload_compiler};
use cl_utest::sys::*;
use cl_utest::{Handle, Named, Need, Outcome, Result, Stop, Test, constant, let_the_driver_run, make_utest};

#[derive(Clone, Copy)]
enum Step {
    /// Later builds and compiles get options that change the results.
    ChangeSeed,
    /// Later builds and compiles get this option too.
    AddOption(&'static str),
    Build,
    /// Builds a program from a binary with NULL options, which stand for the original ones.
    BuildAsBefore,
    Compile,
    /// This and the next two replace the program with a new one, and release it.
    Link,
    Library,
    Reload,
    AskBinarySize,
    UnloadCompiler,
    Run,
}

/// A name, the steps, and the samples that take them.
struct Route(&'static str, &'static [Step], &'static [Sample]);

impl Named for Route {
    fn name(&self) -> String {
        self.0.into()
    }
}

#[rustfmt::skip]
const ROUTES: &[Route] = &[
    Route("size_before_launch", &[Build, AskBinarySize, Run], &[Variables]),
    Route("binary_before_launch", &[Build, Reload, Build, Run], &[Printing]),
    Route("binary_after_launch", &[Build, Run, AskBinarySize, Run, Reload, BuildAsBefore, Run, Run], &[Variables]),
    Route("binary_of_binary", &[Build, Run, Reload, Build, Run, Reload, BuildAsBefore, Run], &[Constants]),
    Route("binary_after_rebuild", &[Build, AskBinarySize, ChangeSeed, Build, Reload, Build, Run], &[Constants]),
    Route("rebuilt_after_launch", &[Build, Run, ChangeSeed, Build, Run], &[Constants, Variables]),
    Route("compiled_then_built", &[Compile, ChangeSeed, Build, Run], &[Constants]),
    Route("built_then_compiled", &[Build, ChangeSeed, Compile, UnloadCompiler, Link, UnloadCompiler, Run], &[Constants]),
    Route("binary_of_link", &[AddOption("-cl-opt-disable"), Compile, Link, Reload, BuildAsBefore, Run], &[Constants]),
    Route("library_of_library", &[Compile, Reload, Library, Reload, Library, Link, Run], &[Variables]),
];

/// A launch that has finished may hold its kernel for a while, and a program with a kernel cannot be built.
fn build_when_idle(t: &Test, program: &Handle, options: &str) -> Outcome {
    finish(t.queue())?;
    for _ in 0..300 {
        let_the_driver_run();
        match build(t, program, options) {
            Err(Stop::Refused { code: CL_INVALID_OPERATION, .. }) => {}
            outcome => return outcome,
        }
    }
    build(t, program, options)
}

/// The binary of an object or a library makes one again. An executable's has no type until it is built.
fn reloaded_as_same_type(t: &Test, program: &Handle) -> Result<Handle> {
    let (loaded, name) = (reloaded(t, program)?, constant!(CL_PROGRAM_BINARY_TYPE));
    let binary_type: u32 = Info::Build(program, t.device()).value(name)?;
    if binary_type != CL_PROGRAM_BINARY_TYPE_EXECUTABLE {
        t.expect_info(Info::Build(&loaded, t.device()), name, binary_type)?;
    }
    Ok(loaded)
}

/// By whatever route a program becomes an executable, it computes the same and its kernels have the same description.
/// Each executable has variables of its own, which start as their initialisers and which only its kernels change.
///
/// Table: ROUTES
fn program_route(t: &Test, (&Route(_, steps, _), sample): (&Route, Sample)) -> Outcome {
    let mut program = sample.unbuilt(t)?;
    // The kernels of all routes have the same names, so no two may compute the same.
    let new_seed = || i32::from(t.random::<u16>(1)[0]);
    let (mut history, mut added) = (History { seed: new_seed(), runs: 0, is_derived: false }, "");
    for &step in steps {
        let options = format!("{} {added}", sample.options(t, history.seed));
        match step {
            ChangeSeed => history.seed += 1 + new_seed(),
            AddOption(option) => added = option,
            Build if history.runs > 0 => build_when_idle(t, &program, &options).map(|()| history.runs = 0)?,
            Build => build(t, &program, &options)?,
            BuildAsBefore => build_program(&program, &[], None, None)?,
            Compile => compile_with(t, &program, &options, &[])?,
            Link | Library | Reload => {
                let next = match step {
                    Link => link(t, &[&program], ""),
                    Library => link(t, &[&program], "-create-library"),
                    _ => reloaded_as_same_type(t, &program),
                }?;
                std::mem::replace(&mut program, next).release()?;
                history = History { runs: 0, is_derived: true, ..history };
            }
            AskBinarySize => drop(Info::Program(&program).get::<usize>(constant!(CL_PROGRAM_BINARY_SIZES))?),
            UnloadCompiler => unload_compiler(&t.device().platform)?,
            Run => sample.run(t, &program, history).map(|()| history.runs += 1)?,
        }
    }
    Ok(())
}
make_utest!(
    program_route,
    requires = [Need::OpenCl(1, 2)],
    params = ROUTES.iter().flat_map(|route| route.2.iter().map(move |&sample| (route, sample)))
);
