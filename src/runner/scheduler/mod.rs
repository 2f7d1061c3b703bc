//! Decides what runs where, and whose fault a failure is.
//!
//! The [`Scheduler`] is a state machine with no clock and no process: it is told what happened and answers with what
//! to do. docs/architecture.md shows its states.

mod breakage;
mod jobs;
mod loading;
mod runs;
mod shared_failure;
#[cfg(test)]
mod simulation;
mod worker;

pub use jobs::{Run, WorkerId, batches};
pub use runs::Settled;

use crate::model::{CaseResult, LOADING, Note, PROBE, TEARDOWN};
use breakage::Breakage;
use jobs::{Place, Purpose};
use loading::Loading;
use runs::{Attempt, Runs};
use std::collections::{BTreeMap, BTreeSet};
use worker::{Worker, WorkerState};

/// The run of the probe, which is none of the selected cases.
pub const PROBE_RUN: Run = Run::MAX;

/// What the scheduler asks about the cases behind its runs.
pub trait Cases {
    fn name(&self, run: Run) -> String;
    /// Whether this failure has to be seen alone before it counts.
    fn needs_retry(&self, run: Run, result: &CaseResult) -> bool;
    fn is_unexpected(&self, run: Run, result: &CaseResult) -> bool;
}

#[derive(Clone, Copy, Default)]
pub struct Policy {
    /// Each batch gets a process that has run nothing.
    pub fresh_processes: bool,
    /// A failure is seen alone even where that is not needed to judge it, as only then is it traced.
    pub wants_traces: bool,
    /// A failure's retry must not wait behind the rest of the queue.
    pub fails_fast: bool,
    pub stops_if_broken: bool,
}

pub enum Input {
    /// Start workers for this many batches, before there is any work.
    Connect(usize),
    /// The runs are numbered from 0.
    Begin {
        batches: Vec<Vec<Run>>,
        policy: Policy,
    },
    Worker(WorkerId, Report),
    /// Give up what is left of the work. Idle workers stay.
    Stop,
    /// Let every worker release its context and end.
    Dismiss,
}

/// What has happened to one worker.
pub enum Report {
    Loaded,
    NoDevice(String),
    /// These runs' kernels are being built as one program.
    Building(Vec<Run>),
    BuildFailed(CaseResult),
    /// `neighbours` are the other runs that use the same kernel.
    Started {
        run: Run,
        neighbours: Vec<Run>,
    },
    Ended {
        result: CaseResult,
        shared_program: bool,
        usable: bool,
    },
    /// The step that its next report ends took over half the time limit.
    Slow,
    JobDone {
        has_grown: bool,
    },
    /// It has released its context and ended as it should.
    Exited,
    /// It crashed or hung. The result ends with that, after the checks that had failed by then.
    Lost(CaseResult),
}

pub enum Action {
    Spawn(WorkerId),
    Run {
        id: WorkerId,
        batches: Vec<Vec<Run>>,
        /// Each step of this job may take several times the time limit.
        has_extended_limit: bool,
        /// If the job is slow, the worker may end it before its last cases, which idle workers can then share.
        may_end_early: bool,
    },
    Quit(WorkerId),
    /// The scheduler has forgotten this worker; end it if it still lives.
    Remove(WorkerId),
    Settle(Settled),
}

#[derive(Default)]
pub struct Scheduler {
    /// The most workers at a time.
    pub limit: usize,
    workers: BTreeMap<WorkerId, Worker>,
    spawned: usize,
    /// The workers that [`Input::Connect`] wants, until one has loaded.
    connecting: usize,
    policy: Policy,
    runs: Runs,
    loading: Loading,
    breakage: Breakage,
    /// The first of each name.
    driver_failures: BTreeMap<&'static str, CaseResult>,
    actions: Vec<Action>,
}

impl Scheduler {
    pub fn on(&mut self, input: Input, cases: &dyn Cases) -> Vec<Action> {
        match input {
            Input::Connect(batches) => self.connecting = batches.max(1),
            Input::Begin { batches, policy } => self.begin(batches, policy),
            Input::Worker(id, report) => self.hear(id, report, cases),
            Input::Stop => self.stop(),
            Input::Dismiss => self.dismiss(),
        }
        if self.breakage.is_broken() {
            self.stop();
        } else if self.is_exhausted() && !self.runs.queue.is_empty() {
            self.abandon(cases);
        }
        self.dispatch(cases);
        let settled = self.breakage.pass_on(std::mem::take(&mut self.runs.settled));
        self.actions.extend(settled.into_iter().map(Action::Settle));
        std::mem::take(&mut self.actions)
    }

    /// Nothing is queued or running.
    pub fn is_done(&self) -> bool {
        self.runs.queue.is_empty() && !self.workers.values().any(Worker::is_busy)
    }

    /// It has no worker, and can get none.
    pub fn is_exhausted(&self) -> bool {
        self.workers.is_empty() && self.loading.is_pointless()
    }

    /// The driver has failed the probe.
    pub fn is_broken_throughout(&self) -> bool {
        self.breakage.is_broken()
    }

    /// Why the latest worker that found no device did not.
    pub fn no_device(&self) -> Option<&str> {
        self.loading.no_device()
    }

    /// The runs that are to blame if the machine goes down now.
    pub fn running(&self) -> BTreeSet<Run> {
        self.workers.values().flat_map(Worker::running).copied().filter(|&run| run != PROBE_RUN).collect()
    }

    /// What went wrong outside the selected cases, by the name of its result.
    pub fn take_driver_failures(&mut self) -> BTreeMap<&'static str, CaseResult> {
        std::mem::take(&mut self.driver_failures)
    }

    fn begin(&mut self, batches: Vec<Vec<Run>>, policy: Policy) {
        self.policy = policy;
        self.breakage.begin(batches.iter().map(Vec::len).sum(), policy.stops_if_broken);
        self.runs = Runs::new(batches, policy);
        // Runs are numbered anew.
        self.workers.values_mut().for_each(|worker| worker.history.clear());
    }

    fn hear(&mut self, id: WorkerId, report: Report, cases: &dyn Cases) {
        let Some(worker) = self.workers.get_mut(&id) else { return };
        match report {
            Report::Loaded => {
                worker.state = WorkerState::Idle;
                self.loading.succeeded();
                self.connecting = 0;
            }
            Report::NoDevice(reason) => {
                self.loading.found_no_device(reason);
                self.remove(id, cases);
            }
            Report::Building(runs) => worker.building(runs),
            Report::Started { run, neighbours } => worker.started(run, neighbours),
            Report::BuildFailed(result) => self.blame(id, result, true, cases),
            Report::Ended { result, shared_program, usable } => {
                worker.ended();
                self.blame(id, result, shared_program, cases);
                if !usable {
                    self.remove(id, cases);
                }
            }
            Report::Slow => {
                if let Some(run) = worker.replayed_now() {
                    self.runs.replay_was_slow(run);
                }
            }
            Report::JobDone { has_grown } => {
                let left = worker.end_job();
                self.take_back(left, cases);
                if has_grown {
                    self.quit(id);
                }
            }
            Report::Exited => self.remove(id, cases),
            Report::Lost(result) => self.lost(id, result, cases),
        }
    }

    fn lost(&mut self, id: WorkerId, result: CaseResult, cases: &dyn Cases) {
        let worker = &self.workers[&id];
        match &worker.state {
            WorkerState::Loading => {
                self.loading.failed();
                self.driver_failures.entry(LOADING).or_insert(result.noting(Note::WhileLoading));
            }
            WorkerState::Busy(job) if !job.to_blame.is_empty() => self.blame(id, result, false, cases),
            _ => {
                let note = Note::WhileReleasing { last_case: worker.last_case.clone() };
                self.driver_failures.entry(TEARDOWN).or_insert(result.noting(note));
            }
        }
        self.remove(id, cases);
    }

    /// Gives a result to the runs that the worker was busy with.
    fn blame(&mut self, id: WorkerId, mut result: CaseResult, shared_program: bool, cases: &dyn Cases) {
        let Some(Worker { state: WorkerState::Busy(job), history, .. }) = self.workers.get_mut(&id) else { return };
        let blamed = job.take_blamed();
        let Some(&first) = blamed.first() else { return };
        match job.purpose {
            Purpose::Probe => {
                job.purpose = Purpose::Served;
                if let Some(failure) = self.breakage.probed(result, &mut self.runs.queue) {
                    self.driver_failures.insert(PROBE, failure);
                }
            }
            // An earlier batch may have held it too, and dropped it.
            Purpose::Replay(run) if blamed.contains(&run) && !job.unfinished.contains(&run) => {
                job.purpose = Purpose::Served;
                self.runs.replayed(run, Some(&result), cases);
                // Nobody would hear of what went wrong in the rest.
                if !job.unfinished.is_empty() {
                    self.remove(id, cases);
                }
            }
            Purpose::Replay(_) | Purpose::Served => {}
            Purpose::Verdict if blamed.len() > 1 => {
                // The checks that had failed were one member's, and will be seen again.
                result.failures.drain(..result.fatal_failure().unwrap_or(0));
                self.breakage.saw_failure(&result, || cases.name(first), &mut self.runs.queue);
                self.runs.failed_together(blamed, result, history.clone(), cases);
            }
            Purpose::Verdict => {
                let needs_retry = result.has_failed() && cases.needs_retry(first, &result);
                if result.has_failed() && cases.is_unexpected(first, &result) {
                    self.breakage.saw_failure(&result, || cases.name(first), &mut self.runs.queue);
                }
                let (is_single, is_first) = (job.is_single, job.is_first);
                let attempt = Attempt { worker: id, history, is_single, is_first, shared_program, needs_retry };
                self.runs.ended(first, result, &attempt, cases);
            }
        }
    }

    fn remove(&mut self, id: WorkerId, cases: &dyn Cases) {
        let Some(worker) = self.workers.remove(&id) else { return };
        self.actions.push(Action::Remove(id));
        if !matches!(worker.state, WorkerState::Loading) {
            self.loading.context_freed();
        }
        self.take_back(worker.state, cases);
    }

    /// Deals with what a job has left undone.
    fn take_back(&mut self, state: WorkerState, cases: &dyn Cases) {
        let WorkerState::Busy(job) = state else { return };
        match job.purpose {
            Purpose::Verdict => {
                let busy = self.workers.values().filter(|worker| worker.is_busy()).count();
                self.runs.put_back(&job.unfinished, self.limit.saturating_sub(busy));
            }
            Purpose::Replay(run) => self.runs.replayed(run, None, cases),
            Purpose::Probe => self.breakage.call_off(),
            Purpose::Served => {}
        }
    }

    fn quit(&mut self, id: WorkerId) {
        self.workers.entry(id).and_modify(|worker| worker.state = WorkerState::Quitting);
        self.actions.push(Action::Quit(id));
    }

    fn forget(&mut self, unwanted: impl Fn(&Worker) -> bool) {
        let removed = self.workers.extract_if(.., |_, worker| unwanted(worker));
        self.actions.extend(removed.map(|(id, _)| Action::Remove(id)));
    }

    fn stop(&mut self) {
        self.connecting = 0;
        self.runs.queue.clear();
        self.breakage.call_off();
        self.forget(Worker::is_busy);
    }

    fn dismiss(&mut self) {
        self.stop();
        self.forget(|worker| matches!(worker.state, WorkerState::Loading));
        self.idle().into_iter().for_each(|id| self.quit(id));
    }

    /// The driver no longer loads. The cases that never ran get no result.
    fn abandon(&mut self, cases: &dyn Cases) {
        if let Some(reason) = self.loading.no_device() {
            let result = CaseResult::from(crate::model::Cause::Other(reason.to_owned()));
            self.driver_failures.entry(LOADING).or_insert(result.noting(Note::WhileLoading));
        }
        self.runs.abandon(cases);
        self.breakage.call_off();
    }

    fn idle(&self) -> Vec<WorkerId> {
        let idle = self.workers.iter().filter(|(_, worker)| matches!(worker.state, WorkerState::Idle));
        idle.map(|(&id, _)| id).collect()
    }

    /// Gives idle workers jobs, and replaces those that stand in the way of a job that needs another.
    fn dispatch(&mut self, cases: &dyn Cases) {
        let in_transit = |worker: &&Worker| matches!(worker.state, WorkerState::Loading | WorkerState::Quitting);
        let mut coming = self.workers.values().filter(in_transit).count();
        let is_only_worker = self.workers.len() == 1;
        for id in self.idle() {
            let (queue, worker) = (&mut self.runs.queue, self.workers.get_mut(&id).expect("it is idle"));
            let is_urgent = self.policy.fails_fast || queue.front().is_some_and(|job| job.purpose == Purpose::Probe);
            // With no other worker on its way, an urgent job would wait behind all that this one may run.
            let reach = if is_urgent && coming == 0 { 1 } else { usize::MAX };
            let position = queue.iter().take(reach).position(|job| job.place.admits(id, worker));
            if let Some(job) = position.and_then(|position| queue.remove(position)) {
                let has_extended_limit =
                    matches!(job.purpose, Purpose::Replay(run) if self.runs.replays_shared_hang(run));
                let may_end_early = job.purpose == Purpose::Verdict && self.limit > 1;
                self.actions.push(Action::Run { id, batches: job.batches.clone(), has_extended_limit, may_end_early });
                worker.assign(job, cases);
            } else if queue.iter().filter(|job| is_only_worker || job.place == Place::Fresh).nth(coming).is_some() {
                self.quit(id);
                coming += 1;
            }
        }
        self.spawn();
    }

    /// Starts workers until one is loading for each waiting job, or there is no room.
    fn spawn(&mut self) {
        let loading = self.workers.values().filter(|worker| matches!(worker.state, WorkerState::Loading)).count();
        let wanted = self.runs.queue.len().max(self.connecting).saturating_sub(loading);
        let room = if self.loading.is_pointless() { 0 } else { self.limit.saturating_sub(self.workers.len()) };
        for _ in 0..wanted.min(room) {
            self.spawned += 1;
            self.workers.insert(self.spawned, Worker::default());
            self.actions.push(Action::Spawn(self.spawned));
        }
    }
}
