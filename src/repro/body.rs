//! Works out from a trace what its reproducer has to do, and what shows the failure.

use crate::model::trace::{Action, Argument, Call, Contents, Hint, HostAction, Script, Separable, Statement, Step};
use crate::model::{Id, Role, Status, Type, Want};
use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

/// In bytes. A larger array is filled when the program runs, so that it takes no room in the executable.
const LARGEST_FOLDED: usize = 1 << 20;

#[derive(Clone, Default)]
pub struct Body {
    pub script: Script,
    /// The objects that a verbatim argument may name.
    pub spelled: BTreeSet<Id>,
    pub has_threads: bool,
    pub hints: Hints,
    /// How it differs from the case, where the failure's message would otherwise mislead.
    pub remark: Option<String>,
}

/// What the trace's [`Hint`]s have said.
#[derive(Clone, Default)]
pub struct Hints {
    pub elements: HashMap<Id, Type>,
    pub guard_bands: HashMap<Id, usize>,
    pub parts: HashMap<Id, u32>,
    /// Of the last launch.
    pub separable: Option<Separable>,
    separable_next: Option<Separable>,
    recent_givens: Vec<Id>,
    /// The memory that was given, and no longer matters.
    past_givens: BTreeSet<Id>,
    pub rests_on: Option<(Id, Vec<Range<usize>>)>,
    pub wanted: Option<Vec<Want<u64>>>,
}

impl Hints {
    fn add(&mut self, hint: Hint) {
        match hint {
            Hint::GivensBegin => self.recent_givens.clear(),
            Hint::GivensEnd => self.past_givens.extend(self.recent_givens.drain(..)),
            Hint::Holds(buffer, element) => _ = self.elements.insert(buffer, element),
            Hint::GuardBand(buffer, start) => _ = self.guard_bands.insert(buffer, start),
            Hint::Part(kernel, number) => _ = self.parts.insert(kernel, number),
            Hint::Separable(parts) => self.separable_next = Some(parts),
            Hint::RestsOn(object, bytes) => self.rests_on = Some((object, bytes)),
            Hint::Wanted(wants) => self.wanted = Some(wants),
        }
    }
}

struct Observation {
    contents: Contents,
    /// How many statements came before it.
    position: usize,
}

#[derive(Default)]
struct Thread {
    /// The position of its latest call.
    latest_call: Option<usize>,
    /// Its latest step, if that was the release of a dropped object.
    release: Option<Call>,
    /// The position of a call whose status no passed check has accounted for. Clean-up calls may follow it.
    suspect: Option<usize>,
    /// The positions of its calls that were refused since its latest check.
    refused: Vec<usize>,
}

impl Body {
    /// None if the steps do not show the failure.
    pub fn from_steps(steps: Vec<Step>, status: Status) -> Option<Self> {
        let mut body = Self::up_to_verdict(steps, status)?;
        let is_past =
            |it: &Statement| matches!(it, Statement::Given(given) if body.hints.past_givens.contains(&given.memory));
        let keep: Vec<bool> = body.script.statements.iter().map(|statement| !is_past(statement)).collect();
        body.script.retain(|position| keep[position]);
        body.fold_first_writes();
        Some(body)
    }

    /// Whether the order of threads, a callback or a verbatim argument ties calls in ways that they do not show.
    pub fn has_hidden_ties(&self) -> bool {
        let is_opaque = |argument: &Argument| matches!(argument, Argument::HostFunction(_) | Argument::Verbatim { .. });
        self.has_threads || self.script.calls().any(|call| call.arguments.iter().any(|(_, it)| is_opaque(it)))
    }

    /// What the host writes to an array before anything has seen it becomes the array's initial contents.
    fn fold_first_writes(&mut self) {
        let (mut seen, mut keep) = (BTreeSet::new(), Vec::new());
        let Script { statements, host_data, .. } = &mut self.script;
        let places: HashMap<Id, usize> = host_data.iter().zip(0..).map(|(data, place)| (data.id, place)).collect();
        for statement in statements.iter() {
            let is_unseen =
                |id: &Id| !seen.contains(id) && places.get(id).is_some_and(|&at| host_data[at].size <= LARGEST_FOLDED);
            let write = match *statement {
                Statement::Host(HostAction::Fill { memory, offset, size, byte }) if is_unseen(&memory) => {
                    Some((memory, offset, vec![byte; size]))
                }
                Statement::Host(HostAction::Copy { to, offset, from }) if is_unseen(&to) => {
                    places.get(&from).map(|&at| (to, offset, host_data[at].all_bytes()))
                }
                _ => None,
            };
            keep.push(write.is_none());
            let Some((memory, offset, bytes)) = write else {
                seen.extend(statement.ids());
                continue;
            };
            let data = &mut host_data[places[&memory]];
            data.bytes.resize(data.size, 0);
            data.bytes[offset..][..bytes.len()].copy_from_slice(&bytes);
        }
        self.script.retain(|position| keep[position]);
    }

    fn up_to_verdict(steps: Vec<Step>, status: Status) -> Option<Self> {
        let mut body = Self::default();
        let mut observations: Vec<Observation> = Vec::new();
        let mut threads: Vec<Thread> = Vec::new();
        let mut dropped_kernels: Vec<Call> = Vec::new();
        for Step { thread: number, action } in steps {
            body.has_threads |= number > 0;
            threads.resize_with(threads.len().max(number + 1), Thread::default);
            let thread = &mut threads[number];
            let release = thread.release.take();
            if !matches!(action, Action::Refused) {
                dropped_kernels.extend(release.clone().filter(|call| call.is("clReleaseKernel")));
            }
            // A right driver refuses to build a program that still has kernels.
            if matches!(&action, Action::Call(call) if body.is_rebuild(call)) {
                dropped_kernels.drain(..).for_each(|call| body.push_call(call, number));
            }
            let position = body.script.statements.len();
            if matches!(action, Action::Passed(_) | Action::Mismatch(..) | Action::RuleBroken) {
                body.tolerate_refusals(thread);
            }
            if matches!(action, Action::Passed(_)) {
                (body.hints.rests_on, body.hints.wanted) = (None, None);
            }
            match action {
                Action::Allocate(data) => body.script.host_data.push(data),
                Action::Hint(hint) => body.hints.add(hint),
                Action::Call(call) => {
                    if call.function.role == Some(Role::Launch) {
                        observations.clear();
                        body.hints.separable = body.hints.separable_next.take();
                    }
                    body.push_call(call, number);
                    thread.latest_call = Some(position);
                }
                Action::Release(call) => thread.release = Some(call),
                // A compiler warns of a size of 0.
                Action::Host(HostAction::Fill { size: 0, .. }) => {}
                Action::Host(action) => body.script.statements.push(Statement::Host(action)),
                Action::Spelled(id) => body.spelled.extend(Some(id).filter(|id| !id.is_of_session())),
                Action::Refused => {
                    let refused = if release.is_some() { Some(position) } else { thread.latest_call };
                    thread.suspect = thread.suspect.or(refused);
                    thread.refused.extend(refused.filter(|_| release.is_none()));
                    release.into_iter().for_each(|call| body.push_call(call, number));
                }
                Action::ExpectStatus(codes) => {
                    thread.suspect = thread.suspect.or(thread.latest_call);
                    if let Some(Statement::Call { accepted, .. }) =
                        thread.latest_call.map(|at| &mut body.script.statements[at])
                    {
                        *accepted = Some(codes);
                    }
                }
                Action::Given(contents) => {
                    body.hints.recent_givens.push(contents.memory);
                    body.hints.past_givens.remove(&contents.memory);
                    body.script.statements.push(Statement::Given(contents));
                }
                Action::Observed(contents) => observations.push(Observation { contents, position }),
                Action::Passed(Some(memory)) => observations.retain(|seen| seen.contents.memory != memory),
                Action::Passed(None) => thread.suspect = None,
                Action::Mismatch(memory, expectations) => {
                    observations.retain(|seen| Some(seen.contents.memory) != memory);
                    return Some(body.conclude(observations, expectations.into_iter().map(Statement::Expect)));
                }
                Action::RuleBroken => return body.same_values_fail(observations),
                Action::Failed(_) => {}
            }
        }
        if matches!(status, Status::Pass | Status::Crash | Status::Timeout) {
            for thread in &mut threads {
                // The call that never returned may be one that a right driver refuses.
                thread.refused.extend(thread.latest_call.filter(|_| status != Status::Pass));
                body.tolerate_refusals(thread);
            }
        }
        let suspect = threads.iter().filter_map(|thread| thread.suspect).min();
        if status == Status::Fail && suspect.is_none() {
            return body.same_values_fail(observations);
        }
        body.script.verdict = suspect.or(threads.iter().filter_map(|thread| thread.latest_call).max()).unwrap_or(0);
        // A release that nothing follows may be what crashed or hung.
        for (number, thread) in threads.into_iter().enumerate() {
            thread.release.into_iter().for_each(|call| body.push_call(call, number));
        }
        Some(body)
    }

    fn is_rebuild(&self, call: &Call) -> bool {
        let builds = |call: &Call| matches!(call.function.role, Some(Role::Build | Role::Compile));
        builds(call) && self.script.calls().any(|earlier| builds(earlier) && earlier.object(0) == call.object(0))
    }

    /// The thread has gone on past these errors, so they are not its failure.
    fn tolerate_refusals(&mut self, thread: &mut Thread) {
        for position in thread.refused.drain(..) {
            if let Statement::Call { accepted: accepted @ None, .. } = &mut self.script.statements[position] {
                *accepted = Some(Vec::new());
                thread.suspect.take_if(|suspect| *suspect == position);
            }
        }
    }

    fn push_call(&mut self, call: Call, thread: usize) {
        self.script.statements.push(Statement::Call { call, thread, accepted: None });
    }

    /// For a failure that the host worked out from what it observed; none if no observation is on record.
    fn same_values_fail(self, observations: Vec<Observation>) -> Option<Self> {
        let has_premise = self.script.statements.iter().any(|statement| matches!(statement, Statement::Given(_)));
        (has_premise || !observations.is_empty()).then(|| self.conclude(observations, [Statement::SameValues]))
    }

    /// Expected values can rest on what the device reported, such as its sub-group layout. On a
    /// device that reports something else they say nothing, so the program then passes.
    fn conclude(mut self, premises: Vec<Observation>, verdict: impl IntoIterator<Item = Statement>) -> Self {
        for premise in premises.into_iter().rev() {
            self.script.statements.insert(premise.position, Statement::Given(premise.contents));
        }
        self.script.verdict = self.script.statements.len();
        self.script.statements.extend(verdict);
        self
    }
}
