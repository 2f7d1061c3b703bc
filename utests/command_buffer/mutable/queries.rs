//! What a recorded launch says about itself.
//!
//! Kernel: command_buffer.cl write_shape
//! Spec: OpenCL API, Command-Buffer Queries

use super::config::{Config, update};
use super::ranges::before_and_after;
use super::{Dispatch, GLOBAL, LOCAL, MUTABLE, OFFSET, mutable_fields, updatable};
use crate::command_buffer::queries::expect_sizes;
use crate::command_buffer::support::MUTABLE_DISPATCH;
use crate::command_buffer::support::info::Subject;
use crate::support::tables::Row;
use cl_utest::sys::*;
use cl_utest::{Constant, NdRange, Object, Outcome, Test, constant, make_utest};

/// A launch gives its queue, command buffer, kernel and type.
fn command_info(t: &Test) -> Outcome {
    let Dispatch { commands, command, shapes } = &Dispatch::new(t, &[NdRange::new([4], [2])], [MUTABLE, &[]])?;
    let command = Subject::Command(command);
    command.expect_object(t, constant!(CL_MUTABLE_COMMAND_COMMAND_QUEUE_KHR), &shapes.queue)?;
    command.expect_object(t, constant!(CL_MUTABLE_COMMAND_COMMAND_BUFFER_KHR), commands)?;
    command.expect_object(t, constant!(CL_MUTABLE_DISPATCH_KERNEL_KHR), shapes.kernel.handle())?;
    command.expect(t, constant!(CL_MUTABLE_COMMAND_COMMAND_TYPE_KHR), &[CL_COMMAND_NDRANGE_KERNEL])
}
make_utest!(command_info, requires = [MUTABLE_DISPATCH], harm = Query);

/// A launch gives its own properties as they were passed, and none for NULL.
fn command_properties(t: &Test, Row(_, are_given): Row<bool>) -> Outcome {
    let given = updatable(mutable_fields(t)?);
    let properties: &[u64] = if are_given { &given } else { &[] };
    let dispatch = Dispatch::new(t, &[NdRange::new([4], [2])], [MUTABLE, properties])?;
    Subject::Command(&dispatch.command).expect(t, constant!(CL_MUTABLE_COMMAND_PROPERTIES_ARRAY_KHR), properties)
}
make_utest!(
    command_properties,
    requires = [MUTABLE_DISPATCH],
    harm = Query,
    params = [Row("null", false), Row("given", true)]
);

fn expect_range(t: &Test, dispatch: &Dispatch, range: NdRange) -> Outcome {
    let (command, axes) = (Subject::Command(&dispatch.command), range.dimensions);
    command.expect(t, constant!(CL_MUTABLE_DISPATCH_DIMENSIONS_KHR), &[axes as u32])?;
    command.expect(t, constant!(CL_MUTABLE_DISPATCH_GLOBAL_WORK_OFFSET_KHR), &range.offset[..axes])?;
    command.expect(t, constant!(CL_MUTABLE_DISPATCH_GLOBAL_WORK_SIZE_KHR), &range.global[..axes])?;
    command.expect(t, constant!(CL_MUTABLE_DISPATCH_LOCAL_WORK_SIZE_KHR), &range.local.unwrap_or_default()[..axes])
}

/// A launch gives the offset and the sizes of its recording, and then those of its latest update.
fn command_range(t: &Test, Row(_, dimensions): Row<usize>) -> Outcome {
    let fields = mutable_fields(t)? & (OFFSET | GLOBAL | LOCAL);
    let ranges @ [before, after] = before_and_after(dimensions, fields);
    let dispatch = Dispatch::new(t, &ranges, [MUTABLE, &[]])?;
    expect_range(t, &dispatch, before)?;
    update(&dispatch.commands, [Config::of(&dispatch.command).range(fields, after)])?;
    expect_range(t, &dispatch, after)
}
make_utest!(
    command_range,
    requires = [MUTABLE_DISPATCH],
    harm = Query,
    params = [Row("1d", 1), Row("2d", 2), Row("3d", 3)]
);

/// A launch gives zeros for an offset and a local size that were NULL.
fn command_range_left_out(t: &Test) -> Outcome {
    let range = NdRange::any_local([6, 9]);
    expect_range(t, &Dispatch::new(t, &[range], [MUTABLE, &[]])?, range)
}
make_utest!(command_range_left_out, requires = [MUTABLE_DISPATCH], harm = Query);

/// Each query of a launch refuses too little room, and writes only its answer into more than enough.
fn command_info_size(t: &Test, name: Constant<u32>) -> Outcome {
    let dispatch = Dispatch::new(t, &[NdRange::new([6, 9], [2, 3])], [MUTABLE, &updatable(mutable_fields(t)?)])?;
    expect_sizes(t, Subject::Command(&dispatch.command), name)
}
make_utest!(
    command_info_size,
    requires = [MUTABLE_DISPATCH],
    harm = Query,
    params = constant!(
        CL_MUTABLE_COMMAND_COMMAND_QUEUE_KHR,
        CL_MUTABLE_COMMAND_COMMAND_BUFFER_KHR,
        CL_MUTABLE_COMMAND_COMMAND_TYPE_KHR,
        CL_MUTABLE_COMMAND_PROPERTIES_ARRAY_KHR,
        CL_MUTABLE_DISPATCH_KERNEL_KHR,
        CL_MUTABLE_DISPATCH_DIMENSIONS_KHR,
        CL_MUTABLE_DISPATCH_GLOBAL_WORK_OFFSET_KHR,
        CL_MUTABLE_DISPATCH_GLOBAL_WORK_SIZE_KHR,
        CL_MUTABLE_DISPATCH_LOCAL_WORK_SIZE_KHR
    )
);
