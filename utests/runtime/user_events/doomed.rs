//! Commands that are to be terminated.
//!
//! Once a command has been terminated, a driver may refuse any call on its context. So each case has a context of its
//! own, and takes an error for an answer. What a driver may not do is run the command, or leave it waiting for ever.

use super::ERROR;
use crate::runtime::commands::{CommandType, Fixture, Home};
use crate::support::events::{expect_status, unless_refused};
use crate::support::tables::Row;
use cl_utest::api::{
    UserEvent, build_program, create_context, create_kernel, create_queue, finish, flush, on, poll, program_with_source,
};
use cl_utest::sys::*;
use cl_utest::{Handle, Named, Outcome, Result, Test, Want};

/// A context that a case may spoil.
pub struct Doomed {
    /// No command in it is terminated.
    queue: Handle,
    pub context: Handle,
}

impl Doomed {
    pub fn new(t: &Test) -> Result<Self> {
        let context = create_context(t.device())?;
        Ok(Self { queue: create_queue(&context, t.device(), 0)?, context })
    }

    fn fixture(&self, kind: &CommandType, kernel: Option<&Handle>) -> Result<Fixture<'_>> {
        Fixture::new(kind, Home { context: &self.context, queue: &self.queue }, kernel.map(Handle::retain).transpose()?)
    }

    pub fn kernel(&self, t: &Test) -> Result<Handle> {
        let program = program_with_source(&self.context, &[&t.kernel_text("runtime/steps")?], &[])?;
        build_program(&program, &[], None, None)?;
        create_kernel(&program, "take_step")
    }
}

/// A command, with a queue to itself so that only its wait list can hold it back.
pub struct Victim<'d> {
    pub name: String,
    pub kind: &'static CommandType,
    /// NULL unless the command has been accepted.
    pub event: Handle,
    pub queue: Handle,
    pub fixture: Fixture<'d>,
}

impl<'d> Victim<'d> {
    pub fn new(
        t: &Test,
        doomed: &'d Doomed,
        kind: &'static CommandType,
        order: Row<u64>,
        kernel: Option<&Handle>,
    ) -> Result<Self> {
        let (queue, fixture) =
            (create_queue(&doomed.context, t.device(), order.value())?, doomed.fixture(kind, kernel)?);
        Ok(Self { name: format!("{} ({})", kind.name(), order.name()), kind, event: Handle::event(), queue, fixture })
    }

    pub fn enqueue(&mut self, wait_list: &[&Handle]) -> Outcome {
        self.kind.enqueue(&self.fixture, on(&self.queue).after(wait_list).recording(&mut self.event))
    }
}

/// Checks that the commands end with an error and have no effect. After a wrong status the case ends, since a wait might
/// then hang.
pub fn expect_terminated(t: &Test, victims: &[Victim]) -> Outcome {
    victims.iter().try_for_each(|victim| unless_refused(flush(&victim.queue)))?;
    let accepted: Vec<&Victim> = victims.iter().filter(|victim| !victim.event.raw().is_null()).collect();
    poll(&accepted.iter().map(|victim| &victim.event).collect::<Vec<_>>());
    let expect_error = |Victim { name, event, .. }: &Victim| {
        unless_refused(t.premise(|| expect_status(t, &format!("of {name}"), event, Want::Between(i32::MIN, -1))))
    };
    accepted.into_iter().map(expect_error).collect::<Vec<Outcome>>().into_iter().collect::<Outcome>()?;
    for Victim { name, queue, fixture, .. } in victims {
        unless_refused(finish(queue))?;
        unless_refused(fixture.expect_not_done(t, &format!("the target of {name}")))?;
    }
    Ok(())
}

/// Whether the user event fails before the commands are enqueued.
pub const MOMENTS: [Row<bool>; 2] = [Row("failed_before_enqueue", true), Row("failed_after_enqueue", false)];

/// Has `enqueue` put commands behind a user event that fails. Behind one that has failed already, they may be refused.
pub fn behind_failure(
    t: &Test,
    doomed: &Doomed,
    is_early: bool,
    count: usize,
    mut enqueue: impl FnMut(usize, &Handle) -> Outcome,
) -> Outcome {
    let user_event = UserEvent::new(&doomed.context)?;
    let fail = || t.expect_error(user_event.set_status(ERROR), &[CL_SUCCESS]);
    if is_early {
        fail()?;
        (0..count).try_for_each(|index| unless_refused(enqueue(index, user_event.event())))
    } else {
        (0..count).try_for_each(|index| enqueue(index, user_event.event()))?;
        fail()
    }
}
