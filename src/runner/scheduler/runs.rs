//! Takes each run from its first attempt to its one result.
//!
//! A case that fails beside others is tried alone, in another process. If the failure does not come again there, the
//! case is replayed with its neighbours: failing again makes it a failure beside them, and passing makes it a flake.
//! When a shared program or kernel fails as a whole, it is split until the culprits stand alone.

use super::jobs::{Job, Place, Purpose, Run, WorkerId, expedite};
use super::shared_failure::{SharedFailure, accounts_for};
use super::{Cases, Policy};
use crate::model::{CaseResult, Kind, Note, Replay};
use std::collections::VecDeque;

/// Up to this many members of a shared failure are tried one by one; more are split in four.
const TRIED_SINGLY: usize = 12;

#[derive(Default)]
enum RunState {
    /// Queued or running, with nothing against it.
    #[default]
    Open,
    /// It failed beside others, and is to run alone.
    Retrying(Box<Suspicion>),
    /// Alone it gave this result, which does not account for the suspicion. It is to run with its neighbours again.
    Replaying(Box<Suspicion>, Box<CaseResult>),
    /// It has its result, but may yet have to carry a shared failure.
    Held(Box<Settled>),
    Settled,
}

/// A failure that was seen beside other cases.
struct Suspicion {
    result: CaseResult,
    /// The batches that led to it.
    history: Vec<Vec<Run>>,
    /// The runs that shared the program or kernel, if that failed as a whole.
    members: Vec<Run>,
    /// In the replay, the same work took most of the time limit or more, and ended.
    is_slow: bool,
}

impl Suspicion {
    fn is_shared_hang(&self) -> bool {
        !self.members.is_empty() && self.result.has(Kind::Hang)
    }

    /// The result of a case that did not fail like this alone.
    fn into_result(self, run: Run, replay: Replay, cases: &dyn Cases) -> CaseResult {
        let mut others = self.history.concat();
        let position = others.iter().rposition(|&other| other == run).unwrap_or(0);
        others[..position].reverse();
        others.retain(|other| !self.members.contains(other));
        let names = |runs: &[Run]| runs.iter().filter(|&&other| other != run).map(|&other| cases.name(other)).collect();
        let note = Note::Neighbours { built_with: names(&self.members), beside: names(&others), replay };
        if replay == Replay::FailedAgain { self.result } else { self.result.into_rare() }.noting(note)
    }
}

/// The circumstances in which a run ended.
pub struct Attempt<'a> {
    pub worker: WorkerId,
    /// The worker's latest batches, ending with this run's.
    pub history: &'a [Vec<Run>],
    /// Alone in its job, and so traced if reproducers are wanted.
    pub is_single: bool,
    /// Nothing else had run in the process.
    pub is_first: bool,
    /// Its program held other cases' kernels.
    pub shared_program: bool,
    pub needs_retry: bool,
}

pub struct Settled {
    pub run: Run,
    pub result: CaseResult,
    /// The run's trace file shows this result.
    pub traced: bool,
}

#[derive(Default)]
pub struct Runs {
    pub queue: VecDeque<Job>,
    pub settled: Vec<Settled>,
    states: Vec<RunState>,
    /// A failure among the members of another comes after it.
    shared_failures: Vec<SharedFailure>,
    wants_traces: bool,
}

impl Runs {
    pub fn new(batches: Vec<Vec<Run>>, policy: Policy) -> Self {
        let place = if policy.fresh_processes { Place::Fresh } else { Place::Anywhere };
        Self {
            states: batches.iter().flatten().map(|_| RunState::Open).collect(),
            queue: batches.into_iter().map(|batch| Job::verdicts(batch, place)).collect(),
            wants_traces: policy.wants_traces,
            ..Self::default()
        }
    }

    /// Returns what a worker left undone, in a part for each free worker that would else have no job. It goes behind
    /// the retries, whose verdict may end the run.
    pub fn put_back(&mut self, runs: &[Run], free_workers: usize) {
        let parts = free_workers.saturating_sub(self.queue.len()).max(1);
        let is_urgent = |job: &&Job| job.place != Place::Anywhere || job.purpose != Purpose::Verdict;
        let position = self.queue.iter().take_while(is_urgent).count();
        for part in runs.chunks(runs.len().div_ceil(parts).max(1)).rev() {
            self.queue.insert(position, Job::verdicts(part.into(), Place::Anywhere));
        }
    }

    pub fn ended(&mut self, run: Run, result: CaseResult, attempt: &Attempt, cases: &dyn Cases) {
        let suspicion = match std::mem::take(&mut self.states[run]) {
            RunState::Retrying(suspicion) => Some(suspicion),
            _ => None,
        };
        if result.has_failed() && !self.is_conclusive(&result, attempt, suspicion.is_some()) {
            let place = if result.fatal_failure().is_some() { Place::Fresh } else { Place::NotOn(attempt.worker) };
            // A crash outweighs the wrong value that was being retried.
            let earlier = suspicion.filter(|suspicion| suspicion.result.fatal_failure().is_some());
            let history = attempt.history.to_vec();
            let latest = || Box::new(Suspicion { result, history, members: Vec::new(), is_slow: false });
            self.states[run] = RunState::Retrying(earlier.unwrap_or_else(latest));
            return expedite(&mut self.queue, Job::verdicts(vec![run], place));
        }
        match suspicion.filter(|suspicion| !accounts_for(&result, &suspicion.result)) {
            Some(suspicion) => self.replay(run, suspicion, result),
            None => self.conclude(Settled { run, result, traced: attempt.is_single }, cases),
        }
    }

    /// Whether a failure counts without another attempt.
    fn is_conclusive(&self, result: &CaseResult, attempt: &Attempt, is_retry: bool) -> bool {
        if self.wants_traces && !attempt.is_single {
            return false;
        }
        // A crash may come of what any earlier case did to the process, even in a second one.
        let seen_in_two_workers = is_retry && result.fatal_failure().is_none();
        let is_its_own = !attempt.shared_program && (attempt.is_first || seen_in_two_workers);
        is_its_own || !attempt.needs_retry
    }

    fn replay(&mut self, run: Run, suspicion: Box<Suspicion>, alone: CaseResult) {
        let batches = suspicion.history.clone();
        expedite(&mut self.queue, Job { batches, place: Place::Fresh, purpose: Purpose::Replay(run) });
        self.states[run] = RunState::Replaying(suspicion, Box::new(alone));
    }

    /// A compiler can take far longer over a shared kernel than over all of its parts, so such a replay needs more time.
    pub fn replays_shared_hang(&self, run: Run) -> bool {
        matches!(&self.states[run], RunState::Replaying(suspicion, _) if suspicion.is_shared_hang())
    }

    pub fn replay_was_slow(&mut self, run: Run) {
        if let RunState::Replaying(suspicion, _) = &mut self.states[run] {
            suspicion.is_slow = true;
        }
    }

    /// `again` is absent if the replay never reached the run.
    pub fn replayed(&mut self, run: Run, again: Option<&CaseResult>, cases: &dyn Cases) {
        let RunState::Replaying(suspicion, alone) = std::mem::take(&mut self.states[run]) else {
            unreachable!("a replay has one answer")
        };
        let replay = match again {
            Some(again) if accounts_for(again, &suspicion.result) => Replay::FailedAgain,
            Some(_) => Replay::Passed,
            None => Replay::Inconclusive,
        };
        if replay == Replay::Passed && suspicion.is_shared_hang() && suspicion.is_slow {
            return self.conclude(Settled { run, result: *alone, traced: false }, cases);
        }
        let mut result = suspicion.into_result(run, replay, cases);
        result.add_steady(alone.failures);
        self.conclude(Settled { run, result, traced: false }, cases);
    }

    /// A program or kernel that these runs share has failed, crashed or hung.
    pub fn failed_together(
        &mut self,
        members: Vec<Run>,
        result: CaseResult,
        history: Vec<Vec<Run>>,
        cases: &dyn Cases,
    ) {
        // The search for a wider failure goes on as the search for this one.
        let is_narrowed =
            |wider: &SharedFailure| wider.awaited.contains(&members[0]) && accounts_for(&result, &wider.result);
        while let Some(wider) = self.shared_failures.iter().rposition(is_narrowed) {
            self.close(wider, cases);
        }
        let size = if members.len() <= TRIED_SINGLY { 1 } else { members.len().div_ceil(4) };
        for part in members.chunks(size).rev() {
            expedite(&mut self.queue, Job::verdicts(part.into(), Place::Anywhere));
        }
        self.shared_failures.push(SharedFailure::new(result, members, history));
    }

    /// Shows a run's result to the shared failures that await it, the narrowest first, and then settles it.
    fn conclude(&mut self, own: Settled, cases: &dyn Cases) {
        let run = own.run;
        while let Some(index) = self.shared_failures.iter().rposition(|shared| shared.awaited.contains(&run)) {
            let shared = &mut self.shared_failures[index];
            shared.awaited.retain(|&other| other != run);
            shared.seconds += own.result.seconds;
            let (is_explained, is_carrier) = (shared.is_explained_by(&own.result), shared.carrier() == run);
            if is_carrier && !is_explained {
                self.states[run] = RunState::Held(Box::new(own));
                return self.close_if_complete(index, cases);
            }
            if is_explained { self.close(index, cases) } else { self.close_if_complete(index, cases) }
        }
        self.states[run] = RunState::Settled;
        self.settled.push(own);
    }

    /// Takes the result of a shared failure's carrier, if that is waiting for this failure.
    fn take_held(&mut self, shared: &SharedFailure) -> Option<Settled> {
        let carrier = shared.carrier();
        if shared.awaited.contains(&carrier) {
            return None;
        }
        match std::mem::take(&mut self.states[carrier]) {
            RunState::Held(own) => Some(*own),
            other => {
                self.states[carrier] = other;
                None
            }
        }
    }

    /// Drops a shared failure that something accounts for.
    fn close(&mut self, index: usize, cases: &dyn Cases) {
        let shared = self.shared_failures.remove(index);
        if let Some(own) = self.take_held(&shared) {
            self.conclude(own, cases);
        }
    }

    /// Once no member is left that could account for a shared failure, its carrier answers for it.
    fn close_if_complete(&mut self, index: usize, cases: &dyn Cases) {
        if !self.shared_failures[index].awaited.is_empty() {
            return;
        }
        if self.shared_failures[index].was_only_slow() {
            return self.close(index, cases);
        }
        let shared = self.shared_failures.remove(index);
        let own = self.take_held(&shared).expect("a carrier is held from its result on");
        let SharedFailure { result, history, members, .. } = shared;
        let suspicion = Suspicion { result, history, members, is_slow: false };
        self.replay(own.run, Box::new(suspicion), own.result);
    }

    /// No worker will come. What has been seen to fail is reported, as it may be what took the device down.
    pub fn abandon(&mut self, cases: &dyn Cases) {
        let mut results: Vec<Option<CaseResult>> = Vec::new();
        for (run, state) in std::mem::take(&mut self.states).into_iter().enumerate() {
            results.push(match state {
                RunState::Open | RunState::Settled => None,
                RunState::Retrying(suspicion) => Some(suspicion.result.noting(Note::NotRetried)),
                RunState::Replaying(suspicion, alone) => {
                    let mut result = suspicion.into_result(run, Replay::Inconclusive, cases);
                    result.add_steady(alone.failures);
                    Some(result)
                }
                RunState::Held(own) => Some(own.result),
            });
        }
        for shared in std::mem::take(&mut self.shared_failures) {
            let own = results[shared.carrier()].get_or_insert_default();
            own.add_steady(shared.result.failures);
            own.output += &shared.result.output;
            own.notes.push(Note::NotRetried);
        }
        let known = results.into_iter().enumerate().filter_map(|(run, result)| Some((run, result?)));
        self.settled.extend(known.map(|(run, result)| Settled { run, result, traced: false }));
        self.queue.clear();
    }
}
