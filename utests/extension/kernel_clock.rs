//! `cl_khr_kernel_clock`: clocks that a kernel can read.
//!
//! Spec: OpenCL C, Kernel Clock Functions

use crate::support::tables::Row;
use cl_utest::sys::*;
use cl_utest::{NdRange, Need, Outcome, Result, Source, Stop, Test, Type, Want, make_utest};

const FAMILY: &str = "extension::cl_khr_kernel_clock";
const CLOCK: Need = Need::Extension("cl_khr_kernel_clock");

const SCOPES: [Row<u64>; 3] = [
    Row("device", CL_DEVICE_KERNEL_CLOCK_SCOPE_DEVICE_KHR),
    Row("work_group", CL_DEVICE_KERNEL_CLOCK_SCOPE_WORK_GROUP_KHR),
    Row("sub_group", CL_DEVICE_KERNEL_CLOCK_SCOPE_SUB_GROUP_KHR),
];

fn has_scope(t: &Test, capability: u64) -> Result<bool> {
    Ok(t.device().info::<u64>(CL_DEVICE_KERNEL_CLOCK_CAPABILITIES_KHR)? & capability != 0)
}

/// A scope's OpenCL C feature is listed exactly if the device has that capability.
///
/// Kernel: none
/// Spec: OpenCL API, Querying Devices
/// Table: SCOPES
fn feature(t: &Test, Row(scope, capability): Row<u64>) -> Outcome {
    let feature = format!("__opencl_c_kernel_clock_scope_{scope}");
    t.expect_eq(&format!("whether {feature} is listed"), t.device().has(&feature), has_scope(t, capability)?)
}
make_utest!(feature, family = FAMILY, requires = [CLOCK, Need::Language(3, 0)], params = SCOPES);

/// A clock advances, and goes back only by wrapping around. Both functions of a scope read the same clock.
///
/// Kernel: extension/kernel_clock.cl sample_clock
/// Table: SCOPES
/// Covers: clock_read_device clock_read_work_group clock_read_sub_group
/// Covers: clock_read_hilo_device clock_read_hilo_work_group clock_read_hilo_sub_group
fn advances(t: &Test, Row(scope, capability): Row<u64>) -> Outcome {
    if !has_scope(t, capability)? {
        return Err(Stop::skip(format!("needs a kernel clock of the scope {scope}")));
    }
    let source = Source::template("extension/kernel_clock", "sample_clock")
        .define("READ", format!("clock_read_{scope}"))
        .define("READ_HILO", format!("clock_read_hilo_{scope}"));
    let (kernel, out) = (t.kernel(source.newest_language())?, t.output::<u32>(2)?);
    kernel.launch(NdRange::new([1], [1]), (&out,))?;
    let out = out.read()?;
    t.check(&out).title("whether the clock ticks").each(|index| (index == 0).then_some(1))?;
    t.check(&out).title("the steps back").each(|index| if index == 1 { Want::Between(0, 1) } else { Want::Undefined })
}
make_utest!(advances, family = FAMILY, requires = [CLOCK, Need::Type(Type::Ulong)], params = SCOPES);
