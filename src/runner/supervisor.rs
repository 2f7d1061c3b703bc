//! Joins the scheduler to the workers' processes, and takes lists of cases through them.

use super::catalog::Entry;
use super::environment::Environment;
use super::pool::Pool;
use super::protocol::{Identity, Order};
use super::scheduler::{self, Action, Cases, Input, PROBE_RUN, Policy, Report, Run, Scheduler, Settled};
use super::sink::{Ended, Pass, Runner, Sink};
use super::usage::Usage;
use crate::exit::Fatal;
use crate::model::{CaseResult, Inputs, Isolation};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// Each GPU context costs memory, and the driver creates them one at a time.
const GPU_WORKERS: usize = 8;

#[derive(Clone, Copy)]
pub struct Limits {
    /// Absent for as many as suit the machine and the device.
    pub workers: Option<usize>,
    /// How long a case may take.
    pub case: Duration,
    /// How long loading or releasing the driver may take.
    pub load: Duration,
}

pub struct Supervisor<'a> {
    workers: Option<usize>,
    environment: &'a Environment,
    scheduler: Scheduler,
    pool: Pool<'a>,
    interrupted: Arc<AtomicBool>,
}

/// The cases behind the scheduler's runs.
#[derive(Default)]
struct Work<'a> {
    entries: &'a [Entry],
    inputs: Inputs,
    shares_programs: bool,
    sink: Option<&'a dyn Sink>,
}

impl Work<'_> {
    fn entry(&self, run: Run) -> Entry {
        if run == PROBE_RUN { Entry::probe() } else { self.entries[run % self.entries.len()].clone() }
    }
}

impl Cases for Work<'_> {
    fn name(&self, run: Run) -> String {
        self.entry(run).name
    }

    fn needs_retry(&self, run: Run, result: &CaseResult) -> bool {
        self.sink.is_none_or(|sink| sink.needs_retry(&self.entry(run), result))
    }

    fn is_unexpected(&self, run: Run, result: &CaseResult) -> bool {
        self.sink.is_none_or(|sink| sink.is_unexpected(&self.entry(run), result))
    }
}

impl<'a> Supervisor<'a> {
    pub fn new(limits: Limits, environment: &'a Environment) -> Result<Self, Fatal> {
        let pool = Pool::new(environment, limits.case, limits.load);
        let interrupted = super::signals::watch().map_err(|error| Fatal::usage(error.to_string()))?;
        Ok(Self { workers: limits.workers, environment, scheduler: Scheduler::default(), pool, interrupted })
    }

    pub fn is_interrupted(&self) -> bool {
        self.interrupted.load(Ordering::Relaxed)
    }

    /// It no longer loads, or fails the simplest kernel.
    pub fn driver_is_broken(&self) -> bool {
        self.scheduler.is_exhausted() || self.scheduler.is_broken_throughout()
    }

    pub fn most_workers(&self) -> usize {
        let cores = || std::thread::available_parallelism().map_or(1, Into::into);
        let is_cpu = self.pool.identity.as_ref().is_some_and(|identity| identity.is_cpu);
        self.workers.unwrap_or_else(|| if is_cpu { cores() } else { cores().min(GPU_WORKERS) })
    }

    pub fn usage(&self) -> &Usage {
        &self.pool.usage
    }

    /// Sets how long a case may take from now on.
    pub fn set_timeout(&mut self, timeout: Duration) {
        self.pool.timeout = timeout;
    }

    /// Starts workers for these cases, and waits for one to say what the device is.
    pub fn connect(&mut self, entries: &[Entry], pass: Pass) -> Result<Identity, Fatal> {
        self.scheduler.limit = self.most_workers();
        self.tell(Input::Connect(batches(entries, pass).len()), &Work::default())?;
        while self.pool.identity.is_none() && !self.is_interrupted() && !self.scheduler.is_exhausted() {
            self.listen(&Work::default())?;
        }
        self.scheduler.limit = self.most_workers();
        match (&self.pool.identity, self.scheduler.no_device()) {
            (Some(identity), _) => Ok(identity.clone()),
            (None, Some(reason)) => Err(Fatal::nothing_tested(reason)),
            (None, None) => Ok(Identity { device: "unknown: the driver did not load".into(), ..Identity::default() }),
        }
    }

    /// Lets the workers release their contexts, and gives what failed outside any case.
    pub fn shut_down(&mut self) -> Result<BTreeMap<&'static str, CaseResult>, Fatal> {
        self.tell(Input::Dismiss, &Work::default())?;
        while !self.pool.is_empty() && !self.is_interrupted() {
            self.listen(&Work::default())?;
        }
        Ok(self.scheduler.take_driver_failures())
    }

    /// Gives the scheduler an input, does what it says, and returns the results that it has settled.
    fn tell(&mut self, input: Input, work: &Work) -> Result<Vec<Settled>, Fatal> {
        let mut settled = Vec::new();
        for action in self.scheduler.on(input, work) {
            match action {
                Action::Spawn(id) => self.pool.spawn(id)?,
                Action::Run { id, batches, has_extended_limit, may_end_early } => {
                    self.pool.run(id, &self.order(&batches, may_end_early, work), has_extended_limit);
                }
                Action::Quit(id) => self.pool.quit(id),
                Action::Remove(id) => self.pool.remove(id),
                Action::Settle(result) => settled.push(result),
            }
        }
        Ok(settled)
    }

    fn order(&self, batches: &[Vec<Run>], may_end_early: bool, work: &Work) -> Order {
        let trace = if let [run] = batches.concat()[..] { self.environment.trace_file(run) } else { None };
        let named = |batch: &Vec<Run>| batch.iter().map(|&run| (run, work.entry(run))).collect();
        Order::Run {
            batches: batches.iter().map(named).collect(),
            inputs: work.inputs,
            shares_programs: work.shares_programs,
            may_end_early,
            trace,
        }
    }

    fn listen(&mut self, work: &Work) -> Result<Vec<Settled>, Fatal> {
        let reports = self.pool.listen();
        // Before a lost worker's files go, and make room again.
        if reports.iter().any(|(_, report)| is_failure(report)) {
            self.environment.scratch.check_room()?;
        }
        let mut settled = Vec::new();
        for (id, report) in reports {
            settled.extend(self.tell(Input::Worker(id, report), work)?);
        }
        Ok(settled)
    }

    fn deliver(&self, settled: Vec<Settled>, entries: &[Entry], sink: &mut dyn Sink) -> Result<bool, Fatal> {
        let mut stop = false;
        for Settled { run, result, traced } in settled {
            let trace = self.environment.trace_file(run).filter(|file| traced && file.exists());
            let position = run % entries.len();
            stop |=
                sink.ended(Ended { position, entry: &entries[position], result, trace: trace.as_deref() })?.is_break();
            trace.map(std::fs::remove_file);
        }
        Ok(stop)
    }
}

/// The workers stay afterwards, so it can be given further lists.
impl Runner for Supervisor<'_> {
    fn run(&mut self, entries: &[Entry], pass: Pass, sink: &mut dyn Sink) -> Result<ControlFlow<()>, Fatal> {
        let policy = Policy {
            fresh_processes: pass.isolation == Isolation::Process,
            wants_traces: self.environment.records_traces,
            fails_fast: pass.fails_fast,
            stops_if_broken: pass.stops_if_broken,
        };
        let work = Work { entries, inputs: pass.inputs, shares_programs: pass.shares_programs, sink: None };
        let runs = (0..entries.len() * usize::from(pass.repeat))
            .filter_map(|run| Some((run, sink.known_hang(&entries[run % entries.len()])?)));
        self.pool.known_hangs = runs.collect();
        let mut settled = self.tell(Input::Begin { batches: batches(entries, pass), policy }, &work)?;
        let mut running = BTreeSet::new();
        loop {
            sink.driver_loaded(std::mem::take(&mut self.pool.libraries));
            let is_stopped = self.deliver(settled, entries, sink)? || self.is_interrupted();
            if is_stopped {
                let settled = self.tell(Input::Stop, &work)?;
                self.deliver(settled, entries, sink)?;
            }
            let now = self.scheduler.running();
            running.difference(&now).try_for_each(|&run| sink.set_aside(&entries[run % entries.len()]))?;
            now.difference(&running).try_for_each(|&run| sink.started(&entries[run % entries.len()]))?;
            running = now;
            if is_stopped || self.driver_is_broken() {
                return Ok(ControlFlow::Break(()));
            }
            if self.scheduler.is_done() {
                return Ok(ControlFlow::Continue(()));
            }
            settled = self.listen(&Work { sink: Some(sink), ..work })?;
        }
    }
}

fn batches(entries: &[Entry], pass: Pass) -> Vec<Vec<Run>> {
    let groups: Vec<&str> = entries.iter().map(|entry| entry.group.as_str()).collect();
    scheduler::batches(&groups, pass.repeat, pass.isolation == Isolation::Batch)
}

fn is_failure(report: &Report) -> bool {
    match report {
        Report::Ended { result, .. } => result.has_failed(),
        Report::NoDevice(_) | Report::BuildFailed(_) | Report::Lost(_) => true,
        _ => false,
    }
}
