//! What the device says about its atomics.
//!
//! Kernel: none
//! Spec: OpenCL API, Querying Devices

use cl_utest::api::Info;
use cl_utest::sys::*;
use cl_utest::{Constant, Need, Outcome, Result, Test, constant, make_utest};

fn reported(t: &Test, name: Constant<u32>) -> Result<u64> {
    let answer = Info::Device(t.device()).get::<u64>(name)?;
    t.premise(|| t.expect_eq("bit-fields in the answer", answer.len(), 1))?;
    Ok(answer[0])
}

/// Every device has relaxed atomics, and relaxed, acquire and release fences, at work-group scope.
fn minimum_capabilities(t: &Test) -> Outcome {
    let relaxed = CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP;
    let fences = relaxed | CL_DEVICE_ATOMIC_ORDER_ACQ_REL;
    t.expect_eq(
        "required atomic bits",
        reported(t, constant!(CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES))? & relaxed,
        relaxed,
    )?;
    t.expect_eq("required fence bits", reported(t, constant!(CL_DEVICE_ATOMIC_FENCE_CAPABILITIES))? & fences, fences)
}
make_utest!(minimum_capabilities, requires = [Need::OpenCl(3, 0)], harm = Query);

/// The compiler lists an order or scope as a feature if and only if the device reports it as a capability.
///
/// Spec: OpenCL API, Querying Devices
/// Spec: OpenCL C, Features
fn capabilities_match_features(t: &Test) -> Outcome {
    let capabilities = reported(t, constant!(CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES))?;
    let features = [
        ("__opencl_c_atomic_order_acq_rel", CL_DEVICE_ATOMIC_ORDER_ACQ_REL),
        ("__opencl_c_atomic_order_seq_cst", CL_DEVICE_ATOMIC_ORDER_SEQ_CST),
        ("__opencl_c_atomic_scope_device", CL_DEVICE_ATOMIC_SCOPE_DEVICE),
        ("__opencl_c_atomic_scope_all_devices", CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES),
    ];
    features.into_iter().try_for_each(|(feature, bit)| {
        t.expect_eq(&format!("whether {feature} is listed"), t.device().has(feature), capabilities & bit != 0)
    })
}
make_utest!(capabilities_match_features, requires = [Need::Language(3, 0)], harm = Query);
