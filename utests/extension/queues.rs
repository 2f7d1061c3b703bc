//! Extensions that create queues, or add to their properties.
//!
//! Kernel: none

use crate::support::tables::{Misuse, Row, pairs};
use cl_utest::api::{Info, buffer_holding, on};
use cl_utest::sys::*;
use cl_utest::{Handle, NULL, Need, Outcome, Result, Stop, Test, Version, constant, create, make_utest};

const FAMILY: &str = "extension::cl_khr_create_command_queue";
const CREATE: Need = Need::Extension("cl_khr_create_command_queue");
const PROPERTIES: u64 = CL_QUEUE_PROPERTIES as u64;

/// The list is empty for NULL, or ends in 0.
fn create_by_extension(t: &Test, list: &[u64]) -> Result<Handle> {
    // SAFETY: the list is NULL or ends in 0, and its values are numbers.
    unsafe { create!(clCreateCommandQueueWithPropertiesKHR(t.context(), t.device(), list)) }
}

fn create_with_hint(t: &Test, list: &[u64]) -> Result<Handle> {
    if t.device().version < Version(2, 0) {
        return create_by_extension(t, list);
    }
    // SAFETY: the list ends in 0, and its values are numbers.
    unsafe { create!(clCreateCommandQueueWithProperties(t.context(), t.device(), list)) }
}

/// Checks that a queue runs a command, and reports what it was created with.
fn expect_queue(t: &Test, queue: &Handle, list: &[u64], properties: u64) -> Outcome {
    let (info, bytes) = (Info::Queue(queue), t.random::<u8>(64));
    let buffer = buffer_holding(t.context(), CL_MEM_READ_WRITE, &bytes)?;
    t.expect_bytes("a read in the queue", &on(queue).read(&buffer, 0, bytes.len())?, &bytes)?;
    t.expect_info_address(info, constant!(CL_QUEUE_CONTEXT), t.context())?;
    t.expect_info_address(info, constant!(CL_QUEUE_DEVICE), t.device())?;
    t.expect_info(info, constant!(CL_QUEUE_PROPERTIES), properties)?;
    if t.device().version < Version(3, 0) {
        return Ok(());
    }
    t.expect_eq("CL_QUEUE_PROPERTIES_ARRAY", &*info.get::<u64>(constant!(CL_QUEUE_PROPERTIES_ARRAY))?, list)
}

/// `clCreateCommandQueueWithPropertiesKHR` gives a queue that works and has the properties that were asked for.
///
/// Spec: cl_khr_create_command_queue
fn create(t: &Test, Row(_, list): Row<&[u64]>) -> Outcome {
    let properties = list.get(1).copied().unwrap_or(0);
    if properties & !t.device().info::<u64>(CL_DEVICE_QUEUE_PROPERTIES)? & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE != 0 {
        return Err(Stop::skip("needs out-of-order queues"));
    }
    expect_queue(t, &create_by_extension(t, list)?, list, properties)
}
make_utest!(create, family = FAMILY, requires = [CREATE], params = LISTS);

const LISTS: [Row<&[u64]>; 4] = [
    Row("null", &[]),
    Row("empty", &[0]),
    Row("profiling", &[PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0]),
    Row("out_of_order", &[PROPERTIES, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0]),
];

const NOT_VALID: &[i32] = &[CL_INVALID_VALUE, CL_INVALID_QUEUE_PROPERTIES, CL_INVALID_PROPERTY];

const MISUSES: &[Misuse<()>] = &[
    Misuse("clCreateCommandQueueWithPropertiesKHR::null_context", &[CL_INVALID_CONTEXT, CL_INVALID_DEVICE], |t, ()| {
        // SAFETY: no host memory is passed.
        unsafe { create!(clCreateCommandQueueWithPropertiesKHR(NULL, t.device(), NULL)) }.map(drop)
    }),
    Misuse("clCreateCommandQueueWithPropertiesKHR::null_device", &[CL_INVALID_DEVICE], |t, ()| {
        // SAFETY: no host memory is passed.
        unsafe { create!(clCreateCommandQueueWithPropertiesKHR(t.context(), NULL, NULL)) }.map(drop)
    }),
    Misuse("clCreateCommandQueueWithPropertiesKHR::unknown_property", NOT_VALID, |t, ()| {
        create_by_extension(t, &[0x7777, 1, 0]).map(drop)
    }),
];

/// A wrong creation gives the error of the core function.
///
/// Spec: OpenCL API, Command-Queues
/// Table: MISUSES
fn creation_error(t: &Test, misuse: &Misuse<()>) -> Outcome {
    misuse.check(t, &())
}
make_utest!(creation_error, family = FAMILY, requires = [CREATE], harm = ErrorCode, unnamed_params = MISUSES);

const HINTS: [Row<u64>; 2] =
    [Row("cl_khr_priority_hints", CL_QUEUE_PRIORITY_KHR), Row("cl_khr_throttle_hints", CL_QUEUE_THROTTLE_KHR)];

/// Both extensions give their levels these values.
const LEVELS: [Row<u32>; 3] = [
    Row("high", CL_QUEUE_PRIORITY_HIGH_KHR),
    Row("medium", CL_QUEUE_PRIORITY_MED_KHR),
    Row("low", CL_QUEUE_PRIORITY_LOW_KHR),
];

/// A queue takes each level of a hint, before or after its other properties, and keeps those.
///
/// Spec: cl_khr_priority_hints
/// Spec: cl_khr_throttle_hints
/// Table: HINTS
fn hint(t: &Test, (Row(extension, name), Row(_, level)): (Row<u64>, Row<u32>)) -> Outcome {
    t.require(Need::Extension(extension))?;
    let (hint, profiling) = ([name, level.into()], [PROPERTIES, CL_QUEUE_PROFILING_ENABLE]);
    for (first, second) in [(hint, profiling), (profiling, hint)] {
        let list = [&first[..], &second, &[0]].concat();
        expect_queue(t, &create_with_hint(t, &list)?, &list, CL_QUEUE_PROFILING_ENABLE)?;
    }
    Ok(())
}
make_utest!(hint, unnamed_params = pairs(HINTS, LEVELS));

/// A hint whose value is none of the levels is refused.
///
/// Spec: OpenCL API, Command-Queues
/// Table: HINTS
fn hint_error(t: &Test, (Row(extension, name), _): (Row<u64>, &str)) -> Outcome {
    t.require(Need::Extension(extension))?;
    t.expect_error(create_with_hint(t, &[name, 1 << 9, 0]), NOT_VALID)
}
make_utest!(hint_error, harm = ErrorCode, unnamed_params = pairs(HINTS, ["error::unknown_level"]));
