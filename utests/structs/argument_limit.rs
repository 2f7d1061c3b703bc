//! Struct arguments as large as a kernel may have.
//!
//! Kernel: structs/access.cl large_argument
//! Spec: OpenCL API, Querying Devices
//! Spec: OpenCL API, Setting Kernel Arguments

use super::layout::Shape;
use super::records::array;
use cl_utest::sys::CL_DEVICE_MAX_PARAMETER_SIZE;
use cl_utest::{NdRange, Outcome, Source, Test, Type, make_utest};

/// A kernel's arguments may fill `CL_DEVICE_MAX_PARAMETER_SIZE`, which is at least 1024 in the full profile, and
/// every byte arrives.
fn argument_limit(t: &Test, total: &str) -> Outcome {
    let limit = t.device().info::<usize>(CL_DEVICE_MAX_PARAMETER_SIZE)?;
    let total = match total {
        "odd_size" => 301,
        "1024_bytes" => 1024,
        // Some devices claim megabytes, which would take long to compile for.
        _ => 1 << 16,
    };
    let length = total.min(limit).saturating_sub(size_of::<u64>()).max(1);
    let shape = Shape::Struct(vec![array(Type::Uchar, length)]);
    let kernel =
        t.kernel(Source::template("structs/access", "large_argument").define("RECORD", shape.declaration("")))?;
    let (bytes, out) = (t.random::<u8>(shape.size()), t.output::<u8>(length)?);
    kernel.launch(NdRange::new([length], [1]), (&out, &bytes[..]))?;
    t.expect_each(&out.read()?, |at| bytes[at])
}
make_utest!(argument_limit, params = ["odd_size", "1024_bytes", "device_limit"]);
