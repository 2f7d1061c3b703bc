//! The events of commands: their queries, wait lists and callbacks.
//!
//! Kernel: runtime/steps.cl take_step
//! Spec: OpenCL API, Event Objects

mod callbacks;
mod effects;
mod errors;
mod native_kernels;
mod wait_lists;

use super::commands::{COMMANDS, CommandType, all_commands};
use super::fixtures::{Queue, Steps, expect_complete, expect_waiting};
use crate::support::tables::{Row, pairs};
use cl_utest::api::{Info, UserEvent, finish, on, set_event_callback, wait};
use cl_utest::sys::*;
use cl_utest::{Constant, Data, Handle, Need, Outcome, Test, Want, constant, make_utest};

/// A command's event names its type, queue and context, and is complete once it has been waited for.
fn event_query(t: &Test, kind: &CommandType) -> Outcome {
    let (fixture, mut event) = (kind.prepare(t)?, Handle::event());
    kind.enqueue(&fixture, on(t.queue()).recording(&mut event))?;
    wait(&[&event])?;
    expect_complete(t, "after a wait", &event)?;
    let info = Info::Event(&event);
    t.expect_info_address(info, constant!(CL_EVENT_COMMAND_QUEUE), t.queue())?;
    t.expect_info_address(info, constant!(CL_EVENT_CONTEXT), t.context())?;
    if kind.code == CL_COMMAND_TASK {
        // A task is defined as a launch of one work-item, and may report as one.
        let either = Want::AnyOf(vec![Want::Exactly(CL_COMMAND_TASK), Want::Exactly(CL_COMMAND_NDRANGE_KERNEL)]);
        t.check(&info.get(constant!(CL_EVENT_COMMAND_TYPE))?)
            .title("CL_EVENT_COMMAND_TYPE")
            .each(|_| either.clone())?;
    } else if kind.code != CL_COMMAND_SVM_MIGRATE_MEM || t.device().supports(Need::OpenCl(3, 0)) {
        t.expect_info(info, constant!(CL_EVENT_COMMAND_TYPE), kind.code)?;
    }
    fixture.clean_up()
}
make_utest!(event_query, requires = [Need::OpenCl(1, 2)], harm = Query, params = all_commands());

fn waits_for_each(t: &Test, kind: &CommandType, flushes: bool) -> Outcome {
    let queue = Queue::new(t, 0)?;
    for last in 0..2 {
        let (fixture, mut event) = (kind.prepare(t)?, Handle::event());
        let user_events = [UserEvent::new(t.context())?, UserEvent::new(t.context())?];
        kind.enqueue(
            &fixture,
            on(&queue).after(&[user_events[0].event(), user_events[1].event()]).recording(&mut event),
        )?;
        user_events[1 - last].complete()?;
        if flushes {
            queue.flush()?;
        }
        expect_waiting(t, &format!("while event {last} of the wait list is not complete"), &event)?;
        user_events[last].complete()?;
        wait(&[&event])?;
        expect_complete(t, "after a wait", &event)?;
        fixture.clean_up()?;
    }
    Ok(())
}

/// A command does not start until every event in its wait list is complete.
fn wait_list(t: &Test, kind: &CommandType) -> Outcome {
    waits_for_each(t, kind, false)
}
make_utest!(wait_list, requires = [Need::OpenCl(1, 2)], params = all_commands());

/// `clFlush` returns while a command waits for a user event, and the command goes on waiting.
///
/// Spec: OpenCL API, Flush and Finish
fn flush_keeps_wait_list(t: &Test) -> Outcome {
    // One case for all commands, since a driver whose flush blocks takes a timeout to find out.
    let usable = |kind: &&CommandType| t.device().supports(Need::Images) || !kind.uses_images();
    COMMANDS.iter().filter(usable).try_for_each(|kind| waits_for_each(t, kind, true))
}
make_utest!(
    flush_keeps_wait_list,
    requires = [Need::OpenCl(1, 2)],
    known_issue = "clFlush can be read as returning at once, or as free to block until it can issue the commands",
);

/// `clWaitForEvents` waits for all of its events, also across queues, and `clFinish` for all commands.
fn waits_for_all(t: &Test, Row(_, by_events): Row<bool>) -> Outcome {
    let (steps, queues) = ([Steps::new(t)?, Steps::new(t)?], [Queue::new(t, 0)?, Queue::new(t, 0)?]);
    let (mut events, amounts) = ([Handle::event(), Handle::event()], (1..=20).collect::<Vec<u32>>());
    for (index, count) in [(0, 1), (1, 20)] {
        amounts[..count - 1].iter().try_for_each(|&amount| steps[index].take(on(&queues[index]), amount))?;
        steps[index].take(on(&queues[index]).recording(&mut events[index]), count as u32)?;
    }
    if by_events { wait(&[&events[0], &events[1]]) } else { queues.iter().try_for_each(|queue| finish(queue)) }?;
    events.iter().rev().try_for_each(|event| expect_complete(t, "after the wait", event))?;
    steps[0].expect(t, &amounts[..1])?;
    steps[1].expect(t, &amounts)
}
make_utest!(waits_for_all, params = [Row("clWaitForEvents", true), Row("clFinish", false)]);

/// `record` is what a wait for the callback gave.
pub fn expect_called(t: &Test, record: &Data<i32>, status: Want<i32>) -> Outcome {
    let fields = [Want::Exactly(1), status, Want::Undefined];
    t.check(record).title("the callback's calls [0] and status [1]").each(|field| fields[field].clone())
}

/// Each callback runs once, with the status that it was registered for, whether it was registered before
/// or after the event reached that status.
fn event_callback(t: &Test, (status, Row(_, is_early)): (Constant<i32>, Row<bool>)) -> Outcome {
    if status.0 != CL_COMPLETE {
        t.require(Need::OpenCl(1, 2))?;
    }
    let (steps, queue, mut event) = (Steps::new(t)?, Queue::new(t, 0)?, Handle::event());
    let user_event = UserEvent::new(t.context())?;
    steps.take(on(&queue).after(&[user_event.event()]).recording(&mut event), 1)?;
    let register =
        || Ok::<_, cl_utest::Stop>([set_event_callback(&event, status)?, set_event_callback(&event, status)?]);
    let early = is_early.then(register).transpose()?;
    if let Some([callback, _]) = early.as_ref().filter(|_| status.0 != CL_SUBMITTED) {
        cl_utest::let_the_driver_run();
        t.check(callback.record())
            .title("the callback's calls while the command is held")
            .each(|i| (i == 0).then_some(0))?;
    }
    user_event.complete()?;
    finish(&queue)?;
    // Older versions pass the event's status, which may have moved on.
    let latest = if t.device().supports(Need::OpenCl(2, 0)) { status.0 } else { CL_COMPLETE };
    for callback in early.map_or_else(register, Ok)? {
        expect_called(t, callback.wait(), Want::Between(latest, status.0))?;
    }
    steps.expect(t, &[1])
}
make_utest!(
    event_callback,
    requires = [Need::OpenCl(1, 1)],
    params = pairs(
        constant!(CL_SUBMITTED, CL_RUNNING, CL_COMPLETE),
        [Row("registered_early", true), Row("registered_late", false)]
    )
);

/// A released event lives on for the commands that wait for it, and for its callbacks.
fn released_event(t: &Test) -> Outcome {
    let (steps, first, second) = (Steps::new(t)?, Queue::new(t, 0)?, Queue::new(t, 0)?);
    let (user_event, mut event) = (UserEvent::new(t.context())?, Handle::event());
    steps.take(on(&first).after(&[user_event.event()]).recording(&mut event), 1)?;
    steps.take(on(&second).after(&[&event]), 2)?;
    let callback = set_event_callback(&event, constant!(CL_COMPLETE))?;
    event.release()?;
    user_event.complete()?;
    first.flush()?;
    finish(&second)?;
    steps.expect(t, &[1, 2])?;
    expect_called(t, callback.wait(), Want::Exactly(CL_COMPLETE))
}
make_utest!(released_event, requires = [Need::OpenCl(1, 1)]);
