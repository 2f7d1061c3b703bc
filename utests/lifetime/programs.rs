//! Uses of programs, and the callback of a program's release.

use super::scene::Scene;
use super::uses::Use;
use super::{expect_alive, expect_destroyed};
use crate::support::events::unless_refused;
use crate::support::tables::Row;
use crate::threads::mixing::{set_args, source_program};
use cl_utest::api::{Info, build_program, compile_program, count_kernels, create_kernel, link_program, program_binary};
use cl_utest::sys::*;
use cl_utest::{Callback, Handle, NULL, Need, Outcome, Result, Stop, Test, Version, call, constant, link, make_utest};
use std::rc::Rc;

/// Those that need no compiler run.
pub const PROGRAMS: &[Use] = &[
    Row("unbuilt_program", |s| source(s).map(drop)),
    Row("refused_options", |s| unless_refused(build_program(&*source(s)?, &[], Some("-cl-no-such-option"), None))),
    Row("refused_kernel", |s| unless_refused(s.kernel("absent").map(drop))),
    Row("binary_query", |s| program_binary(s.program()?).map(drop)),
    Row("kernel_queries", |s| {
        count_kernels(s.program()?)?;
        Info::Program(s.program()?).size(constant!(CL_PROGRAM_KERNEL_NAMES))?;
        Info::Kernel(&*s.kernel("stage")?).size(constant!(CL_KERNEL_ATTRIBUTES)).map(drop)
    }),
];

pub const BUILDS: &[Use] = &[
    Row("rebuild", |s| {
        let program = source(s)?;
        build_program(&program, &[], Some("-DEXTRA=3"), None)?;
        build_program(&program, &[], Some("-DEXTRA=1 -cl-kernel-arg-info"), None)?;
        launch(s, &program)
    }),
    Row("link", |s| {
        let (caller, callee) = (compiled(s, "-DCALLER")?, compiled(s, "-DCALLEE -DEXTRA=2")?);
        let library = s.keep(link_program(&s.context, s.t.device(), "-create-library", &[&callee])?);
        launch(s, &s.keep(link_program(&s.context, s.t.device(), "", &[&caller, &library])?))?;
        // SAFETY: the counts are those of the lists.
        let (failed, program) = unsafe { link!(&s.context, 0, NULL, "", 1, &[&*caller], NULL, NULL) };
        program.filter(|program| !program.raw().is_null()).map(|program| s.keep(program));
        unless_refused(failed)
    }),
];

pub const FAILED_BUILDS: &[Use] = &[
    Row("failed_build", |s| unless_refused(build_program(&*source(s)?, &[], Some("-DEXTRA=undeclared"), None))),
    Row("failed_compile", |s| unless_refused(compiled(s, "-DEXTRA=undeclared").map(drop))),
];

fn source(s: &Scene) -> Result<Rc<Handle>> {
    Ok(s.keep(source_program(s.t, &s.context, "threads/builds")?))
}

fn compiled(s: &Scene, options: &str) -> Result<Rc<Handle>> {
    let program = source(s)?;
    compile_program(&program, s.t.device(), options, &[(&*source(s)?, "unused.h")]).map(|()| program)
}

fn launch(s: &Scene, program: &Handle) -> Outcome {
    let kernel = s.keep(create_kernel(program, "mix_in_extra")?);
    set_args(&kernel, (&*s.source()?, 1_u32))?;
    s.launch(&kernel)
}

/// A program's release callbacks run once, the last one first, when it and its kernels have been released. Only OpenCL
/// 2.2 has to have them, and a later device without them gives `CL_INVALID_OPERATION`.
///
/// Kernel: lifetime.cl stage
/// Spec: OpenCL API, Retaining and Releasing Program Objects
fn program_release_callbacks(t: &Test) -> Outcome {
    let program = Scene::shared(t)?.program_from_binary()?;
    let [first, second] = [Callback::default(), Callback::default()];
    // SAFETY: each callback gets its own record.
    let register = |callback: &Callback| unsafe { call!(clSetProgramReleaseCallback(&program, callback, callback)) };
    match register(&first) {
        refusal @ Err(Stop::Refused { .. }) if t.device().version > Version(2, 2) => {
            return t.expect_error(refusal, &[CL_INVALID_OPERATION]);
        }
        outcome => outcome.and_then(|()| register(&second))?,
    }
    let kernel = create_kernel(&program, "stage")?;
    program.release()?;
    cl_utest::let_the_driver_run();
    expect_alive(t, "the program", &second)?;
    kernel.release()?;
    [&first, &second].into_iter().try_for_each(|callback| expect_destroyed(t, "the program", callback))?;
    t.expect_eq("whether the later callback ran first", second.record()[2] < first.record()[2], true)
}
make_utest!(program_release_callbacks, requires = [Need::OpenCl(2, 2)]);
