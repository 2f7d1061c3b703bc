//! Drops the statements that have no bearing on the failure, such as launches that passed.

use super::body::{Body, Statement};
use crate::model::trace::HostAction;
use crate::model::{Id, ObjectKind, Role, Status};
use opencl_sys::CL_MEM_READ_ONLY;
use std::collections::HashSet;

/// A launch that passed can leave state behind, in the driver or in a program's variables, so only
/// cases with more statements than this lose theirs.
const KEPT_WHOLE: usize = 60;

/// The statements that a reproducer needs.
pub fn of(body: &Body, status: Status) -> Vec<&Statement> {
    // Anything enqueued may be what crashed or hung. Events and threads tie commands that share no memory, and what a
    // verbatim argument does with an object is not known.
    let has_events = body.statements.iter().flat_map(Statement::ids).any(|id| id.kind == ObjectKind::Event);
    let has_hidden_ties = has_events || body.has_threads || !body.spelled.is_empty();
    if status != Status::Fail || has_hidden_ties || body.statements.len() <= KEPT_WHOLE {
        return body.statements.iter().collect();
    }
    let keep = needed(&body.statements, body.verdict);
    body.statements.iter().zip(keep).filter_map(|(statement, keep)| keep.then_some(statement)).collect()
}

/// Commands on these do not change what later commands compute.
fn is_inert(id: Id) -> bool {
    matches!(id.kind, ObjectKind::Program | ObjectKind::Kernel | ObjectKind::Queue | ObjectKind::Context)
}

/// The memory object that a statement creates, if no kernel may write it.
fn read_only_result(statement: &Statement) -> Option<Id> {
    let Role::Allocate { flags } = statement.role()? else { return None };
    let flags = statement.call()?.argument(flags)?.unsigned()?;
    statement.result().filter(|_| flags & CL_MEM_READ_ONLY != 0)
}

/// Which statements to keep so that those from `first_needed` on behave as they did.
///
/// A launch's arguments were set by earlier statements, so each run of those is judged as one with the statement
/// after it.
fn needed(statements: &[Statement], first_needed: usize) -> Vec<bool> {
    // What a launch prints is in no variable, so everything since the latest capture began may matter.
    let starts_capture = |statement: &Statement| matches!(statement, Statement::Host(HostAction::StartCapture));
    let first_needed = statements.iter().take(first_needed).rposition(starts_capture).unwrap_or(first_needed);
    let read_only: HashSet<Id> = statements.iter().filter_map(read_only_result).collect();
    let indices: Vec<usize> = (0..statements.len()).collect();
    let groups: Vec<&[usize]> = indices.chunk_by(|&a, _| statements[a].role() == Some(Role::SetArgument)).collect();
    let mut keep = vec![false; statements.len()];
    let mut wanted: HashSet<Id> = HashSet::new();
    // A later statement can tie two earlier ones together (a sub-buffer, a map), so repeat to a fixed point.
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for group in groups.iter().rev().filter(|group| !keep[group[0]]).collect::<Vec<_>>() {
            let mentioned: Vec<Id> = group.iter().flat_map(|&index| statements[index].ids()).collect();
            let end = group[group.len() - 1];
            let last = &statements[end];
            let launches = last.role() == Some(Role::Launch);
            let affected: Vec<Id> =
                mentioned.iter().copied().filter(|id| !(is_inert(*id) || launches && read_only.contains(id))).collect();
            let matters = match last.result() {
                Some(id) if is_inert(id) => wanted.contains(&id),
                _ if affected.is_empty() => mentioned.iter().all(|id| wanted.contains(id)),
                _ => affected.iter().any(|id| wanted.contains(id)),
            };
            if matters || matches!(last, Statement::Given(_)) || end >= first_needed {
                group.iter().for_each(|&index| keep[index] = true);
                wanted.extend(mentioned);
                changed = true;
            }
        }
    }
    keep
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::trace::{Argument, Call};

    fn call(role: Option<Role>, arguments: impl IntoIterator<Item = Argument>, result: Option<Id>) -> Statement {
        Statement::Call { call: Call::example(role, arguments, result), thread: 0, accepted: None }
    }

    #[test]
    fn an_earlier_launch_into_another_buffer_is_dropped() {
        let kernel = Id { number: 1, kind: ObjectKind::Kernel };
        let [input, earlier, later] = [2, 3, 4].map(|number| Id { number, kind: ObjectKind::Memory });
        let create = |buffer, flags| call(Some(Role::Allocate { flags: 0 }), [Argument::Unsigned(flags)], Some(buffer));
        let set = |buffer| call(Some(Role::SetArgument), [Argument::Object(kernel), Argument::AddressOf(buffer)], None);
        let launch = || call(Some(Role::Launch), [Argument::Object(kernel)], None);
        let statements = [
            call(None, [], Some(kernel)),
            create(input, CL_MEM_READ_ONLY),
            create(earlier, 0),
            set(input),
            set(earlier),
            launch(),
            create(later, 0),
            set(input),
            set(later),
            launch(),
            call(Some(Role::Enqueue), [Argument::Object(later)], None),
        ];
        let keep = needed(&statements, 10);
        assert_eq!((0..statements.len()).filter(|&index| !keep[index]).collect::<Vec<_>>(), [2, 3, 4, 5]);
    }
}
