//! A buffer argument that is replaced with NULL.
//!
//! Kernel: runtime/optional_input.cl copy_or_mark
//! Spec: OpenCL API, Copying Kernel Objects

use cl_utest::api::{clone_kernel, on};
use cl_utest::{NULL, Need, Object, Outcome, Source, Test, make_utest};

/// What the kernel stores if its input is NULL.
const MARK: u32 = 0xABC;

/// A clone has the NULL that its original's argument was last set to, and not the buffer that it had before.
fn clone_keeps_null_argument(t: &Test) -> Outcome {
    let kernel = t.kernel(Source::file("runtime/optional_input", "copy_or_mark"))?;
    let (input, output) = (t.input(&[7_u32])?, t.output::<u32>(1)?);
    kernel.set_args((&output, &input))?;
    kernel.set_args((&output, NULL))?;
    let clone = clone_kernel(kernel.handle())?;
    on(t.queue()).launch(&clone, 1)?;
    t.expect_each(&output.read()?, |_| MARK)
}
make_utest!(clone_keeps_null_argument, requires = [Need::OpenCl(2, 1)]);
