//! What the calls of mutable dispatch must refuse. A refused update changes nothing.
//!
//! Kernel: command_buffer.cl write_shape
//! Spec: OpenCL API, Mutable Commands

use super::config::{ARGUMENT_LIST, Config, EXEC_INFO_LIST, SVM_LIST, update};
use super::ranges::before_and_after;
use super::{
    ARGUMENTS, Dispatch, EXEC_INFO, GLOBAL, LOCAL, MUTABLE, OFFSET, mutable_fields, require_fields, updatable,
};
use crate::command_buffer::support::MUTABLE_DISPATCH;
use crate::command_buffer::support::arguments::Value;
use crate::command_buffer::support::calls::{create, finalize};
use crate::command_buffer::support::device::{queue, skip_unless};
use crate::command_buffer::support::info::Subject;
use crate::command_buffer::support::recording::record;
use crate::support::tables::{Misuse, Row};
use cl_utest::sys::*;
use cl_utest::{Data, Handle, NULL, NdRange, Outcome, Test, call, constant, make_utest};

/// The codes, the fields that the launch is recorded with, and the mistake.
type Mistake = (&'static [i32], u64, fn(&Test, &Dispatch) -> Outcome);

const VALUE: &[i32] = &[CL_INVALID_VALUE];
const OPERATION: &[i32] = &[CL_INVALID_OPERATION];
const COMMAND: &[i32] = &[CL_INVALID_MUTABLE_COMMAND_KHR];
const ONE: Value = Value::Bytes(&1u32.to_ne_bytes());

fn recorded_range() -> NdRange {
    before_and_after(2, 0)[0]
}

/// Updates the launch with what `change` puts into an empty config.
fn with(dispatch: &Dispatch, change: impl FnOnce(Config) -> Config) -> Outcome {
    update(&dispatch.commands, [change(Config::of(&dispatch.command))])
}

fn changing(config: Config, fields: u64) -> Config {
    config.range(fields, before_and_after(2, fields)[1])
}

/// Makes an update that is meant to be refused, from a list of one type and a list of one config.
macro_rules! misuse {
    (|$dispatch:ident, $types:pat_param, $configs:pat_param| $($argument:expr),+) => {
        |_, $dispatch| {
            let config = Config::of(&$dispatch.command);
            let ($types, $configs) = (&Data::new(&[CL_STRUCTURE_TYPE_MUTABLE_DISPATCH_CONFIG_KHR]), &[config.address()]);
            // SAFETY: no list that is passed is shorter than the count.
            unsafe { call!(clUpdateMutableCommandsKHR($($argument),+)) }
        }
    };
}

const MISTAKES: [Row<Mistake>; 24] = [
    Row(
        "null_command_buffer",
        (&[CL_INVALID_COMMAND_BUFFER_KHR], 0, misuse!(|d, types, configs| NULL, 1, types, configs)),
    ),
    Row("lists_of_0", (VALUE, 0, misuse!(|d, types, configs| &d.commands, 0, types, configs))),
    Row("unknown_type", (VALUE, 0, misuse!(|d, _, configs| &d.commands, 1, &Data::new(&[0x7654u32]), configs))),
    Row("null_config", (VALUE, 0, misuse!(|d, types, _| &d.commands, 1, types, &Data::new(&[0usize])))),
    Row(
        "command_of_other_buffer",
        (COMMAND, 0, |t, d| {
            let other = Dispatch::new(t, &[recorded_range()], [MUTABLE, &[]])?;
            update(&d.commands, [Config::of(&other.command)])
        }),
    ),
    Row(
        "not_finalized",
        (OPERATION, 0, |_, d| {
            let commands = create(&[&d.shapes.queue], MUTABLE)?;
            update(&commands, [Config::of(&d.shapes.record_mutable(record(&commands), recorded_range())?)])
        }),
    ),
    Row("not_mutable", (OPERATION, 0, |t, _| with(&Dispatch::new(t, &[recorded_range()], [&[], &[]])?, |c| c))),
    Row("other_work_dim", (OPERATION, OFFSET, |_, d| with(d, |c| changing(c, OFFSET).work_dim(1)))),
    Row("fixed_offset", (OPERATION, GLOBAL, |_, d| with(d, |c| changing(c, OFFSET)))),
    Row("fixed_global_size", (OPERATION, OFFSET, |_, d| with(d, |c| changing(c, GLOBAL)))),
    Row("fixed_local_size", (OPERATION, OFFSET, |_, d| with(d, |c| changing(c, LOCAL)))),
    Row("fixed_arguments", (OPERATION, OFFSET, |_, d| with(d, |c| c.arguments(&[(1, ONE)])))),
    Row("null_argument_list", (VALUE, ARGUMENTS, |_, d| with(d, |c| c.null_list(ARGUMENT_LIST)))),
    Row("null_svm_list", (VALUE, ARGUMENTS, |_, d| with(d, |c| c.null_list(SVM_LIST)))),
    Row("null_exec_info_list", (VALUE, EXEC_INFO, |_, d| with(d, |c| c.null_list(EXEC_INFO_LIST)))),
    Row("argument_list_of_0", (VALUE, 0, |_, d| with(d, |c| c.empty_list(ARGUMENT_LIST)))),
    Row("svm_list_of_0", (VALUE, 0, |_, d| with(d, |c| c.empty_list(SVM_LIST)))),
    Row("exec_info_list_of_0", (VALUE, 0, |_, d| with(d, |c| c.empty_list(EXEC_INFO_LIST)))),
    Row("argument_index", (&[CL_INVALID_ARG_INDEX], ARGUMENTS, |_, d| with(d, |c| c.arguments(&[(2, ONE)])))),
    Row(
        "argument_size",
        (&[CL_INVALID_ARG_SIZE], ARGUMENTS, |_, d| with(d, |c| c.arguments(&[(1, Value::Bytes(&[1; 16]))]))),
    ),
    Row(
        "second_argument",
        (&[CL_INVALID_ARG_INDEX], ARGUMENTS, |_, d| with(d, |c| c.arguments(&[(1, ONE), (2, ONE)]))),
    ),
    Row(
        "second_config",
        (OPERATION, OFFSET, |_, d| {
            let config = || changing(Config::of(&d.command), OFFSET);
            update(&d.commands, [config(), config().work_dim(1)])
        }),
    ),
    Row(
        "partial_groups",
        (&[CL_INVALID_OPERATION, CL_INVALID_WORK_GROUP_SIZE], GLOBAL, |_, d| {
            with(d, |c| c.range(GLOBAL, NdRange::any_local([5, 6])))
        }),
    ),
    Row(
        "group_too_large",
        (&[CL_INVALID_WORK_GROUP_SIZE, CL_INVALID_WORK_ITEM_SIZE], GLOBAL | LOCAL, |t, d| {
            let range = NdRange::of_groups([1, 1], [2 * t.device().max_work_group_size, 1]);
            with(d, |c| c.range(GLOBAL | LOCAL, range))
        }),
    ),
];

/// Each mistake in an update gives its error, and no part of that update takes effect.
///
/// Table: MISTAKES
fn update_error(t: &Test, Row(_, (codes, fields, make)): Row<Mistake>) -> Outcome {
    require_fields(t, fields)?;
    let dispatch = Dispatch::new(t, &[recorded_range()], [MUTABLE, &updatable(fields)])?;
    t.expect_error(make(t, &dispatch), codes)?;
    dispatch.expect_replay(t, "after the refused update", recorded_range())
}
make_utest!(update_error, requires = [MUTABLE_DISPATCH], harm = ErrorCode, params = MISTAKES);

const NULLS: [Misuse<Handle>; 3] = [
    Misuse(
        "clUpdateMutableCommandsKHR::null_types",
        &[CL_INVALID_VALUE, CL_INVALID_MUTABLE_COMMAND_KHR],
        |_, commands| {
            let config = Config::of_null();
            // SAFETY: one config is passed, as the count says.
            unsafe { call!(clUpdateMutableCommandsKHR(commands, 1, NULL, &[config.address()])) }
        },
    ),
    Misuse("clUpdateMutableCommandsKHR::null_configs", VALUE, |_, commands| {
        let types = Data::new(&[CL_STRUCTURE_TYPE_MUTABLE_DISPATCH_CONFIG_KHR]);
        // SAFETY: one type is passed, as the count says.
        unsafe { call!(clUpdateMutableCommandsKHR(commands, 1, &types, NULL)) }
    }),
    Misuse("clUpdateMutableCommandsKHR::null_command", COMMAND, |_, commands| update(commands, [Config::of_null()])),
];

/// An update refuses NULL for its lists and for a config's command.
///
/// Kernel: none
/// Table: NULLS
fn update_with_null(t: &Test, misuse: &Misuse<Handle>) -> Outcome {
    let queue = queue(t, 0)?;
    let commands = create(&[&queue], MUTABLE)?;
    finalize(&commands)?;
    misuse.check(t, &commands)
}
make_utest!(update_with_null, requires = [MUTABLE_DISPATCH], unnamed_params = &NULLS);

/// A launch cannot be recorded with a field as updatable that the device does not offer.
///
/// Spec: OpenCL API, Recording Commands to a Command-Buffer
fn field_not_offered(t: &Test) -> Outcome {
    let missing = (OFFSET | GLOBAL | LOCAL | ARGUMENTS | EXEC_INFO) & !mutable_fields(t)?;
    skip_unless(missing != 0, "a field that the device cannot update")?;
    t.expect_error(Dispatch::new(t, &[recorded_range()], [MUTABLE, &updatable(missing)]), OPERATION)
}
make_utest!(field_not_offered, requires = [MUTABLE_DISPATCH], harm = ErrorCode);

/// `clGetMutableCommandInfoKHR` refuses a name that it does not know, and a command that is NULL.
///
/// Spec: OpenCL API, Command-Buffer Queries
fn command_info_errors(t: &Test) -> Outcome {
    let dispatch = Dispatch::new(t, &[recorded_range()], [MUTABLE, &[]])?;
    t.expect_error(Subject::Command(&dispatch.command).get_into(constant!(CL_MEM_SIZE), 8), VALUE)?;
    let (name, mut size) = (constant!(CL_MUTABLE_DISPATCH_DIMENSIONS_KHR), Data::<usize>::poisoned(1));
    // SAFETY: only the size is asked for.
    t.expect_error(unsafe { call!(clGetMutableCommandInfoKHR(NULL, name, 0, NULL, &mut size)) }, COMMAND)
}
make_utest!(command_info_errors, requires = [MUTABLE_DISPATCH], harm = ErrorCode);
