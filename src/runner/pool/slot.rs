//! What the supervisor knows of one worker: what it was told to run, and how far it has got.

use crate::report::Record;
use crate::runner::environment::Environment;
use crate::runner::process::Process;
use crate::runner::protocol::{Order, Run};
use crate::runner::results::Sink;
use crate::runner::schedule::{Attempt, Job, Place, Schedule, WorkerId};
use std::time::{Duration, Instant};

/// How many batches are replayed to find the company that a case fails in.
const HISTORY_BATCHES: usize = 4;
/// In bytes. Drivers keep something of each program, and the one under test may leak.
const MOST_GROWTH: u64 = 512 << 20;

pub enum Phase {
    Loading,
    Idle,
    Busy(Assignment),
    Quitting { closed: bool },
}

pub struct Assignment {
    /// The runs without a result yet.
    pub unfinished: Vec<Run>,
    /// Who is to blame if the worker dies now; the running case comes first.
    pub current: Vec<Run>,
    /// How many of `current` are running or being built; the rest only share a kernel.
    pub running: usize,
    pub replay_of: Option<Run>,
    pub single: bool,
    /// Single, and in a process that has run nothing else.
    pub first: bool,
}

pub struct Worker {
    pub id: WorkerId,
    pub process: Process,
    pub phase: Phase,
    pub phase_began: Instant,
    pub last_heard: Instant,
    pub history: Vec<Vec<Run>>,
    /// The last case that it was given; none while it is fresh.
    pub last_case: Option<String>,
    /// The bytes that it held after its first job, which loaded the driver's compiler.
    first_resident: Option<u64>,
}

impl Worker {
    pub fn loading(id: WorkerId, process: Process) -> Self {
        let (now, (history, last_case, first_resident)) = (Instant::now(), Default::default());
        Self {
            id,
            process,
            phase: Phase::Loading,
            phase_began: now,
            last_heard: now,
            history,
            last_case,
            first_resident,
        }
    }

    pub fn is_busy(&self) -> bool {
        matches!(self.phase, Phase::Busy(_))
    }

    /// Ends its job. If it has grown too much, it makes way for a new worker.
    pub fn finished(&mut self, resident: u64) {
        if resident > *self.first_resident.get_or_insert(resident) + MOST_GROWTH {
            self.quit();
        } else {
            self.enter(Phase::Idle);
        }
    }

    pub fn enter(&mut self, phase: Phase) -> Duration {
        self.phase = phase;
        self.last_heard = Instant::now();
        std::mem::replace(&mut self.phase_began, self.last_heard).elapsed()
    }

    pub fn quit(&mut self) {
        self.process.send(&Order::Quit);
        self.enter(Phase::Quitting { closed: false });
    }

    pub fn running(&self) -> &[Run] {
        match &self.phase {
            Phase::Busy(job) => job.current.get(..job.running).unwrap_or_default(),
            _ => &[],
        }
    }

    pub fn may_run(&self, job: &Job) -> bool {
        match job.place {
            Place::Anywhere => true,
            Place::NotOn(other) => other != self.id,
            Place::Fresh => self.last_case.is_none(),
        }
    }
}

pub fn assign(worker: &mut Worker, job: Job, schedule: &Schedule, environment: &Environment) {
    let unfinished = job.batches.concat();
    let single = unfinished.len() == 1;
    let named = |batch: &Vec<Run>| batch.iter().map(|&run| (run, schedule.entry(run).clone())).collect();
    let trace = environment.trace_file(unfinished[0]).filter(|_| single);
    worker.process.send(&Order::Run { batches: job.batches.iter().map(named).collect(), trace });
    worker.history.extend(job.batches);
    worker.history.drain(..worker.history.len().saturating_sub(HISTORY_BATCHES));
    let last_case = schedule.entry(unfinished[unfinished.len() - 1]).name.clone();
    let first = worker.last_case.replace(last_case).is_none() && single;
    worker.enter(Phase::Busy(Assignment {
        // A worker that dies before it has announced anything must still use up an attempt.
        current: vec![unfinished[0]],
        unfinished,
        running: 0,
        replay_of: job.replay_of,
        single,
        first,
    }));
}

/// Gives a result to the runs that the worker was busy with.
pub fn blame(worker: &mut Worker, record: Record, shared: bool, schedule: &mut Schedule, sink: Option<&dyn Sink>) {
    let Phase::Busy(job) = &mut worker.phase else { return };
    let runs = std::mem::take(&mut job.current);
    job.unfinished.retain(|run| !runs.contains(run));
    match (job.replay_of, runs.as_slice()) {
        (Some(subject), _) if runs.contains(&subject) => schedule.replayed(subject, record.status.is_failure()),
        (Some(_), _) | (None, []) => {}
        (None, &[run]) => {
            let expected = sink.is_some_and(|sink| sink.expects(&schedule.entry(run).name, &record));
            let history = if record.status.is_failure() { worker.history.clone() } else { Vec::new() };
            schedule.ended(
                run,
                record,
                Attempt { worker: worker.id, history, first: job.first, shared, single: job.single, expected },
            );
        }
        (None, _) => schedule.failed_together(runs, record),
    }
}
