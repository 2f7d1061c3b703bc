//! Works out from a trace what its reproducer has to do, and what shows the failure.

use crate::model::trace::{Action, Call, Contents, Expectation, HostAction, HostData, Step};
use crate::model::{Id, Role, Status};
use std::collections::{BTreeSet, HashMap};

pub enum Statement {
    Call {
        call: Call,
        thread: usize,
        /// The statuses that the call may return, if the case has checked them. Otherwise it has to succeed.
        /// None are listed where the case went on without looking at an error, and then any will do.
        accepted: Option<Vec<i32>>,
    },
    Host(HostAction),
    /// The program passes at once unless the memory holds this.
    Given(Contents),
    Expect(Expectation),
    /// The program fails if it gets here, since it has then seen all the values that broke a rule.
    SameValues,
}

impl Statement {
    pub fn call(&self) -> Option<&Call> {
        if let Self::Call { call, .. } = self { Some(call) } else { None }
    }

    pub fn role(&self) -> Option<Role> {
        self.call()?.function.role
    }

    /// The object that the statement brings about.
    pub fn result(&self) -> Option<Id> {
        if let Self::Host(HostAction::Take { object, .. }) = self { Some(*object) } else { self.call()?.result }
    }

    /// Less those that every reproducer has.
    pub fn ids(&self) -> Vec<Id> {
        let mut ids = match self {
            Self::Call { call, .. } => call.ids(),
            Self::Host(action) => action.ids(),
            Self::Given(contents) => vec![contents.memory],
            Self::Expect(expectation) => expectation.ids(),
            Self::SameValues => Vec::new(),
        };
        ids.retain(|id| !id.is_of_session());
        ids
    }
}

#[derive(Default)]
pub struct Body {
    pub statements: Vec<Statement>,
    /// Where the statements that show the failure begin.
    pub verdict: usize,
    pub host_data: HashMap<Id, HostData>,
    /// The objects that a verbatim argument may name.
    pub spelled: BTreeSet<Id>,
    pub has_threads: bool,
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
        let mut body = Self::default();
        let mut observations: Vec<Observation> = Vec::new();
        let mut threads: Vec<Thread> = Vec::new();
        for Step { thread: number, action } in steps {
            body.has_threads |= number > 0;
            threads.resize_with(threads.len().max(number + 1), Thread::default);
            let (thread, position) = (&mut threads[number], body.statements.len());
            let release = thread.release.take();
            if matches!(action, Action::Passed(_) | Action::Mismatch(..) | Action::RuleBroken) {
                body.tolerate_refusals(thread);
            }
            match action {
                Action::Allocate(data) => _ = body.host_data.insert(data.id, data),
                Action::Call(call) => {
                    if call.function.role == Some(Role::Launch) {
                        observations.clear();
                    }
                    body.push_call(call, number);
                    thread.latest_call = Some(position);
                }
                Action::Release(call) => thread.release = Some(call),
                // A compiler warns of a size of 0.
                Action::Host(HostAction::Fill { size: 0, .. }) => {}
                Action::Host(action) => body.statements.push(Statement::Host(action)),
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
                        thread.latest_call.map(|at| &mut body.statements[at])
                    {
                        *accepted = Some(codes);
                    }
                }
                Action::Given(contents) => body.statements.push(Statement::Given(contents)),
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
        body.verdict = suspect.or(threads.iter().filter_map(|thread| thread.latest_call).max()).unwrap_or(0);
        // A release that nothing follows may be what crashed or hung.
        for (number, thread) in threads.into_iter().enumerate() {
            thread.release.into_iter().for_each(|call| body.push_call(call, number));
        }
        Some(body)
    }

    /// The thread has gone on past these errors, so they are not its failure.
    fn tolerate_refusals(&mut self, thread: &mut Thread) {
        for position in thread.refused.drain(..) {
            if let Statement::Call { accepted: accepted @ None, .. } = &mut self.statements[position] {
                *accepted = Some(Vec::new());
                thread.suspect.take_if(|suspect| *suspect == position);
            }
        }
    }

    fn push_call(&mut self, call: Call, thread: usize) {
        self.statements.push(Statement::Call { call, thread, accepted: None });
    }

    /// For a failure that the host worked out from what it observed; none if no observation is on record.
    fn same_values_fail(self, observations: Vec<Observation>) -> Option<Self> {
        let has_premise = self.statements.iter().any(|statement| matches!(statement, Statement::Given(_)));
        (has_premise || !observations.is_empty()).then(|| self.conclude(observations, [Statement::SameValues]))
    }

    /// Expected values can rest on what the device reported, such as its sub-group layout. On a
    /// device that reports something else they say nothing, so the program then passes.
    fn conclude(mut self, premises: Vec<Observation>, verdict: impl IntoIterator<Item = Statement>) -> Self {
        for premise in premises.into_iter().rev() {
            self.statements.insert(premise.position, Statement::Given(premise.contents));
        }
        self.verdict = self.statements.len();
        self.statements.extend(verdict);
        self
    }
}
