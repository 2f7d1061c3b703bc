//! The events of the extension's commands, and what the commands wait for.
//!
//! Kernel: none
//! Spec: cl_intel_unified_shared_memory

use super::USM;
use super::commands::{OPERATIONS, Operation, copy, fill};
use super::kind::Kind;
use super::memory::{Memory, SIZE};
use crate::extension::answers::expect_command_type;
use crate::extension::ballast::keep_busy;
use crate::extension::command::Command;
use crate::support::events::expect_status;
use cl_utest::api::{Info, UserEvent, flush, wait};
use cl_utest::sys::*;
use cl_utest::{Handle, Outcome, Result, Stop, Test, Want, constant, let_the_driver_run, make_utest};

fn two_shared<'a>(t: &Test<'a>, queue: &'a Handle) -> Result<(Memory<'a>, Memory<'a>)> {
    Ok((Memory::for_queue(t, Kind::Shared, queue)?, Memory::for_queue(t, Kind::Shared, queue)?))
}

pub fn out_of_order_queue(t: &Test) -> Result<Handle> {
    if t.device().info::<u64>(CL_DEVICE_QUEUE_PROPERTIES)? & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE == 0 {
        return Err(Stop::skip("needs out-of-order queues"));
    }
    t.new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
}

/// A command needs no event, and can be given again and again.
///
/// Table: usm/commands.rs OPERATIONS
fn without_event(t: &Test, operation: Operation) -> Outcome {
    let (mut dst, src) = two_shared(t, t.queue())?;
    (0..3).try_for_each(|_| (operation.enqueue)(Command::on(t.queue()), &mut dst, &src))?;
    dst.verify(t, "after the commands")
}
make_utest!(without_event, requires = [USM], params = OPERATIONS);

/// A command's event has its type and its queue, and times that are in order.
///
/// Table: usm/commands.rs OPERATIONS
fn event(t: &Test, operation: Operation) -> Outcome {
    let queue = t.new_queue(CL_QUEUE_PROFILING_ENABLE)?;
    let ((mut dst, src), mut event) = (two_shared(t, &queue)?, Handle::event());
    (operation.enqueue)(Command::on(&queue).recording(&mut event), &mut dst, &src)?;
    wait(&[&event])?;
    dst.verify_now(t, "after the event")?;
    expect_command_type(t, &event, operation.command_type)?;
    t.expect_info_address(Info::Event(&event), constant!(CL_EVENT_COMMAND_QUEUE), &queue)?;
    let time = |name| Info::Profiling(&event).get::<u64>(name);
    let [start, end] = constant!(CL_PROFILING_COMMAND_START, CL_PROFILING_COMMAND_END);
    t.expect_at_most("the start and the end", (&time(start)?, 0), (&time(end)?, 0))
}
make_utest!(event, requires = [USM], params = OPERATIONS);

/// A command does not start before the last event of its wait list, and the next in its queue comes after it.
///
/// Table: usm/commands.rs OPERATIONS
fn waits_for_events(t: &Test, operation: Operation) -> Outcome {
    let ((mut dst, src), mut later) = (two_shared(t, t.queue())?, Memory::new(t, Kind::System)?);
    let (done, gate, mut event) = (UserEvent::completed(t.context())?, UserEvent::new(t.context())?, Handle::event());
    let command = Command::on(t.queue()).after(&[done.event(), gate.event()]).recording(&mut event);
    (operation.enqueue)(command, &mut dst, &src)?;
    copy(Command::on(t.queue()), CL_FALSE, (&mut later, 0), (&dst, 0), SIZE)?;
    flush(t.queue())?;
    let_the_driver_run();
    expect_status(t, "before the user event", &event, Want::Between(CL_SUBMITTED, CL_QUEUED))?;
    gate.complete()?;
    dst.verify(t, "after the command")?;
    later.verify(t, "the copy after the command")
}
make_utest!(waits_for_events, requires = [USM], params = OPERATIONS);

/// In an out-of-order queue, events alone put fills and copies in order. Each fill keeps its own pattern meanwhile.
fn out_of_order_chain(t: &Test) -> Outcome {
    let queue = out_of_order_queue(t)?;
    let [mut first, mut second] =
        [Memory::for_queue(t, Kind::Device, &queue)?, Memory::for_queue(t, Kind::Device, &queue)?];
    let gate = UserEvent::new(t.context())?;
    let mut last = gate.event().retain()?;
    for step in 0..6 {
        let (mut filled, mut copied) = (Handle::event(), Handle::event());
        let command = Command::on(&queue).after(&[&last]).recording(&mut filled);
        fill(command, (&mut first, 64 * step), &t.random(1 << step), 320)?;
        let command = Command::on(&queue).after(&[&filled]).recording(&mut copied);
        copy(command, CL_FALSE, (&mut second, 201 * step), (&first, 50 * step), 333)?;
        last = copied;
    }
    gate.complete()?;
    first.verify(t, "after the fills")?;
    second.verify(t, "after the copies")
}
make_utest!(out_of_order_chain, requires = [USM]);

/// A blocking copy returns only once it has completed, even when it has to wait for another queue.
fn blocking_copy_waits(t: &Test) -> Outcome {
    let (src, mut dst) = (Memory::new(t, Kind::Device)?, Memory::new(t, Kind::System)?);
    let (other, mut event) = (t.new_queue(0)?, Handle::event());
    let busy = keep_busy(t, &other, &[])?;
    flush(&other)?;
    copy(Command::on(t.queue()).after(&[&busy]).recording(&mut event), CL_TRUE, (&mut dst, 0), (&src, 0), SIZE)?;
    t.premise(|| expect_status(t, "of the copy", &event, Want::Exactly(CL_COMPLETE)))?;
    expect_status(t, "of what it waits for", &busy, Want::Exactly(CL_COMPLETE))?;
    dst.verify_now(t, "the copy")
}
make_utest!(blocking_copy_waits, requires = [USM]);
