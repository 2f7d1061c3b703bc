//! The properties that a queue can and cannot have, on the host and on the device.
//!
//! Kernel: none
//! Spec: OpenCL API, Command-Queues

use super::enqueue::{DEVICE_ENQUEUE, default_queue};
use crate::support::tables::{Misuse, Row};
use cl_utest::api::{Info, create_context, create_queue, create_queue_with_properties};
use cl_utest::sys::*;
use cl_utest::{Data, Handle, NULL, Need, Outcome, Result, Stop, Test, call, constant, create, make_utest};

const VALUE: &[i32] = &[CL_INVALID_VALUE];
/// A device without queues of its own does not support these values either.
const INVALID_OR_UNSUPPORTED: &[i32] = &[CL_INVALID_VALUE, CL_INVALID_QUEUE_PROPERTIES];
const PROPERTIES: u64 = CL_QUEUE_PROPERTIES as u64;
const SIZE: u64 = CL_QUEUE_SIZE as u64;
const OUT_OF_ORDER: u64 = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
const ON_DEVICE: u64 = OUT_OF_ORDER | CL_QUEUE_ON_DEVICE;

fn from_list(t: &Test, list: &[u64]) -> Result<Handle> {
    t.require(Need::OpenCl(2, 0))?;
    create_queue_with_properties(t.context(), t.device(), list)
}

fn unsupported_out_of_order(t: &Test) -> Result<u64> {
    match t.device().info::<u64>(CL_DEVICE_QUEUE_PROPERTIES)? & OUT_OF_ORDER {
        0 => Ok(OUT_OF_ORDER),
        _ => Err(Stop::skip("needs a device without out-of-order queues")),
    }
}

/// Before OpenCL 3.0, every device with queues of its own has one.
fn has_replaceable_default(t: &Test) -> Result<bool> {
    Ok(!t.device().supports(Need::OpenCl(3, 0))
        || t.device().info::<u64>(CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES)? & CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT != 0)
}

fn has_device_queues(t: &Test) -> Result<bool> {
    t.require(Need::OpenCl(2, 0))?;
    Ok(t.device().info::<u32>(CL_DEVICE_MAX_ON_DEVICE_QUEUES)? > 0)
}

fn set_default(t: &Test, context: &Handle, queue: &Handle) -> Outcome {
    t.require(Need::OpenCl(2, 1))?;
    // SAFETY: no host memory is passed.
    unsafe { call!(clSetDefaultDeviceCommandQueue(context, t.device(), queue)) }
}

// SAFETY: each list ends in 0, and has no pointers.
#[rustfmt::skip]
static MISUSES: &[Misuse<()>] = unsafe { &[
    Misuse("clCreateCommandQueue::null_device", &[CL_INVALID_DEVICE], |t, ()| create!(clCreateCommandQueue(t.context(), NULL, 0)).map(drop)),
    Misuse("clCreateCommandQueue::unsupported_property", &[CL_INVALID_QUEUE_PROPERTIES], |t, ()| create_queue(t.context(), t.device(), unsupported_out_of_order(t)?).map(drop)),
    Misuse("clCreateCommandQueue::on_device", INVALID_OR_UNSUPPORTED, |t, ()| create_queue(t.context(), t.device(), ON_DEVICE).map(drop)),
    Misuse("clCreateCommandQueueWithProperties::null_device", &[CL_INVALID_DEVICE], |t, ()| {
        t.require(Need::OpenCl(2, 0))?;
        create!(clCreateCommandQueueWithProperties(t.context(), NULL, NULL)).map(drop)
    }),
    Misuse("clCreateCommandQueueWithProperties::unknown_name", VALUE, |t, ()| {
        t.require(Need::OpenCl(2, 0))?;
        create!(clCreateCommandQueueWithProperties(t.context(), t.device(), &[7_u64, 1, 0])).map(drop)
    }),
    Misuse("clCreateCommandQueueWithProperties::unknown_property", INVALID_OR_UNSUPPORTED, |t, ()| from_list(t, &[PROPERTIES, 1 << 20, 0]).map(drop)),
    Misuse("clCreateCommandQueueWithProperties::unsupported_property", &[CL_INVALID_QUEUE_PROPERTIES], |t, ()| from_list(t, &[PROPERTIES, unsupported_out_of_order(t)?, 0]).map(drop)),
    Misuse("clCreateCommandQueueWithProperties::in_order_on_device", INVALID_OR_UNSUPPORTED, |t, ()| from_list(t, &[PROPERTIES, CL_QUEUE_ON_DEVICE, 0]).map(drop)),
    Misuse("clCreateCommandQueueWithProperties::default_on_host", INVALID_OR_UNSUPPORTED, |t, ()| from_list(t, &[PROPERTIES, CL_QUEUE_ON_DEVICE_DEFAULT, 0]).map(drop)),
    Misuse("clCreateCommandQueueWithProperties::size_on_host", INVALID_OR_UNSUPPORTED, |t, ()| from_list(t, &[SIZE, 1 << 14, 0]).map(drop)),
    Misuse("clCreateCommandQueueWithProperties::too_large", INVALID_OR_UNSUPPORTED, |t, ()| {
        t.require(DEVICE_ENQUEUE)?;
        let most: u32 = t.device().info(CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE)?;
        let size = most.checked_add(1).ok_or(Stop::skip("the device allows queues of any size"))?;
        from_list(t, &[PROPERTIES, ON_DEVICE, SIZE, size.into(), 0]).map(drop)
    }),
    Misuse("clCreateCommandQueueWithProperties::no_device_queues", &[CL_INVALID_QUEUE_PROPERTIES], |t, ()| {
        match has_device_queues(t)? {
            true => Err(Stop::skip("needs a device without queues of its own")),
            false => from_list(t, &[PROPERTIES, ON_DEVICE, 0]).map(drop),
        }
    }),
    Misuse("clGetCommandQueueInfo::size_of_host_queue", &[CL_INVALID_COMMAND_QUEUE], |t, ()| {
        t.require(Need::OpenCl(3, 0))?;
        Info::Queue(t.queue()).get_into(constant!(CL_QUEUE_SIZE), 4).map(drop)
    }),
] };

/// Each call refuses the mistake that the case is named after, with the code that the specification lists.
fn misuse(t: &Test, misuse: &Misuse<()>) -> Outcome {
    misuse.check(t, &())
}
make_utest!(misuse, harm = ErrorCode, unnamed_params = MISUSES);

/// `CL_QUEUE_PROPERTIES_ARRAY` repeats the list of creation, even one that asks for nothing, and is empty without one.
fn queue_properties_array(t: &Test, Row(_, list): Row<Option<&[u64]>>) -> Outcome {
    let queue = list.map_or_else(|| t.new_queue(CL_QUEUE_PROFILING_ENABLE), |list| from_list(t, list))?;
    let answer = Info::Queue(&queue).get::<u64>(constant!(CL_QUEUE_PROPERTIES_ARRAY))?;
    t.expect_eq("CL_QUEUE_PROPERTIES_ARRAY", &*answer, list.unwrap_or_default())?;
    let properties = if list.is_some() { 0 } else { CL_QUEUE_PROFILING_ENABLE };
    t.expect_info(Info::Queue(&queue), constant!(CL_QUEUE_PROPERTIES), properties)
}
make_utest!(
    queue_properties_array,
    requires = [Need::OpenCl(3, 0)],
    harm = Query,
    params = [
        Row::<Option<&[u64]>>("clCreateCommandQueue", None),
        Row("null", Some(&[])),
        Row("empty", Some(&[0])),
        Row("no_bits", Some(&[PROPERTIES, 0, 0])),
    ]
);

/// `clSetCommandQueueProperty` either changes the property and gives the old ones, or gives an error and changes
/// nothing. Only OpenCL 1.0 has to support it.
fn set_queue_property(t: &Test, _: &str) -> Outcome {
    let (queue, mut before) = (t.new_queue(0)?, 0);
    for (enable, after) in [(CL_TRUE, CL_QUEUE_PROFILING_ENABLE), (CL_FALSE, 0)] {
        let mut old = Data::<u64>::poisoned(1);
        // SAFETY: there is room for the old properties.
        match unsafe { call!(clSetCommandQueueProperty(&queue, CL_QUEUE_PROFILING_ENABLE, enable, &mut old)) } {
            Err(Stop::Refused { .. }) if t.device().supports(Need::OpenCl(1, 1)) => {}
            set => {
                set?;
                t.check(&old).title("the old properties").each(|_| before)?;
                before = after;
            }
        }
        t.expect_info(Info::Queue(&queue), constant!(CL_QUEUE_PROPERTIES), before)?;
    }
    Ok(())
}
make_utest!(set_queue_property, unnamed_params = ["clSetCommandQueueProperty"]);

/// A queue on the device has the size that was asked for, or else the preferred one.
fn device_queue_size(t: &Test) -> Outcome {
    let preferred: u32 = t.device().info(CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE)?;
    let (plain, sized) = ([PROPERTIES, ON_DEVICE, 0], [SIZE, (preferred / 2).into(), PROPERTIES, ON_DEVICE, 0]);
    t.expect_info(Info::Queue(&from_list(t, &plain)?), constant!(CL_QUEUE_SIZE), preferred)?;
    t.expect_info(Info::Queue(&from_list(t, &sized)?), constant!(CL_QUEUE_SIZE), preferred / 2)
}
make_utest!(device_queue_size, requires = [DEVICE_ENQUEUE]);

/// Creating the default queue a second time gives the first one.
fn default_device_queue_is_shared(t: &Test) -> Outcome {
    let (first, second) = (default_queue(t)?, default_queue(t)?);
    t.expect(first.raw() == second.raw(), || "the device has two default queues".into())
}
make_utest!(default_device_queue_is_shared, requires = [DEVICE_ENQUEUE]);

/// A queue on the device can become the default one, and a host queue cannot. A device without a replaceable default
/// gives `CL_INVALID_OPERATION`, and one without queues has no default.
fn replace_default_device_queue(t: &Test, _: &str) -> Outcome {
    let default = constant!(CL_QUEUE_DEVICE_DEFAULT);
    if !has_device_queues(t)? {
        t.expect_info_address(Info::Queue(t.queue()), default, NULL)?;
        return t.expect_error(set_default(t, t.context(), t.queue()), &[CL_INVALID_OPERATION]);
    }
    // The default belongs to the context, which later cases must not share.
    let context = create_context(t.device())?;
    let on_host = create_queue(&context, t.device(), 0)?;
    let on_device = create_queue_with_properties(&context, t.device(), &[PROPERTIES, ON_DEVICE, 0])?;
    if !has_replaceable_default(t)? {
        return t.expect_error(set_default(t, &context, &on_device), &[CL_INVALID_OPERATION]);
    }
    set_default(t, &context, &on_device)?;
    t.expect_info_address(Info::Queue(&on_host), default, &on_device)?;
    t.expect_error(set_default(t, &context, &on_host), &[CL_INVALID_COMMAND_QUEUE])
}
make_utest!(
    replace_default_device_queue,
    requires = [Need::OpenCl(2, 1)],
    unnamed_params = ["clSetDefaultDeviceCommandQueue"]
);
