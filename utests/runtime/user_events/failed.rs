//! Commands behind an event that has failed.
//!
//! Kernel: none
//! Spec: OpenCL API, Event Objects

use super::ERROR;
use super::doomed::{Doomed, MOMENTS, Victim, behind_failure, expect_terminated};
use crate::runtime::commands::{CommandType, Group, of_type, offered};
use crate::runtime::events::expect_called;
use crate::runtime::fixtures::{IN_ORDER, OUT_OF_ORDER};
use crate::support::events::unless_refused;
use crate::support::tables::{Row, pairs};
use cl_utest::api::{Info, UserEvent, create_context, on, set_event_callback, wait};
use cl_utest::sys::*;
use cl_utest::{Callback, Handle, Need, Outcome, Result, Test, Want, constant, make_utest};

fn migrates(kind: &CommandType) -> bool {
    kind.code == CL_COMMAND_MIGRATE_MEM_OBJECTS
}

/// Commands share a case, since a context can take seconds to create.
const GROUPS: [Group; 4] = [
    Row("launches", CommandType::launches),
    Row("transfers", |kind| !kind.launches() && !migrates(kind) && !kind.uses_svm()),
    Row("migration", migrates),
    Row("svm", CommandType::uses_svm),
];

/// No command runs behind a user event that fails, though the rest of its wait list is complete.
///
/// Kernel: runtime/steps.cl take_step
/// Table: GROUPS
fn terminated(t: &Test, (Row(_, group), Row(_, is_early)): (Group, Row<bool>)) -> Outcome {
    let (kinds, doomed) = (offered(t, group)?, Doomed::new(t)?);
    let kernel = kinds[0].launches().then(|| doomed.kernel(t)).transpose()?;
    let properties = t.device().info::<u64>(CL_DEVICE_QUEUE_PROPERTIES)?;
    let mut victims = pairs(kinds, [IN_ORDER, OUT_OF_ORDER])
        .into_iter()
        .filter(|(_, order)| order.value() & !properties == 0)
        .map(|(kind, order)| Victim::new(t, &doomed, kind, order, kernel.as_ref()))
        .collect::<Result<Vec<_>>>()?;
    let complete = UserEvent::completed(&doomed.context)?;
    behind_failure(t, &doomed, is_early, victims.len(), |index, failing| {
        victims[index].enqueue(&[complete.event(), failing, complete.event()])
    })?;
    expect_terminated(t, &victims)
}
make_utest!(terminated, requires = [Need::OpenCl(1, 2)], params = pairs(GROUPS, MOMENTS));

/// A write behind an event that has already failed is refused, or it is terminated and a wait for it says so.
fn event_failed_before_enqueue(t: &Test) -> Outcome {
    let doomed = Doomed::new(t)?;
    let mut victims = [Victim::new(t, &doomed, of_type(CL_COMMAND_WRITE_BUFFER), IN_ORDER, None)?];
    behind_failure(t, &doomed, true, 1, |_, failed| victims[0].enqueue(&[failed]))?;
    expect_terminated(t, &victims)?;
    let [Victim { event, .. }] = &victims;
    if event.raw().is_null() {
        return Ok(());
    }
    t.expect_error(wait(&[event]), &[CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST])
}
make_utest!(event_failed_before_enqueue, requires = [Need::OpenCl(1, 1)]);

const CHAIN: [u32; 5] =
    [CL_COMMAND_COPY_BUFFER, CL_COMMAND_MARKER, CL_COMMAND_WRITE_BUFFER, CL_COMMAND_BARRIER, CL_COMMAND_READ_BUFFER];

fn chain<'d>(t: &Test, doomed: &'d Doomed) -> Result<Vec<Victim<'d>>> {
    CHAIN.into_iter().map(|code| Victim::new(t, doomed, of_type(code), IN_ORDER, None)).collect()
}

/// A failure passes from command to command, also where each waits for the two before it.
fn failure_passes_down(t: &Test, Row(_, shares_queue): Row<bool>) -> Outcome {
    let doomed = Doomed::new(t)?;
    let mut victims = chain(t, &doomed)?;
    for index in (1..victims.len()).filter(|_| shares_queue) {
        victims[index].queue = victims[0].queue.retain()?;
    }
    behind_failure(t, &doomed, false, CHAIN.len(), |index, failing| {
        let (earlier, rest) = victims.split_at_mut(index);
        let two_before: Vec<&Handle> = earlier.iter().rev().take(2).map(|victim| &victim.event).collect();
        rest[0].enqueue(&if index == 0 { vec![failing] } else { two_before })
    })?;
    expect_terminated(t, &victims)
}
make_utest!(
    failure_passes_down,
    requires = [Need::OpenCl(1, 2)],
    params = [Row("one_queue", true), Row("across_queues", false)]
);

/// A command that one event terminates stays so when another event of its wait list completes or fails later, also if
/// the host does not hold the command's event.
fn failure_beside_pending_event(t: &Test) -> Outcome {
    let doomed = Doomed::new(t)?;
    let (mut victims, unnamed) = (chain(t, &doomed)?, chain(t, &doomed)?);
    let (completing, failing_too) = (UserEvent::new(&doomed.context)?, UserEvent::new(&doomed.context)?);
    behind_failure(t, &doomed, false, CHAIN.len(), |index, failing| {
        let Victim { kind, queue, fixture, .. } = &unnamed[index];
        let wait_list = [completing.event(), failing, failing_too.event()];
        kind.enqueue(fixture, on(queue).after(&wait_list))?;
        victims[index].enqueue(&wait_list)
    })?;
    unless_refused(completing.complete())?;
    unless_refused(failing_too.set_status(ERROR))?;
    expect_terminated(t, &victims)?;
    expect_terminated(t, &unnamed)
}
make_utest!(failure_beside_pending_event, requires = [Need::OpenCl(1, 2)]);

/// A blocking command behind an event that has failed returns `CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST`.
fn blocking_behind_failure(t: &Test) -> Outcome {
    // Each needs a context of its own. One case has them all, since a driver that never ends such a command takes a
    // timeout to find out.
    let kinds = offered(t, CommandType::can_block)?;
    for kind in kinds.into_iter().take(if t.thorough() { usize::MAX } else { 1 }) {
        let doomed = Doomed::new(t)?;
        let (victim, failed) = (Victim::new(t, &doomed, kind, IN_ORDER, None)?, UserEvent::new(&doomed.context)?);
        failed.set_status(ERROR)?;
        let outcome = kind.enqueue_blocking(&victim.fixture, on(&victim.queue).after(&[failed.event()]));
        t.expect_error(outcome, &[CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST])?;
        expect_terminated(t, &[victim])?;
    }
    Ok(())
}
make_utest!(blocking_behind_failure, requires = [Need::OpenCl(1, 2)]);

/// Each completion callback of a user event that fails gets an error.
fn failed_user_event_callbacks(t: &Test, Row(_, is_early): Row<bool>) -> Outcome {
    let context = create_context(t.device())?;
    let user_event = UserEvent::new(&context)?;
    let register = || (0..3).map(|_| set_event_callback(user_event.event(), constant!(CL_COMPLETE))).collect();
    let early: Option<Vec<Callback>> = is_early.then(register).transpose()?;
    user_event.set_status(ERROR)?;
    let callbacks = early.map_or_else(register, Ok)?;
    callbacks.iter().try_for_each(|callback| {
        t.premise(|| expect_called(t, callback.wait_while_busy(), Want::Between(i32::MIN, -1)))
    })
}
make_utest!(
    failed_user_event_callbacks,
    requires = [Need::OpenCl(1, 1)],
    params = [Row("registered_early", true), Row("registered_late", false)]
);

/// A command that was terminated has no times.
///
/// Spec: OpenCL API, Profiling Operations on Memory Objects and Kernels
fn profiling_of_terminated(t: &Test) -> Outcome {
    let (doomed, profiling) = (Doomed::new(t)?, Row("profiling", CL_QUEUE_PROFILING_ENABLE));
    let mut victims = [Victim::new(t, &doomed, of_type(CL_COMMAND_COPY_BUFFER), profiling, None)?];
    behind_failure(t, &doomed, false, 1, |_, failing| victims[0].enqueue(&[failing]))?;
    expect_terminated(t, &victims)?;
    let answer = Info::Profiling(&victims[0].event).get_into(constant!(CL_PROFILING_COMMAND_END), 8);
    // Any error will do, since the context may be gone.
    unless_refused(answer.and_then(|time| t.expect_error(Ok(time), &[CL_PROFILING_INFO_NOT_AVAILABLE])))
}
make_utest!(
    profiling_of_terminated,
    requires = [Need::OpenCl(1, 1)],
    known_issue =
        "a terminated command is not complete and so has no times, but calls in its context are implementation-defined"
);
