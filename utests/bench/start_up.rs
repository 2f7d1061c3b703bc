//! What a program waits for before its first result.

use super::compile::{SMALL, build_and_run};
use cl_utest::api::{buffer_holding, on};
use cl_utest::{Outcome, Test, make_benchmark};

/// The time to load the driver, describe its devices, and create a context and a queue.
///
/// Kernel: none
/// Spec: OpenCL API, Contexts
fn context(t: &Test) -> Outcome {
    t.time_start_up()?;
    let bytes = t.random::<u8>(64);
    let buffer = buffer_holding(t.context(), 0, &bytes)?;
    t.expect_bytes("a buffer of the context", &on(t.queue()).read(&buffer, 0, bytes.len())?, &bytes)
}
make_benchmark!(context);

/// The CPU time from source to result for the first kernel of a process, which has to load the compiler.
///
/// Kernel: bench/compile.cl compiled
/// Spec: OpenCL API, Building Program Executables
fn first_build(t: &Test) -> Outcome {
    t.time_cpu_once(|| build_and_run(t, SMALL, 0))?.expect(t)
}
make_benchmark!(first_build, fresh_process = true);
