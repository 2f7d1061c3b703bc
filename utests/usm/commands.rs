//! The extension's commands. Their addresses come from a [`Memory`], or from data that lasts.

use super::memory::{Memory, SIZE};
use crate::extension::command::{Command, enqueue};
use cl_utest::sys::*;
use cl_utest::{At, Data, Named, Outcome, Stop};

pub fn memcpy(command: Command, blocking: u32, dst: At, src: At, size: usize) -> Outcome {
    // SAFETY: each caller has `size` bytes at both addresses, which stay until the queue has been finished.
    unsafe { enqueue!(command, clEnqueueMemcpyINTEL(blocking, dst, src, size)) }
}

/// Copies from an offset in one memory to an offset in another, and does the same to the models.
pub fn copy(
    command: Command,
    blocking: u32,
    (dst, to): (&mut Memory, usize),
    (src, from): (&Memory, usize),
    size: usize,
) -> Outcome {
    memcpy(command, blocking, dst.range(to, size), src.range(from, size), size)?;
    dst.model[to..][..size].copy_from_slice(&src.model[from..][..size]);
    Ok(())
}

/// Fills the memory and its model. The pattern is overwritten as soon as the call returns, as the extension allows.
pub fn fill(command: Command, (dst, offset): (&mut Memory, usize), pattern: &[u8], size: usize) -> Outcome {
    let (start, mut lent) = (dst.range(offset, size), Data::new(pattern));
    // SAFETY: the range is within the memory, and the pattern has the size that is passed.
    unsafe { enqueue!(command, clEnqueueMemFillINTEL(start, lent.lasting(), pattern.len(), size)) }?;
    lent.write(0, &pattern.iter().map(|byte| !byte).collect::<Vec<_>>());
    dst.model[offset..][..size].iter_mut().zip(pattern.iter().cycle()).for_each(|(byte, value)| *byte = *value);
    Ok(())
}

pub fn migrate(command: Command, memory: &Memory, size: usize, flags: u64) -> Outcome {
    // SAFETY: the range is within the memory.
    unsafe { enqueue!(command, clEnqueueMigrateMemINTEL(memory.range(0, size), size, flags)) }
}

/// Gives the advice that holds no hint. The extension defines no other, and lets a device refuse any.
fn advise(command: Command, memory: &Memory) -> Outcome {
    let has_right_arguments = command.queue.is_some() && command.num_events as usize == command.wait_list.len();
    // SAFETY: the range is within the memory.
    match unsafe { enqueue!(command, clEnqueueMemAdviseINTEL(memory.range(0, SIZE), SIZE, 0)) } {
        Err(Stop::Refused { code: CL_INVALID_VALUE, .. }) if has_right_arguments => {
            Err(Stop::skip("needs a device that takes the advice 0"))
        }
        outcome => outcome,
    }
}

/// One valid use of a command, for the rules that hold for all of them.
#[derive(Clone, Copy)]
pub struct Operation {
    function: &'static str,
    pub command_type: u32,
    /// Given a shared allocation to work on, and another to read.
    pub enqueue: fn(Command, &mut Memory, &Memory) -> Outcome,
}

impl Named for Operation {
    fn name(&self) -> String {
        self.function.into()
    }
}

pub const OPERATIONS: [Operation; 4] = [
    Operation {
        function: "clEnqueueMemFillINTEL",
        command_type: CL_COMMAND_MEMFILL_INTEL,
        enqueue: |command, dst, src| fill(command, (dst, 24), &src.model[..8], 800),
    },
    Operation {
        function: "clEnqueueMemcpyINTEL",
        command_type: CL_COMMAND_MEMCPY_INTEL,
        enqueue: |command, dst, src| copy(command, CL_FALSE, (dst, 5), (src, 70), 901),
    },
    Operation {
        function: "clEnqueueMigrateMemINTEL",
        command_type: CL_COMMAND_MIGRATEMEM_INTEL,
        enqueue: |command, dst, _| migrate(command, dst, SIZE, CL_MIGRATE_MEM_OBJECT_HOST),
    },
    Operation {
        function: "clEnqueueMemAdviseINTEL",
        command_type: CL_COMMAND_MEMADVISE_INTEL,
        enqueue: |command, dst, _| advise(command, dst),
    },
];
