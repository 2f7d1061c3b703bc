//! Drops the statements that have no bearing on the verdict, such as launches that passed.

use crate::model::trace::{Argument, Call, HostAction, Script, Statement};
use crate::model::{Id, ObjectKind, Role};
use crate::repro::body::Body;
use crate::repro::calls::{self, Bindings};
use crate::repro::code::Code;
use opencl_sys::{CL_MEM_READ_ONLY, CL_MEM_USE_HOST_PTR};
use std::collections::HashSet;

pub fn calls(body: &mut Body) {
    if body.has_hidden_ties() {
        return;
    }
    let script = &mut body.script;
    if !script.statements.iter().flat_map(Statement::ids).any(|id| id.kind == ObjectKind::Event) {
        drop_after_verdict(script);
    }
    let keep = Pruner::new(script).needed();
    script.retain(|position| keep[position]);
    drop_idle_waits(script);
    drop_launch_events(script);
}

/// Whether there are several launches, which only their arguments tie to one another.
pub fn may_lose_launches(body: &Body) -> bool {
    calls::launches(&body.script).len() > 1 && !body.has_hidden_ties() && is_plain(&body.script)
}

/// All but the waits, so that no command is pending at the end.
fn drop_after_verdict(script: &mut Script) {
    if script.statements.get(script.verdict).is_some_and(|statement| statement.call().is_some()) {
        let known: HashSet<Id> = script.statements[..=script.verdict].iter().flat_map(Statement::ids).collect();
        let is_wait = |it: &Statement| it.role() == Some(Role::Finish) && it.ids().iter().all(|id| known.contains(id));
        let keep: Vec<bool> = script.statements.iter().map(is_wait).collect();
        let verdict = script.verdict;
        script.retain(|position| position <= verdict || keep[position]);
    }
}

/// Those for a queue that can have no command.
fn drop_idle_waits(script: &mut Script) {
    let first_command = script.statements.iter().position(|it| it.call().is_some_and(Call::is_command));
    let is_idle = |position: usize| {
        let is_wait = script.statements[position].role() == Some(Role::Finish);
        is_wait && position != script.verdict && first_command.is_none_or(|first| position < first)
    };
    let keep: Vec<bool> = (0..script.statements.len()).map(|position| !is_idle(position)).collect();
    script.retain(|position| keep[position]);
}

fn drop_launch_events(script: &mut Script) {
    let ids: Vec<Id> = script.statements.iter().flat_map(Statement::ids).collect();
    for statement in &mut script.statements {
        if let Statement::Call { call, .. } = statement
            && let Some((_, last)) = call.arguments.last_mut()
            && let Argument::AddressOf(event @ Id { kind: ObjectKind::LaunchEvent, .. }) = *last
            && ids.iter().filter(|&&id| id == event).count() == 1
        {
            *last = Argument::Null;
        }
    }
}

/// The host data that the driver may reach after the call that was given it, and by calls that do not name it.
fn lent_data(script: &Script) -> HashSet<Id> {
    let lent_by = |statement: &Statement| match statement {
        Statement::Host(HostAction::Store { address, .. }) => address.ids(),
        Statement::Call { call, .. } => {
            let is_copied = |id: &Id| match (call.memory_flags(), call.transfer()) {
                (Some(flags), _) => flags & CL_MEM_USE_HOST_PTR == 0 || Some(*id) != call.contents(),
                (_, Some(transfer)) => transfer.stands_alone || transfer.host != *id,
                _ => call.is_query() || call.arguments.iter().any(|(_, it)| is_value(call, it, *id)),
            };
            call.ids().into_iter().filter(|id| !is_copied(id)).collect()
        }
        _ => Vec::new(),
    };
    script.statements.iter().flat_map(lent_by).filter(|id| id.kind == ObjectKind::HostData).collect()
}

/// Whether the argument gives this data as a value, such as a size or a colour, and not as memory to work on.
fn is_value(call: &Call, argument: &Argument, data: Id) -> bool {
    let takes_values = call.is("clSetKernelArg") || call.image_fill().is_some();
    matches!(*argument, Argument::Data { id, is_typed } if id == data && (is_typed || takes_values))
}

/// Whether commands run in order on one queue, and affect only the memory objects that they are given.
fn is_plain(script: &Script) -> bool {
    let is_plain_call = |call: &Call| match call.result.map(|id| id.kind) {
        Some(ObjectKind::Memory) => call.ids().iter().filter(|id| id.kind == ObjectKind::Memory).count() == 1,
        Some(ObjectKind::Pointer) => call.has_role(Role::Enqueue),
        Some(ObjectKind::Kernel) => call.is("clCreateKernel"),
        Some(ObjectKind::Program) => {
            let code = call.result.and_then(|program| Code::parse(calls::source(script, program)?));
            code.is_some_and(|mut code| {
                code.expand("");
                !code.may_have_variables()
            })
        }
        _ => !call.runs_code() || call.has_role(Role::Launch),
    };
    use ObjectKind::*;
    let is_plain_kind =
        |id: Id| matches!(id.kind, Memory | Pointer | Kernel | Program | Sampler | LaunchEvent | HostData);
    let is_capture = |statement: &Statement| matches!(statement, Statement::Host(HostAction::StartCapture));
    script.statements.iter().flat_map(Statement::ids).all(is_plain_kind)
        && script.calls().all(is_plain_call)
        && lent_data(script).is_empty()
        && !script.statements.iter().any(is_capture)
}

struct Pruner<'a> {
    script: &'a Script,
    is_plain: bool,
    lent: HashSet<Id>,
    launches: Vec<(usize, Bindings)>,
    keep: Vec<bool>,
    /// All that the kept statements mention.
    wanted: HashSet<Id>,
}

impl<'a> Pruner<'a> {
    fn new(script: &'a Script) -> Self {
        let (lent, keep) = (lent_data(script), vec![false; script.statements.len()]);
        Self { script, is_plain: is_plain(script), wanted: lent.clone(), lent, launches: calls::launches(script), keep }
    }

    /// An earlier statement can make a later one matter, as a map does its unmap, so this goes on until none is added.
    fn needed(mut self) -> Vec<bool> {
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for position in (0..self.keep.len()).rev() {
                if !self.keep[position] && (position >= self.script.verdict || self.matters(position)) {
                    (self.keep[position], has_changed) = (true, true);
                    self.wanted.extend(self.script.statements[position].ids());
                }
            }
        }
        self.keep
    }

    fn matters(&self, position: usize) -> bool {
        let statement = &self.script.statements[position];
        match *statement {
            // A command that has to be refused changes nothing.
            Statement::Call { ref call, .. } if statement.must_be_refused() => {
                let is_output = |id: &Id| {
                    id.kind == ObjectKind::Event || Some(*id) == call.result || id.kind == ObjectKind::HostData
                };
                let is_looked_at = |id: &Id| is_output(id) && self.kept_after(position).any(|it| it.ids().contains(id));
                (!call.is_command() || call.ids().iter().any(is_looked_at)) && self.call_matters(call, position)
            }
            Statement::Call { ref call, .. } => self.call_matters(call, position),
            Statement::Host(HostAction::Copy { to: memory, .. } | HostAction::Fill { memory, .. }) => {
                let mut later = self.kept_after(position).filter(|later| !matches!(later, Statement::Host(_)));
                let is_private = memory.kind == ObjectKind::HostData && !self.lent.contains(&memory);
                let is_copied = |it: &Statement| matches!(it, Statement::Host(HostAction::Take { .. }));
                self.wanted.contains(&memory)
                    && (!is_private
                        || later.any(|it| it.ids().contains(&memory))
                        || self.kept_after(position).any(is_copied))
            }
            // A rule may be about the size of an answer, and without that the verdict would hold on any driver.
            Statement::Given(_) if self.script.statements.iter().any(|it| matches!(it, Statement::SameValues)) => true,
            Statement::Given(ref given) => self.sized_query(position, given.memory).is_none_or(|at| self.keep[at]),
            _ => true,
        }
    }

    fn kept_after(&self, position: usize) -> impl Iterator<Item = &Statement> {
        (position + 1..self.keep.len()).filter(|&at| self.keep[at]).map(|at| &self.script.statements[at])
    }

    /// If a premise is only the size of an answer, the position of the query that gets the answer.
    fn sized_query(&self, premise: usize, memory: Id) -> Option<usize> {
        let statements = &self.script.statements;
        let first = statements[..premise].iter().rev().find_map(Statement::call).filter(|call| call.is_query())?;
        let (position, second) = (premise..statements.len()).find_map(|at| Some((at, statements[at].call()?)))?;
        let question = first.arguments.len().checked_sub(3)?;
        let is_same = first.function == second.function && first.arguments[..question] == second.arguments[..question];
        (is_same && first.host_data(question + 2) == Some(memory)).then_some(position)
    }

    fn call_matters(&self, call: &Call, position: usize) -> bool {
        let is_wanted = |id: Option<Id>| id.is_none_or(|id| self.wanted.contains(&id));
        let touches =
            |kinds: &[ObjectKind]| call.ids().iter().any(|id| kinds.contains(&id.kind) && is_wanted(Some(*id)));
        let mut later = self.script.statements[position..].iter().filter_map(Statement::role);
        match (call.function.role, call.result.map(|id| id.kind)) {
            _ if call.is_query() => {
                let gives_object = call.arguments.iter().any(|(_, it)| matches!(it, Argument::AddressOf(_)));
                gives_object || touches(&[ObjectKind::HostData])
            }
            // While a program has kernels, it cannot be built again.
            (_, Some(ObjectKind::Kernel)) if call.is("clCreateKernel") => {
                let program = call.object(0);
                let mut later = self.kept_after(position).filter_map(Statement::call);
                is_wanted(call.result) || later.any(|it| it.object(0) == program && !it.is("clCreateKernel"))
            }
            (Some(Role::Allocate { .. } | Role::TakeSource), _) | (_, Some(ObjectKind::Sampler)) => {
                is_wanted(call.result)
            }
            _ if call.is("clCreateCommandQueue") => is_wanted(call.result),
            (Some(Role::Build), _) => is_wanted(call.object(0)),
            (Some(Role::Finish), _) => {
                call.ids().iter().all(|&queue| queue.is_of_session() || is_wanted(Some(queue)))
                    || later.any(|role| role == Role::Replay)
            }
            (Some(Role::SetArgument), _) => {
                let mut users = self.launches.iter().filter(|(_, bound)| bound.values().any(|&at| at == position));
                // An answer, such as the size of its local memory, can depend on a kernel's arguments.
                let mut later = self.kept_after(position).filter_map(Statement::call);
                let is_queried = later.any(|it| it.is_query() && it.object(0) == call.object(0));
                match self.is_plain && !is_queried && users.clone().next().is_some() {
                    true => users.any(|&(launch, _)| self.keep[launch]),
                    false => is_wanted(call.object(0)),
                }
            }
            (Some(Role::Launch), _) if self.is_plain => {
                touches(&[ObjectKind::LaunchEvent]) || self.writes_wanted(position)
            }
            (Some(Role::Enqueue), _) if self.is_plain => match call.transfer().filter(|transfer| transfer.is_read) {
                Some(read) => is_wanted(Some(read.host)),
                None => touches(&[ObjectKind::Memory, ObjectKind::Pointer]),
            },
            _ => true,
        }
    }

    fn writes_wanted(&self, launch: usize) -> bool {
        let bound = self.launches.iter().filter(|(position, _)| *position == launch).flat_map(|(_, it)| it.values());
        let objects = bound.filter_map(|&position| self.script.statements[position].call()?.object(3));
        let flags = |object| self.script.creation(object).and_then(Call::memory_flags);
        objects.filter(|it| self.wanted.contains(it)).filter_map(flags).any(|flags| flags & CL_MEM_READ_ONLY == 0)
    }
}
