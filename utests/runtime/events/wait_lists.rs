//! Wait lists that each command has to refuse.
//!
//! Kernel: runtime/steps.cl take_step
//! Spec: OpenCL API, Event Objects

use crate::runtime::commands::{CommandType, Group, offered};
use crate::support::events::was_given_with_error;
use crate::support::tables::{Row, pairs};
use cl_utest::api::{UserEvent, create_context, finish, on};
use cl_utest::sys::*;
use cl_utest::{Handle, Named, Need, Outcome, Stop, Test, make_utest};

#[derive(Clone, Copy, PartialEq)]
enum Mistake {
    CountWithoutList,
    ListWithoutCount,
    NullEvent,
    OtherContext,
}

const MISTAKES: [Row<Mistake>; 4] = [
    Row("count_without_list", Mistake::CountWithoutList),
    Row("list_without_count", Mistake::ListWithoutCount),
    Row("null_event", Mistake::NullEvent),
    Row("event_of_other_context", Mistake::OtherContext),
];

/// Commands share a case, since a driver that checks no wait list would crash once for each.
const GROUPS: [Group; 4] = [
    Row("launches", CommandType::launches),
    Row("memory_objects", |kind| !kind.launches() && !kind.uses_svm()),
    Row("svm_copies", |kind| kind.code == CL_COMMAND_SVM_MEMCPY),
    Row("svm", |kind| kind.uses_svm() && kind.code != CL_COMMAND_SVM_MEMCPY),
];

/// A command refuses a wait list that is not valid, and then gives no event and has no effect.
///
/// Table: MISTAKES
fn bad_wait_list(t: &Test, (Row(_, mistake), Row(_, group)): (Row<Mistake>, Group)) -> Outcome {
    let mut kinds = offered(t, group)?;
    // Its list of errors has none for this mistake.
    kinds.retain(|kind| !(mistake == Mistake::OtherContext && kind.code == CL_COMMAND_SVM_FREE));
    let other_context = (mistake == Mistake::OtherContext).then(|| create_context(t.device())).transpose()?;
    let (good, null) = (UserEvent::completed(t.context())?, Handle::event());
    let foreign = other_context.as_ref().map(UserEvent::completed).transpose()?;
    let code = if foreign.is_some() { CL_INVALID_CONTEXT } else { CL_INVALID_EVENT_WAIT_LIST };
    for kind in kinds {
        let (fixture, mut event, name) = (kind.prepare(t)?, Handle::event(), kind.name());
        let command = on(t.queue()).recording(&mut event);
        let command = match mistake {
            Mistake::CountWithoutList => command.miscounted(),
            Mistake::ListWithoutCount => command.after(&[good.event()]).miscounted(),
            _ => command.after(&[good.event(), foreign.as_ref().map_or(&null, UserEvent::event)]),
        };
        let outcome = kind.enqueue(&fixture, command);
        let returned = if let Err(Stop::Refused { code, .. }) = outcome { code } else { CL_SUCCESS };
        // The first check is one that a reproducer can make. The second names the command, and lets the others go on.
        match t.expect_error(outcome, &[code]) {
            Ok(()) | Err(Stop::Failed) => t.expect_eq(&format!("the code of {name}"), returned, code)?,
            Err(other) => return Err(other),
        }
        finish(t.queue())?;
        if returned != CL_SUCCESS {
            let gave_event = was_given_with_error(t, event);
            t.expect_eq(&format!("whether the refused {name} gave an event"), gave_event, false)?;
            fixture.expect_not_done(t, &format!("the target of the refused {name}"))?;
        }
        fixture.clean_up()?;
    }
    Ok(())
}
make_utest!(bad_wait_list, requires = [Need::OpenCl(1, 2)], harm = ErrorCode, params = pairs(MISTAKES, GROUPS));
