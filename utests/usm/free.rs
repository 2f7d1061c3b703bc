//! Freeing allocations.
//!
//! Kernel: none
//! Covers: clMemFreeINTEL
//! Spec: cl_intel_unified_shared_memory

use super::USM;
use super::commands::{OPERATIONS, Operation, copy, fill};
use super::kind::{KINDS, Kind, Request};
use super::memory::{BLOCKING_FREE, FREE, Free, Memory, SIZE};
use super::ordering::out_of_order_queue;
use crate::extension::ballast::keep_busy;
use crate::extension::command::Command;
use crate::support::tables::{Row, pairs};
use cl_utest::api::{Info, UserEvent, create_context, create_queue, finish, flush, set_context_destructor_callback};
use cl_utest::sys::*;
use cl_utest::{Data, Handle, Need, Outcome, Result, Test, constant, let_the_driver_run, make_utest, untraced};

const FREES: [Free; 2] = [FREE, BLOCKING_FREE];

/// Freeing an allocation that a command has used, or NULL, leaves the others as they are.
fn free(t: &Test, (free, kind): (Free, Kind)) -> Outcome {
    let (freed, mut kept) = (Memory::new(t, kind)?, Memory::new(t, kind)?);
    copy(Command::on(t.queue()), CL_TRUE, (&mut kept, 9), (&freed, 100), 700)?;
    freed.free(free)?;
    free.value()(Some(t.context()), None)?;
    kept.verify(t, "the other allocation")
}
make_utest!(free, requires = [USM], unnamed_params = pairs(FREES, KINDS));

type MakeQueue = Row<fn(&Test) -> Result<Handle>>;

const QUEUES: [MakeQueue; 3] = [
    Row("first_queue", |t| t.queue().retain()),
    Row("further_queue", |t| t.new_queue(0)),
    Row("out_of_order_queue", out_of_order_queue),
];

/// Frees the source of a copy that is behind slow work and before another command. Gives the copy's status just after.
fn status_after_blocking_free(t: &Test, queue: &Handle, dst: &mut Memory) -> Result<Data<i32>> {
    let (src, mut unrelated) = (Memory::for_queue(t, Kind::Device, queue)?, Memory::for_queue(t, Kind::Device, queue)?);
    let (gate, mut copied) = (UserEvent::new(t.context())?, Handle::event());
    let busy = keep_busy(t, queue, &[gate.event()])?;
    copy(Command::on(queue).after(&[&busy]).recording(&mut copied), CL_FALSE, (dst, 0), (&src, 0), SIZE)?;
    fill(Command::on(queue), (&mut unrelated, 0), &[7], SIZE)?;
    flush(queue)?;
    let_the_driver_run();
    gate.complete()?;
    src.free(BLOCKING_FREE)?;
    let status = Info::Event(&copied).get(constant!(CL_EVENT_COMMAND_EXECUTION_STATUS))?;
    finish(queue).map(|()| status)
}

/// `clMemBlockingFreeINTEL` waits for a command that uses the allocation, in any queue and wherever it is in that queue.
///
/// Table: QUEUES
fn blocking_free_waits(t: &Test, Row(_, make_queue): MakeQueue) -> Outcome {
    const TRIES: usize = 6;
    let queue = make_queue(t)?;
    let mut dst = Memory::for_queue(t, Kind::System, &queue)?;
    let mut status = status_after_blocking_free(t, &queue, &mut dst)?;
    // On a busy host, the copy can complete by chance while a faulty driver does not wait.
    for _ in 1..TRIES {
        if *status == [CL_COMPLETE] {
            status = status_after_blocking_free(t, &queue, &mut dst)?;
        }
    }
    t.premise(|| t.check(&status).title("the execution status of the copy after the free").each(|_| CL_COMPLETE))?;
    dst.verify(t, "the copy")
}
make_utest!(blocking_free_waits, requires = [USM], params = QUEUES);

/// A context is destroyed once its allocations have been freed and its queue released, whichever command used them.
///
/// Spec: cl_intel_unified_shared_memory
/// Spec: OpenCL API, Contexts
/// Table: usm/commands.rs OPERATIONS
fn context_is_destroyed(t: &Test, operation: Operation) -> Outcome {
    let context = create_context(t.device())?;
    let (destroyed, queue) = (set_context_destructor_callback(&context)?, create_queue(&context, t.device(), 0)?);
    let allocate =
        |kind| Memory::requested(t, &Request { context: Some(&context), ..Request::new(t, kind, SIZE)? }, &queue);
    let (mut dst, src) = (allocate(Kind::Shared)?, allocate(Kind::Device)?);
    (operation.enqueue)(Command::on(&queue), &mut dst, &src)?;
    finish(&queue)?;
    dst.free(FREE)?;
    src.free(BLOCKING_FREE)?;
    queue.release()?;
    context.release()?;
    // `Callback::wait` would make each case take ten seconds on a driver that leaks.
    (0..100).take_while(|_| untraced(|| destroyed.record()[0]) == 0).for_each(|_| let_the_driver_run());
    t.check(destroyed.record()).title("the calls of the context's destructor").each(|field| (field == 0).then_some(1))
}
make_utest!(context_is_destroyed, requires = [USM, Need::OpenCl(3, 0)], params = OPERATIONS);

/// A free needs a context, and a pointer that an allocation returned.
fn free_error(t: &Test, (Row(_, free), _, mistake): (Free, &str, &str)) -> Outcome {
    let (memory, system) = (Memory::new(t, Kind::Device)?, Memory::new(t, Kind::System)?);
    let (outcome, code) = match mistake {
        "null_context" => (free(None, Some(memory.at(0))), CL_INVALID_CONTEXT),
        "system_pointer" => (free(Some(t.context()), Some(system.at(0))), CL_INVALID_VALUE),
        _ => (free(Some(t.context()), Some(memory.at(128))), CL_INVALID_VALUE),
    };
    if outcome.is_ok() {
        memory.abandon();
    }
    t.expect_error(outcome, &[code])
}
make_utest!(
    free_error,
    requires = [USM],
    harm = ErrorCode,
    unnamed_params = pairs(FREES, ["null_context", "system_pointer", "interior_pointer"])
        .into_iter()
        .map(|(free, mistake)| (free, "error", mistake))
);
