//! Waits, callbacks and user events.

use super::Info;
use crate::cl::{state, trace};
use crate::model::trace::{Action, HostAction};
use crate::{Callback, Constant, Handle, Outcome, Result, call, constant, create, untraced};
use opencl_sys::{CL_COMPLETE, CL_EVENT_COMMAND_EXECUTION_STATUS};
use std::cell::Cell;
use std::time::Duration;

/// `clWaitForEvents`.
pub fn wait(events: &[&Handle]) -> Outcome {
    // SAFETY: the count is that of the list.
    unsafe { call!(clWaitForEvents(events.len() as u32, events)) }
}

/// Polls until each event has completed or failed, for two seconds at most, and tells whether all have. For commands
/// that a faulty driver never ends, where [`wait`] would hang. Their queues must have been flushed.
pub fn poll(events: &[&Handle]) -> bool {
    const PAUSE: Duration = Duration::from_millis(1);
    const MOST_POLLS: usize = 2000;
    // A reproducer cannot poll.
    trace::record(|| Action::Host(HostAction::Sleep(Duration::from_millis(500))));
    let status = |event| untraced(|| Info::Event(event).value::<i32>(constant!(CL_EVENT_COMMAND_EXECUTION_STATUS)));
    (0..MOST_POLLS).any(|_| {
        let is_any_left = events.iter().any(|event| status(event).is_ok_and(|status| status > CL_COMPLETE));
        if is_any_left {
            std::thread::sleep(PAUSE);
        }
        !is_any_left
    })
}

/// `clSetEventCallback`.
pub fn set_event_callback(event: &Handle, status: Constant<i32>) -> Result<Callback> {
    let callback = Callback::default();
    // SAFETY: the callback gets its own record.
    unsafe { call!(clSetEventCallback(event, status, &callback, &callback)) }.map(|()| callback)
}

/// A user event. It completes at the latest when dropped, so that a failing case leaves no queue blocked.
pub struct UserEvent {
    event: Handle,
    is_set: Cell<bool>,
}

impl UserEvent {
    /// `clCreateUserEvent`.
    pub fn new(context: &Handle) -> Result<Self> {
        // SAFETY: no host memory is passed.
        Ok(Self { event: unsafe { create!(clCreateUserEvent(context)) }?, is_set: Cell::new(false) })
    }

    /// One that has already completed.
    pub fn completed(context: &Handle) -> Result<Self> {
        let event = Self::new(context)?;
        event.complete().map(|()| event)
    }

    /// The event, for a wait list or a query.
    pub fn event(&self) -> &Handle {
        &self.event
    }

    /// Sets the status to `CL_COMPLETE`.
    pub fn complete(&self) -> Outcome {
        self.set_status(CL_COMPLETE)
    }

    /// `clSetUserEventStatus`.
    pub fn set_status(&self, status: i32) -> Outcome {
        state::current().may_spoil_process |= status < CL_COMPLETE;
        // SAFETY: no host memory is passed.
        unsafe { call!(clSetUserEventStatus(&self.event, status)) }
            .inspect(|()| self.is_set.set(self.is_set.get() || status <= CL_COMPLETE))
    }
}

impl Drop for UserEvent {
    fn drop(&mut self) {
        if !self.is_set.get() {
            // A driver that refuses this fails the cases of user events.
            let _ = untraced(|| self.complete());
        }
    }
}
