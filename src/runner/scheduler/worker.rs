//! What the scheduler knows of one worker: what it was told to run, and how far it has got.

use super::Cases;
use super::jobs::{Job, Purpose, Run};

/// How many batches are replayed to find the neighbours that a case fails after.
const HISTORY_BATCHES: usize = 4;

#[derive(Default)]
pub enum WorkerState {
    #[default]
    Loading,
    Idle,
    Busy(Assignment),
    Quitting,
}

pub struct Assignment {
    pub purpose: Purpose,
    /// The runs without a result yet.
    pub unfinished: Vec<Run>,
    /// Who is to blame if the worker dies now; the running case comes first.
    pub to_blame: Vec<Run>,
    /// How many of those are running or being built; the rest only share a kernel.
    running: usize,
    /// It has one run.
    pub is_single: bool,
    /// It has one run, in a process that has run nothing else.
    pub is_first: bool,
}

impl Assignment {
    pub fn take_blamed(&mut self) -> Vec<Run> {
        for run in &self.to_blame {
            // A replay may hold a run twice.
            if let Some(position) = self.unfinished.iter().position(|other| other == run) {
                self.unfinished.remove(position);
            }
        }
        std::mem::take(&mut self.to_blame)
    }
}

#[derive(Default)]
pub struct Worker {
    pub state: WorkerState,
    /// Its latest batches.
    pub history: Vec<Vec<Run>>,
    /// The last case that it was given; none while it is fresh.
    pub last_case: Option<String>,
}

impl Worker {
    pub fn is_busy(&self) -> bool {
        matches!(self.state, WorkerState::Busy(_))
    }

    pub fn running(&self) -> &[Run] {
        match &self.state {
            WorkerState::Busy(job) => job.to_blame.get(..job.running).unwrap_or_default(),
            _ => &[],
        }
    }

    /// The run that it replays, while that or what it shares is being built or run.
    pub fn replayed_now(&self) -> Option<Run> {
        match &self.state {
            WorkerState::Busy(Assignment { purpose: Purpose::Replay(run), to_blame, .. }) => {
                to_blame.contains(run).then_some(*run)
            }
            _ => None,
        }
    }

    pub fn assign(&mut self, job: Job, cases: &dyn Cases) {
        let unfinished = job.batches.concat();
        let is_single = unfinished.len() == 1;
        let was_fresh = self.last_case.replace(cases.name(unfinished[unfinished.len() - 1])).is_none();
        if job.purpose != Purpose::Probe {
            self.history.extend(job.batches);
            self.history.drain(..self.history.len().saturating_sub(HISTORY_BATCHES));
        }
        self.state = WorkerState::Busy(Assignment {
            purpose: job.purpose,
            // A worker that dies before it has announced anything must still use up an attempt.
            to_blame: vec![unfinished[0]],
            unfinished,
            running: 0,
            is_single,
            is_first: is_single && was_fresh,
        });
    }

    /// Makes it idle, and gives the state that it was in.
    pub fn end_job(&mut self) -> WorkerState {
        if let (WorkerState::Busy(job), Some(batch)) = (&self.state, self.history.last_mut())
            && job.purpose == Purpose::Verdict
        {
            // A replay must not run what this worker left out.
            batch.retain(|run| !job.unfinished.contains(run));
        }
        std::mem::replace(&mut self.state, WorkerState::Idle)
    }

    pub fn building(&mut self, runs: Vec<Run>) {
        if let WorkerState::Busy(job) = &mut self.state {
            job.running = runs.len();
            job.to_blame = runs;
        }
    }

    pub fn started(&mut self, run: Run, mut neighbours: Vec<Run>) {
        if let WorkerState::Busy(job) = &mut self.state {
            neighbours.retain(|neighbour| job.unfinished.contains(neighbour));
            job.running = 1;
            job.to_blame = [vec![run], neighbours].concat();
        }
    }

    /// A case that has come to its end answers for itself, whoever shared its kernel.
    pub fn ended(&mut self) {
        if let WorkerState::Busy(job) = &mut self.state {
            job.to_blame.truncate(1);
        }
    }
}
