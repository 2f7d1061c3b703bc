//! The errors of the extension's commands.
//!
//! Kernel: none
//! Spec: cl_intel_unified_shared_memory

use super::USM;
use super::commands::{OPERATIONS, Operation, memcpy};
use super::kind::Kind;
use super::memory::{Memory, SIZE};
use crate::extension::command::{Command, enqueue};
use crate::support::tables::{Misuse, pairs};
use cl_utest::api::{UserEvent, create_context};
use cl_utest::sys::*;
use cl_utest::{At, Data, Handle, NULL, Outcome, Test, make_utest};

/// Each command refuses a NULL queue, a wait list that its count contradicts, and an event of another context. It then
/// leaves the memory alone.
///
/// Table: usm/commands.rs OPERATIONS
fn common_error(t: &Test, (operation, _, mistake): (Operation, &str, &str)) -> Outcome {
    let (mut dst, src) = (Memory::new(t, Kind::Shared)?, Memory::new(t, Kind::Shared)?);
    let context = if mistake == "event_of_other_context" { create_context(t.device()) } else { t.context().retain() }?;
    let done = UserEvent::completed(&context)?;
    let command = Command::on(t.queue());
    let (command, code) = match mistake {
        "null_queue" => (Command { queue: None, ..command }, CL_INVALID_COMMAND_QUEUE),
        "count_without_list" => (Command { num_events: 1, ..command }, CL_INVALID_EVENT_WAIT_LIST),
        "list_without_count" => (Command { wait_list: vec![done.event()], ..command }, CL_INVALID_EVENT_WAIT_LIST),
        _ => (command.after(&[done.event()]), CL_INVALID_CONTEXT),
    };
    t.expect_error((operation.enqueue)(command, &mut dst, &src), &[code])?;
    dst.verify(t, "after the refusal")
}
make_utest!(
    common_error,
    requires = [USM],
    harm = ErrorCode,
    unnamed_params =
        pairs(OPERATIONS, ["null_queue", "count_without_list", "list_without_count", "event_of_other_context"])
            .into_iter()
            .map(|(operation, mistake)| (operation, "error", mistake))
);

fn fill(t: &Test, dst: Option<At>, pattern_size: usize, size: usize) -> Outcome {
    let (command, pattern) = (Command::on(t.queue()), Data::new(&[9_u8; 256]));
    // SAFETY: no row's pattern is longer than this one, and its range is within the memory.
    unsafe { enqueue!(command, clEnqueueMemFillINTEL(dst, pattern.lasting(), pattern_size, size)) }
}

/// The first address in the memory that is a multiple of `alignment`.
fn aligned(start: &Handle, alignment: usize) -> At {
    let address = start.raw().addr();
    start.at(address.next_multiple_of(alignment) - address)
}

fn copy_within(t: &Test, start: &Handle, to: usize, from: usize) -> Outcome {
    memcpy(Command::on(t.queue()), CL_TRUE, start.at(to), start.at(from), 100)
}

const VALUE: &[i32] = &[CL_INVALID_VALUE];
const OVERLAP: &[i32] = &[CL_MEM_COPY_OVERLAP];

/// Each is given the start of a shared allocation of [`SIZE`] bytes.
const MISUSES: &[Misuse<Handle>] = &[
    Misuse("clEnqueueMemFillINTEL::null_pointer", VALUE, |t, _| fill(t, None, 4, 64)),
    Misuse("clEnqueueMemFillINTEL::misaligned_pointer", VALUE, |t, start| fill(t, Some(start.at(4)), 8, 64)),
    Misuse("clEnqueueMemFillINTEL::null_pattern", VALUE, |t, start| {
        let command = Command::on(t.queue());
        // SAFETY: the range is within the memory.
        unsafe { enqueue!(command, clEnqueueMemFillINTEL(start.at(0), NULL, 4, 64)) }
    }),
    Misuse("clEnqueueMemFillINTEL::pattern_size_0", VALUE, |t, start| fill(t, Some(start.at(0)), 0, 64)),
    Misuse("clEnqueueMemFillINTEL::pattern_size_12", VALUE, |t, start| fill(t, Some(aligned(start, 48)), 12, 96)),
    Misuse("clEnqueueMemFillINTEL::pattern_size_256", VALUE, |t, start| fill(t, Some(aligned(start, 256)), 256, 512)),
    Misuse("clEnqueueMemFillINTEL::partial_pattern", VALUE, |t, start| fill(t, Some(start.at(0)), 8, 60)),
    Misuse("clEnqueueMemcpyINTEL::null_destination", VALUE, |t, start| {
        let command = Command::on(t.queue());
        // SAFETY: the range is within the memory.
        unsafe { enqueue!(command, clEnqueueMemcpyINTEL(CL_TRUE, NULL, start.at(0), 64)) }
    }),
    Misuse("clEnqueueMemcpyINTEL::null_source", VALUE, |t, start| {
        let command = Command::on(t.queue());
        // SAFETY: the range is within the memory.
        unsafe { enqueue!(command, clEnqueueMemcpyINTEL(CL_TRUE, start.at(0), NULL, 64)) }
    }),
    Misuse("clEnqueueMemcpyINTEL::overlap_above", OVERLAP, |t, start| copy_within(t, start, 109, 10)),
    Misuse("clEnqueueMemcpyINTEL::overlap_below", OVERLAP, |t, start| copy_within(t, start, 10, 109)),
    Misuse("clEnqueueMemcpyINTEL::same_range", OVERLAP, |t, start| copy_within(t, start, 10, 10)),
    Misuse("clEnqueueMigrateMemINTEL::unknown_flag", VALUE, |t, start| {
        let (command, flags) = (Command::on(t.queue()), CL_MIGRATE_MEM_OBJECT_HOST | 1 << 20);
        // SAFETY: the range is within the memory.
        unsafe { enqueue!(command, clEnqueueMigrateMemINTEL(start.at(0), SIZE, flags)) }
    }),
];

/// A wrong command gives the error that the extension lists, and leaves the memory alone.
///
/// Table: MISUSES
fn command_error(t: &Test, misuse: &Misuse<Handle>) -> Outcome {
    let mut memory = Memory::new(t, Kind::Shared)?;
    misuse.check(t, memory.pointer())?;
    memory.verify(t, "after the refusal")
}
make_utest!(command_error, requires = [USM], harm = ErrorCode, unnamed_params = MISUSES);
