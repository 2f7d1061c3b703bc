//! A suite of one test and one benchmark, with the whole command line of `run_utests`.

use cl_utest::{NdRange, Outcome, Test, Work, make_benchmark, make_utest, suite};

/// `rotate` brings the bits that leave on the left back in on the right.
///
/// Kernel: rotate_left.cl rotate_left
/// Spec: OpenCL C, Integer Functions
fn rotate_left(t: &Test, by: u32) -> Outcome {
    let kernel = t.kernel("rotate_left")?;
    let values = t.random::<u32>(256);
    let (input, output) = (t.input(&values)?, t.output::<u32>(values.len())?);
    kernel.launch(NdRange::any_local([values.len()]), (&input, &output, by))?;
    t.expect_each(&output.map()?, |i| values[i].rotate_left(by))
}
make_utest!(rotate_left, family = "ours", params = [1_u32, 31, 33]);

/// The bandwidth of the same kernel. `--bench` runs it, as `bench::rotate_many`.
///
/// Kernel: rotate_left.cl rotate_left
fn rotate_many(t: &Test) -> Outcome {
    let kernel = t.kernel("rotate_left")?;
    let values = t.random::<u32>(1 << 20);
    let (input, output) = (t.input(&values)?, t.output::<u32>(values.len())?);
    let read_and_written = Work::Bytes(2 * size_of_val(&values[..]));
    t.time_kernel(read_and_written, &kernel, NdRange::any_local([values.len()]), (&input, &output, 7_u32))?;
    t.expect_each(&output.map()?, |i| values[i].rotate_left(7))
}
make_benchmark!(rotate_many);

fn main() -> std::process::ExitCode {
    cl_utest::main(suite!(kernels = "$CARGO_MANIFEST_DIR/kernels", tests = "$CARGO_MANIFEST_DIR/src"))
}
