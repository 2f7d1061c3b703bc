//! Partitions that cannot be made, and devices that an object does not have.
//!
//! Kernel: none

use super::pair::{Origin, Pair, ROOT_DEVICES, binary, context_of, queue_on};
use super::partition::{PARTITIONS, compute_units, lists, require_type};
use crate::support::tables::{Misuse, Row};
use crate::threads::mixing::{shared_kernel, source_program};
use cl_utest::api::{Info, build_program, compile_program, create_queue, create_queue_with_properties};
use cl_utest::api::{link_program, program_with_binary};
use cl_utest::sys::*;
use cl_utest::{Data, Device, Handle, NULL, Need, Outcome, Result, Stop, Test, call, constant, make_utest};

const BAD_VALUE: &[i32] = &[CL_INVALID_VALUE];
const BAD_COUNT: &[i32] = &[CL_INVALID_DEVICE_PARTITION_COUNT, CL_INVALID_VALUE];
/// For a device that may not be able to partition at all, or a partition that it has no room for.
const IMPOSSIBLE: &[i32] = &[CL_INVALID_VALUE, CL_DEVICE_PARTITION_FAILED, CL_INVALID_DEVICE_PARTITION_COUNT];

/// The fixture is the device's number of compute units.
#[rustfmt::skip]
static PARTITION_ERRORS: [Misuse<isize>; 13] = [
    // SAFETY: the properties are terminated, and there is room for a count.
    Misuse("clCreateSubDevices::null_device", &[CL_INVALID_DEVICE], |_, _| unsafe { call!(clCreateSubDevices(NULL, &[CL_DEVICE_PARTITION_EQUALLY, 1, 0][..], 0, NULL, &mut Data::new(&[0_u32]))) }),
    Misuse("clCreateSubDevices::null_properties", IMPOSSIBLE, |t, _| split(t.device(), &[], None)),
    Misuse("clCreateSubDevices::empty_properties", IMPOSSIBLE, |t, _| split(t.device(), &[0, 0, 0], None)),
    Misuse("clCreateSubDevices::unknown_type", IMPOSSIBLE, |t, _| split(t.device(), &[0x7777, 1, 0], None)),
    Misuse("clCreateSubDevices::unlisted_type", IMPOSSIBLE, |t, _| unlisted_type(t.device())),
    Misuse("clCreateSubDevices::equally_0", BAD_VALUE, |t, _| equally(t, &[0], None)),
    Misuse("clCreateSubDevices::equally_too_many", IMPOSSIBLE, |t, units| equally(t, &[units + 1], None)),
    Misuse("clCreateSubDevices::two_schemes", BAD_VALUE, |t, _| equally(t, &[1, CL_DEVICE_PARTITION_BY_COUNTS, 1, 0], None)),
    Misuse("clCreateSubDevices::list_too_short", BAD_VALUE, |t, units| equally(t, &[units / 2], Some(1))),
    Misuse("clCreateSubDevices::count_too_large", BAD_COUNT, |t, units| by_counts(t, &[units + 1])),
    Misuse("clCreateSubDevices::total_too_large", BAD_COUNT, |t, &units| by_counts(t, &[units, 1])),
    Misuse("clCreateSubDevices::too_many_counts", BAD_COUNT, |t, &units| by_counts(t, &vec![1; units as usize + 1])),
    Misuse("clCreateSubDevices::negative_count", BAD_COUNT, |t, _| by_counts(t, &[2, -1])),
];

/// Asks for a list with `room` entries, or with enough. More memory follows them.
fn split(device: &Device, properties: &[isize], room: Option<u32>) -> Outcome {
    let enough = compute_units(device)? + 2;
    let mut list = Data::<usize>::poisoned(enough as usize);
    // SAFETY: each caller's properties are NULL or terminated, and the list has room for any partition.
    unsafe { call!(clCreateSubDevices(device, properties, room.unwrap_or(enough), &mut list, NULL)) }
}

fn equally(t: &Test, values: &[isize], room: Option<u32>) -> Outcome {
    require_type(t.device(), constant!(CL_DEVICE_PARTITION_EQUALLY))?;
    split(t.device(), &[&[CL_DEVICE_PARTITION_EQUALLY], values, &[0]].concat(), room)
}

fn by_counts(t: &Test, counts: &[isize]) -> Outcome {
    require_type(t.device(), constant!(CL_DEVICE_PARTITION_BY_COUNTS))?;
    split(t.device(), &[&[CL_DEVICE_PARTITION_BY_COUNTS], counts, &[0, 0]].concat(), None)
}

fn unlisted_type(device: &Device) -> Outcome {
    for partition_type in
        [CL_DEVICE_PARTITION_EQUALLY, CL_DEVICE_PARTITION_BY_COUNTS, CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN]
    {
        if !lists(device, partition_type)? {
            return split(device, &[partition_type, 1, 0, 0], None);
        }
    }
    Err(Stop::skip("needs a partition type that the device lacks"))
}

/// A partition that cannot be made is refused.
///
/// Spec: OpenCL API, Partitioning a Device
fn partition_error(t: &Test, misuse: &Misuse<isize>) -> Outcome {
    misuse.check(t, &(compute_units(t.device())? as isize))
}
make_utest!(partition_error, requires = [PARTITIONS], harm = ErrorCode, unnamed_params = &PARTITION_ERRORS);

const BAD_DEVICE: &[i32] = &[CL_INVALID_DEVICE];

/// The fixture is a root device that the shared context does not have.
#[rustfmt::skip]
static FOREIGN_DEVICE_ERRORS: [Misuse<Device>; 8] = [
    Misuse("clCreateCommandQueue::foreign_device", BAD_DEVICE, |t, other| create_queue(t.context(), other, 0).map(drop)),
    Misuse("clCreateCommandQueueWithProperties::foreign_device", BAD_DEVICE, |t, other| {
        t.require(Need::OpenCl(2, 0))?;
        create_queue_with_properties(t.context(), other, &[]).map(drop)
    }),
    Misuse("clCreateProgramWithBinary::foreign_device", BAD_DEVICE, |t, other| program_with_binary(t.context(), other, &binary(t)?, None).map(drop)),
    Misuse("clBuildProgram::foreign_device", BAD_DEVICE, |t, other| build_program(&source(t)?, &[t.device(), other], None, None)),
    Misuse("clCompileProgram::foreign_device", BAD_DEVICE, |t, other| compile_program(&source(t)?, other, "", &[])),
    Misuse("clLinkProgram::foreign_device", BAD_DEVICE, |t, other| {
        let object = source(t)?;
        compile_program(&object, t.device(), "", &[])?;
        link_program(t.context(), other, "", &[&object]).map(drop)
    }),
    Misuse("clGetProgramBuildInfo::foreign_device", BAD_DEVICE, |t, other| Info::Build(&source(t)?, other).size(constant!(CL_PROGRAM_BUILD_STATUS)).map(drop)),
    Misuse("clGetKernelWorkGroupInfo::foreign_device", BAD_DEVICE, |t, other| Info::WorkGroup(&shared_kernel(t)?, other).size(constant!(CL_KERNEL_WORK_GROUP_SIZE)).map(drop)),
];

fn source(t: &Test) -> Result<Handle> {
    source_program(t, t.context(), "threads")
}

/// A call refuses a valid device that its context or program does not have.
///
/// Kernel: threads.cl mix_in
/// Spec: OpenCL API, Contexts
fn foreign_device(t: &Test, misuse: &Misuse<Device>) -> Outcome {
    let [_, other] = Origin::RootDevices.devices(t)?;
    misuse.check(t, &other)
}
make_utest!(foreign_device, requires = [Need::OpenCl(1, 2)], harm = ErrorCode, unnamed_params = &FOREIGN_DEVICE_ERRORS);

/// A context of one sub-device has no queues for that one's sibling or parent.
///
/// Spec: OpenCL API, Command-Queues
fn queue_for_relative(t: &Test, Row(_, is_parent): Row<bool>) -> Outcome {
    let [part, sibling] = Origin::SubDevices.devices(t)?;
    let context = context_of(&[&part])?;
    t.expect_error(queue_on(&context, if is_parent { t.device() } else { &sibling }), BAD_DEVICE)
}
make_utest!(queue_for_relative, harm = ErrorCode, params = [Row("sibling", false), Row("parent", true)]);

/// A query of a kernel that has two devices must name one.
///
/// Kernel: threads.cl mix_in
/// Spec: OpenCL API, Kernel Object Queries
fn kernel_query_needs_device(t: &Test) -> Outcome {
    let pair = Pair::new(t, ROOT_DEVICES)?;
    let (kernel, name) = (pair.kernel(t)?, constant!(CL_KERNEL_WORK_GROUP_SIZE));
    pair.devices.iter().try_for_each(|device| Info::WorkGroup(&kernel, device).value::<usize>(name).map(drop))?;
    t.expect_error(Info::WorkGroupOfOnlyDevice(&kernel).size(name), BAD_DEVICE)
}
make_utest!(kernel_query_needs_device, harm = ErrorCode);
