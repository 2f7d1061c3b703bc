//! Updates of a launch's offset and sizes.
//!
//! Kernel: command_buffer.cl write_shape
//! Spec: OpenCL API, Mutable Commands

use super::config::{Config, update};
use super::{Dispatch, GLOBAL, LOCAL, MUTABLE, OFFSET, require_fields, updatable};
use crate::command_buffer::support::MUTABLE_DISPATCH;
use crate::command_buffer::support::calls::{create, enqueue, finalize, replay};
use crate::command_buffer::support::device::{self, revision_of, simultaneous_use, skip_unless};
use crate::command_buffer::support::recording::record;
use crate::command_buffer::support::shapes::Shapes;
use crate::support::tables::{Row, pairs};
use cl_utest::api::{UserEvent, finish};
use cl_utest::sys::*;
use cl_utest::{NdRange, Outcome, Revision, Test, make_utest};

/// `opencl-sys` has another value.
const CL_COMMAND_BUFFER_MUTABLE_DISPATCH_ASSERTS_KHR: u64 = 0x12B7;

const FIELDS: [Row<u64>; 4] = [
    Row("global_offset", OFFSET),
    Row("global_size", GLOBAL),
    Row("local_size", LOCAL),
    Row("all", OFFSET | GLOBAL | LOCAL),
];

/// A range, and the same with other values for the fields. Any mixture of the two has whole groups.
pub fn before_and_after(dimensions: usize, fields: u64) -> [NdRange; 2] {
    [0, fields].map(|changed| {
        let pick = |field, old: [usize; 3], new| if changed & field == 0 { old } else { new }[..dimensions].to_vec();
        NdRange::new(pick(GLOBAL, [4, 6, 2], [8, 3, 6]), pick(LOCAL, [2, 3, 1], [4, 1, 2])).offset(pick(
            OFFSET,
            [5, 1, 13],
            [0, 17, 2],
        ))
    })
}

/// An update changes the fields that it gives and no other, for all later replays and until the next update.
///
/// Table: FIELDS
fn update_range(t: &Test, (Row(_, fields), Row(_, dimensions)): (Row<u64>, Row<usize>)) -> Outcome {
    require_fields(t, fields)?;
    let ranges @ [before, after] = before_and_after(dimensions, fields);
    let dispatch = Dispatch::new(t, &ranges, [MUTABLE, &updatable(fields)])?;
    dispatch.expect_replay(t, "before the update", before)?;
    update(&dispatch.commands, [Config::of(&dispatch.command).range(fields, after)])?;
    dispatch.expect_replay(t, "after the update", after)?;
    dispatch.expect_replay(t, "in the next replay", after)?;
    update(&dispatch.commands, [Config::of(&dispatch.command).range(fields, before)])?;
    dispatch.expect_replay(t, "after the update back", before)
}
make_utest!(
    update_range,
    requires = [MUTABLE_DISPATCH],
    params = pairs(FIELDS, [Row("1d", 1), Row("2d", 2), Row("3d", 3)])
);

/// A launch with no properties can have each field updated that the device offers, also before its first replay. From
/// revision 0.9.4, a `work_dim` of 0 stands for that of the recording.
///
/// Table: FIELDS
fn update_by_default(t: &Test, Row(_, fields): Row<u64>) -> Outcome {
    require_fields(t, fields)?;
    let ranges @ [_, after] = before_and_after(3, fields);
    let dispatch = Dispatch::new(t, &ranges, [MUTABLE, &[]])?;
    let work_dim = if revision_of(t, device::MUTABLE)? >= Revision(0, 9, 4) { 0 } else { 3 };
    update(&dispatch.commands, [Config::of(&dispatch.command).range(fields, after).work_dim(work_dim)])?;
    dispatch.expect_replay(t, "after the update", after)
}
make_utest!(update_by_default, requires = [MUTABLE_DISPATCH], params = FIELDS);

/// Updates of different fields add up, and a config that gives no field changes nothing.
fn updates_add_up(t: &Test) -> Outcome {
    require_fields(t, OFFSET | GLOBAL)?;
    let ranges @ [_, after] = before_and_after(2, OFFSET | GLOBAL);
    let dispatch = Dispatch::new(t, &ranges, [MUTABLE, &[]])?;
    for field in [GLOBAL, OFFSET, 0] {
        update(&dispatch.commands, [Config::of(&dispatch.command).range(field, after)])?;
    }
    dispatch.expect_replay(t, "after the updates", after)
}
make_utest!(updates_add_up, requires = [MUTABLE_DISPATCH]);

/// Where the driver chooses the local size, the global size may become one that its first choice does not divide.
fn update_with_any_local_size(t: &Test) -> Outcome {
    require_fields(t, GLOBAL)?;
    let ranges @ [_, after] = [NdRange::any_local([64]), NdRange::any_local([37])];
    let dispatch = Dispatch::new(t, &ranges, [MUTABLE, &[]])?;
    update(&dispatch.commands, [Config::of(&dispatch.command).range(GLOBAL, after)])?;
    dispatch.expect_replay(t, "after the update", after)
}
make_utest!(
    update_with_any_local_size,
    requires = [MUTABLE_DISPATCH],
    known_issue = "a local size that is not changed may be NULL, or the one that the driver chose for it"
);

/// Each config of an update changes its own command, and the other commands stay.
fn update_several_commands(t: &Test) -> Outcome {
    require_fields(t, GLOBAL)?;
    let [before, first, last] = [8, 20, 4].map(|items| NdRange::new([items], [2]));
    let shapes = [Shapes::new(t, &[before])?, Shapes::new(t, &[before])?, Shapes::new(t, &[before])?];
    let commands = create(&[&shapes[0].queue], MUTABLE)?;
    let [a, _, c] = shapes.each_ref().map(|shapes| shapes.record_mutable(record(&commands), before));
    finalize(&commands)?;
    update(&commands, [Config::of(&c?).range(GLOBAL, last), Config::of(&a?).range(GLOBAL, first)])?;
    replay(&commands, &shapes[0].queue)?;
    shapes[0].expect(t, "the first launch", first)?;
    shapes[1].expect(t, "the launch between", before)?;
    shapes[2].expect(t, "the last launch", last)
}
make_utest!(update_several_commands, requires = [MUTABLE_DISPATCH]);

/// With simultaneous use, an update does not change a replay that has already been enqueued.
fn update_while_pending(t: &Test) -> Outcome {
    require_fields(t, OFFSET)?;
    let flags = simultaneous_use(t)?[1] | CL_COMMAND_BUFFER_MUTABLE_KHR;
    let ranges @ [before, after] = before_and_after(2, OFFSET);
    let dispatch = Dispatch::new(t, &ranges, [&[CL_COMMAND_BUFFER_FLAGS_KHR, flags, 0], &[]])?;
    let gate = UserEvent::new(t.context())?;
    enqueue(&dispatch.commands, &[], &[gate.event()], None)?;
    update(&dispatch.commands, [Config::of(&dispatch.command).range(OFFSET, after)])?;
    gate.complete()?;
    finish(&dispatch.shapes.queue)?;
    dispatch.shapes.expect(t, "the pending replay", before)?;
    dispatch.expect_replay(t, "the next replay", after)
}
make_utest!(update_while_pending, requires = [MUTABLE_DISPATCH]);

const NO_MORE_GROUPS: u64 = CL_MUTABLE_DISPATCH_ASSERT_NO_ADDITIONAL_WORK_GROUPS_KHR;
const ASSERTING: [u64; 5] = [MUTABLE[0], MUTABLE[1], CL_COMMAND_BUFFER_MUTABLE_DISPATCH_ASSERTS_KHR, NO_MORE_GROUPS, 0];

/// A launch that is promised no additional work-groups needs a local size, and can be updated to fewer groups.
fn no_additional_groups(t: &Test, Row(_, properties): Row<[&[u64]; 2]>) -> Outcome {
    skip_unless(revision_of(t, device::MUTABLE)? >= Revision(0, 9, 1), "assertions of mutable dispatch")?;
    require_fields(t, GLOBAL)?;
    let ranges @ [_, after] = [20, 8].map(|items| NdRange::new([items], [2]));
    let dispatch = Dispatch::new(t, &ranges, properties)?;
    update(&dispatch.commands, [Config::of(&dispatch.command).range(GLOBAL, after)])?;
    dispatch.expect_replay(t, "after the update", after)?;
    let commands = create(&[&dispatch.shapes.queue], properties[0])?;
    let without_local_size =
        dispatch.shapes.record_mutable(record(&commands).with(properties[1]), NdRange::any_local([8]));
    t.expect_error(without_local_size, &[CL_INVALID_VALUE])
}
make_utest!(
    no_additional_groups,
    requires = [MUTABLE_DISPATCH],
    harm = ErrorCode,
    params = [
        Row("of_command_buffer", [&ASSERTING[..], &[]]),
        Row("of_command", [MUTABLE, &[CL_MUTABLE_DISPATCH_ASSERTS_KHR, NO_MORE_GROUPS, 0]]),
    ]
);
