//! The status of events, and calls that may fail once a command has.

use cl_utest::api::Info;
use cl_utest::sys::CL_EVENT_COMMAND_EXECUTION_STATUS;
use cl_utest::{Handle, Outcome, Stop, Test, Want, constant};

pub fn expect_status(t: &Test, when: &str, event: &Handle, want: Want<i32>) -> Outcome {
    let status = Info::Event(event).get::<i32>(constant!(CL_EVENT_COMMAND_EXECUTION_STATUS))?;
    t.check(&status).title(format!("the execution status {when}")).each(|_| want.clone())
}

/// For calls that a driver may refuse, such as any in a context whose command has failed.
pub fn unless_refused(outcome: Outcome) -> Outcome {
    if matches!(outcome, Err(Stop::Refused { .. })) { Ok(()) } else { outcome }
}

/// Whether a call that was refused has given this event all the same. Whatever is there is not released.
pub fn was_given_with_error(t: &Test, event: Handle) -> bool {
    let was_given = !std::mem::ManuallyDrop::new(event).raw().is_null();
    if was_given {
        // The driver may still list the event of a command that it has freed, and crash on it at exit.
        t.may_spoil_process();
    }
    was_given
}
