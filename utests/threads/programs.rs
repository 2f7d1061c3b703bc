//! Programs and kernels that several threads build, create and launch at once.
//!
//! Kernel: threads/builds.cl mix_in_extra
//! Spec: OpenCL API, Multiple Host Threads

use super::mixing::{Values, set_args, shared_kernel, shared_program, source_program};
use super::race::{self, THREAD_SAFETY, THREADS};
use crate::support::tables::Row;
use cl_utest::api::{
    Info, build_program, clone_kernel, compile_program, create_kernel, create_only_kernel, link_program, on,
    program_binary, program_with_binary,
};
use cl_utest::sys::*;
use cl_utest::{Handle, Local, NdRange, Need, Outcome, Result, Stop, Test, constant, make_utest};

fn sources(t: &Test, count: usize) -> Result<Vec<(Handle, Values)>> {
    (0..count).map(|_| Ok((source_program(t, t.context(), "threads/builds")?, Values::new(t, t.context())?))).collect()
}

fn expect_extra(t: &Test, thread: usize, program: &Handle, mut values: Values, extra: u32) -> Outcome {
    let (kernel, queue) = (create_kernel(program, "mix_in_extra")?, t.new_queue(0)?);
    values.mix(on(&queue), &kernel, 5)?;
    values.expected.iter_mut().for_each(|value| *value = value.wrapping_add(extra));
    values.expect(t, &race::title(thread), on(&queue))
}

/// Programs that are built at once each get their own options, status and code. `None` is a build that fails.
fn builds(t: &Test, Row(_, extras): Row<&[Option<u32>]>) -> Outcome {
    race::each(sources(t, extras.len())?, |thread, (program, values)| {
        let options = extras[thread].map_or("-DEXTRA=undeclared".into(), |extra| format!("-DEXTRA={extra}"));
        let built = build_program(&program, &[], Some(&options), None);
        match extras[thread] {
            Some(extra) => built.and_then(|()| expect_extra(t, thread, &program, values, extra)),
            None => {
                t.expect_error(built, &[CL_BUILD_PROGRAM_FAILURE])?;
                t.expect_info(Info::Build(&program, t.device()), constant!(CL_PROGRAM_BUILD_STATUS), CL_BUILD_ERROR)
            }
        }
    })
}
make_utest!(
    builds,
    requires = [THREAD_SAFETY],
    params = [Row("different", &[Some(100), None, Some(300)][..]), Row("identical", &[Some(700); 2][..])]
);

/// Threads compile programs at once, and link each with one compiled object that they share.
fn compiles_and_links(t: &Test) -> Outcome {
    let caller = source_program(t, t.context(), "threads/builds")?;
    compile_program(&caller, t.device(), "-DCALLER", &[])?;
    race::each(sources(t, 2)?, |thread, (callee, values)| {
        let extra = 1000 + thread as u32;
        compile_program(&callee, t.device(), &format!("-DCALLEE -DEXTRA={extra}"), &[])?;
        expect_extra(t, thread, &link_program(t.context(), t.device(), "", &[&caller, &callee])?, values, extra)
    })
}
make_utest!(compiles_and_links, requires = [Need::OpenCl(1, 2)]);

/// Threads ask one program for its binary at once, and each builds, runs and releases a program from it.
///
/// Kernel: threads.cl mix_in
fn binaries(t: &Test) -> Outcome {
    let original = shared_program(t, "threads")?;
    race::each(Values::several(t, 3)?, |thread, mut values| {
        let binary = program_binary(&original)?;
        let program = program_with_binary(t.context(), t.device(), &binary, None)?;
        build_program(&program, &[], None, None)?;
        values.mix(on(t.queue()), &create_kernel(&program, "mix_in")?, thread as u32)?;
        values.expect(t, &race::title(thread), on(t.queue()))
    })
}
make_utest!(binaries, requires = [THREAD_SAFETY]);

/// From the program, and a kernel that only the calling thread uses.
type MakeKernel = fn(&Handle, &Handle) -> Result<Handle>;

const KERNEL_MAKERS: [Row<(Need, MakeKernel)>; 3] = [
    Row("clCreateKernel", (THREAD_SAFETY, |program, _| create_kernel(program, "mix_in"))),
    Row("clCreateKernelsInProgram", (THREAD_SAFETY, |program, _| create_only_kernel(program))),
    Row("clCloneKernel", (Need::OpenCl(2, 1), |_, kernel| clone_kernel(kernel))),
];

/// Threads create, launch and release kernels of one program, and each kernel keeps its own arguments.
///
/// Kernel: threads.cl mix_in
/// Table: KERNEL_MAKERS
fn kernels(t: &Test, Row(_, (need, make)): Row<(Need, MakeKernel)>) -> Outcome {
    t.require(need)?;
    let program = shared_program(t, "threads")?;
    let originals = (0..THREADS).map(|_| shared_kernel(t)).collect::<Result<Vec<_>>>()?;
    race::each(Values::several(t, THREADS)?, |thread, mut values| {
        for amount in 0..20 {
            (0..10).try_for_each(|_| make(&program, &originals[thread])?.release())?;
            values.mix(on(t.queue()), &make(&program, &originals[thread])?, amount)?;
        }
        values.expect(t, &race::title(thread), on(t.queue()))
    })
}
make_utest!(kernels, params = KERNEL_MAKERS);

/// The first launches of a program, for which a driver may still have to make code, can come at once: two at each of
/// two local sizes.
///
/// Kernel: threads/groups.cl reverse_groups
fn first_launches(t: &Test) -> Outcome {
    let program = shared_program(t, "threads/groups")?;
    race::each(Values::several(t, THREADS)?, |thread, mut values| {
        let (kernel, queue) = (create_kernel(&program, "reverse_groups")?, t.new_queue(0)?);
        let limit = Info::WorkGroup(&kernel, t.device()).value::<usize>(constant!(CL_KERNEL_WORK_GROUP_SIZE))?;
        if limit.min(t.device().max_work_item_sizes[0]) < 8 {
            return Err(Stop::skip("needs work-groups of 8"));
        }
        // Each thread then takes the size that the others began with.
        for local in [[2, 8], [8, 2]][thread % 2] {
            set_args(&kernel, (&values.buffer, Local::of::<u32>(local)))?;
            on(&queue).launch_range(&kernel, NdRange::new([values.expected.len()], [local]))?;
            values.expected.chunks_mut(local).for_each(<[u32]>::reverse);
            values.expect(t, &race::title(thread), on(&queue))?;
        }
        Ok(())
    })
}
make_utest!(first_launches, requires = [THREAD_SAFETY]);
