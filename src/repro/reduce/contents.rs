//! Leaves the contents of memory zero where the verdict does not rest on them.

use super::ELEMENTS;
use crate::model::trace::{HostAction, Script, Statement};
use crate::model::{Id, ObjectKind};
use crate::repro::body::Body;
use std::collections::HashSet;

pub fn clear(body: &mut Body) {
    if body.has_hidden_ties() {
        return;
    }
    if !contents_matter(&body.script) {
        clear_all(&mut body.script);
    } else if let Some((object, bytes)) = &body.hints.rests_on
        && let Some(data) = body.script.creation(*object).and_then(|call| call.contents())
        && let Some(data) = body.script.data_mut(data)
    {
        let is_needed = |at: &usize| bytes.iter().take(ELEMENTS).any(|range| range.contains(at));
        data.bytes.iter_mut().zip(0..).filter(|(_, at)| !is_needed(at)).for_each(|(byte, _)| *byte = 0);
    }
}

/// Whether a kernel may run, or more is checked than statuses and the answers to queries.
fn contents_matter(script: &Script) -> bool {
    let answers: HashSet<Id> = script.calls().filter(|call| call.is_query()).flat_map(|call| call.ids()).collect();
    let is_answer = |id: &Id| id.kind == ObjectKind::HostData && answers.contains(id);
    script.statements.iter().any(|statement| match statement {
        Statement::Call { call, .. } => call.runs_code() && !statement.must_be_refused(),
        Statement::Given(_) | Statement::Expect(_) => !statement.ids().first().is_some_and(is_answer),
        Statement::Host(_) | Statement::SameValues => false,
    })
}

fn clear_all(script: &mut Script) {
    let payloads: HashSet<Id> = script.calls().filter_map(|call| call.payload()).collect();
    script.host_data.iter_mut().filter(|data| payloads.contains(&data.id)).for_each(|data| data.bytes.clear());
    // A blocking write also waits for the commands before it.
    let mut has_commands = false;
    let mut is_needed = |(position, statement): (usize, &Statement)| match statement {
        Statement::Call { call, accepted: None, .. }
            if position < script.verdict && !has_commands && call.transfer().is_some_and(|it| it.stands_alone) =>
        {
            false
        }
        Statement::Call { call, .. } => {
            has_commands |= call.is_command();
            true
        }
        Statement::Host(HostAction::Copy { to, .. }) => to.kind != ObjectKind::Pointer && !payloads.contains(to),
        _ => true,
    };
    let keep: Vec<bool> = script.statements.iter().enumerate().map(&mut is_needed).collect();
    script.retain(|position| keep[position]);
}
