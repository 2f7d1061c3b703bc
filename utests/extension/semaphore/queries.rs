//! What devices and semaphores say about themselves.
//!
//! Kernel: none
//! Covers: cl_khr_semaphore
//! Spec: OpenCL API, Semaphore Queries

use super::{FAMILY, SEMAPHORES, answer, binary, properties, properties_with_device, semaphore_with};
use crate::extension::answers::{expect_number, platform_answer};
use crate::extension::device_queries::expect_among;
use cl_utest::sys::*;
use cl_utest::{Outcome, Test, Type, bytemuck, constant, make_utest};

/// The device has binary semaphores, and each type that its platform has.
///
/// Spec: OpenCL API, Semaphore Types
fn types(t: &Test) -> Outcome {
    let of_device = constant!(CL_DEVICE_SEMAPHORE_TYPES_KHR);
    expect_among(t, "the mandatory types", &[CL_SEMAPHORE_TYPE_BINARY_KHR], of_device)?;
    expect_among(t, "the platform's types", &platform_answer(t, constant!(CL_PLATFORM_SEMAPHORE_TYPES_KHR))?, of_device)
}
make_utest!(types, family = FAMILY, requires = [SEMAPHORES], harm = Query);

/// A semaphore reports its context, its type, and its properties as they were given.
fn info(t: &Test, devices: &str) -> Outcome {
    let list = if devices == "with_device_list" { properties_with_device(t, 1)? } else { properties(&[]) };
    let semaphore = semaphore_with(t, &list)?;
    t.expect_address("CL_SEMAPHORE_CONTEXT_KHR", &answer(&semaphore, CL_SEMAPHORE_CONTEXT_KHR)?, t.context())?;
    let binary = u64::from(CL_SEMAPHORE_TYPE_BINARY_KHR);
    expect_number(t, "CL_SEMAPHORE_TYPE_KHR", &answer(&semaphore, CL_SEMAPHORE_TYPE_KHR)?, Type::Uint, binary)?;
    let is_same = *answer(&semaphore, CL_SEMAPHORE_PROPERTIES_KHR)? == *bytemuck::cast_slice::<u64, u8>(&list);
    t.expect_eq("whether CL_SEMAPHORE_PROPERTIES_KHR is the list that was given", is_same, true)
}
make_utest!(
    info,
    family = FAMILY,
    requires = [SEMAPHORES],
    harm = Query,
    params = ["without_device_list", "with_device_list"]
);

/// A semaphore reports the device that it was created for.
fn device_list(t: &Test) -> Outcome {
    let devices = answer(&semaphore_with(t, &properties_with_device(t, 1)?)?, CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR)?;
    t.expect_address("CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR", &devices, t.device())
}
make_utest!(device_list, family = FAMILY, requires = [SEMAPHORES], harm = Query);

/// A semaphore starts with one reference, and a retain and a release each change the count by one.
///
/// Spec: OpenCL API, Retaining and Releasing Semaphores
fn reference_count(t: &Test) -> Outcome {
    let semaphore = binary(t)?;
    let expect = |title, count: u64| {
        expect_number(t, title, &answer(&semaphore, CL_SEMAPHORE_REFERENCE_COUNT_KHR)?, Type::Uint, count)
    };
    expect("the count at first", 1)?;
    let retained = semaphore.retain()?;
    expect("the count after a retain", 2)?;
    retained.release()?;
    expect("the count after a release", 1)
}
make_utest!(reference_count, family = FAMILY, requires = [SEMAPHORES], harm = Query);
