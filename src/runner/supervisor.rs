//! Keeps a pool of workers busy, and outlives whatever the driver does to them.

use super::catalog::{self, Entry};
use super::environment::Environment;
use super::options::Options;
use super::process::{Process, describe_end, wait_readable};
use super::protocol::{Event, Identity, Order, Run};
use super::results::Sink;
use super::schedule::{Place, Schedule, Settled};
use super::slot::{Phase, Worker, assign, blame};
use super::timing::Timing;
use crate::exit::Fatal;
use crate::report::{Record, Status};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// Loading a driver can take longer than a short `--timeout` allows a case.
const SHORTEST_LOAD_LIMIT: Duration = Duration::from_secs(10);
const LOAD_ATTEMPTS: usize = 3;
/// Each GPU context costs memory, and the driver creates them one at a time.
const GPU_WORKERS: usize = 8;
const TICK: Duration = Duration::from_millis(50);

pub struct Supervisor<'a> {
    options: &'a Options,
    environment: &'a Environment,
    /// How long a case may take.
    pub timeout: Duration,
    wrapper: Vec<String>,
    interrupted: Arc<AtomicBool>,
    workers: Vec<Worker>,
    spawned: usize,
    most_at_once: usize,
    identity: Option<Identity>,
    failed_loads: usize,
    /// Why the latest worker that found no device did not.
    unavailable: Option<String>,
    /// Failures outside any case, by name.
    driver_failures: BTreeMap<&'static str, Record>,
    timing: Timing,
    began: Instant,
}

impl<'a> Supervisor<'a> {
    pub fn new(options: &'a Options, environment: &'a Environment) -> Result<Self, Fatal> {
        let wrapper = shlex::split(options.wrapper.as_deref().unwrap_or_default())
            .ok_or_else(|| Fatal::usage("--wrapper has an open quote"))?;
        let interrupted = Arc::new(AtomicBool::new(false));
        for signal in [libc::SIGINT, libc::SIGTERM] {
            signal_hook::flag::register(signal, Arc::clone(&interrupted))
                .map_err(|error| Fatal::usage(error.to_string()))?;
        }
        let (workers, spawned, most_at_once, identity, failed_loads, driver_failures, timing) = Default::default();
        let began = Instant::now();
        Ok(Self {
            options,
            environment,
            timeout: options.timeout,
            wrapper,
            interrupted,
            workers,
            spawned,
            most_at_once,
            identity,
            failed_loads,
            unavailable: None,
            driver_failures,
            timing,
            began,
        })
    }

    pub fn is_interrupted(&self) -> bool {
        self.interrupted.load(Ordering::Relaxed)
    }

    fn start_process(&self) -> Result<Process, Fatal> {
        Process::spawn(&self.wrapper, self.environment, self.options.show_output || !self.wrapper.is_empty())
    }

    pub fn list_devices(&self) -> Result<String, Fatal> {
        let mut process = self.start_process()?;
        process.send(&Order::ListDevices(self.environment.setup.clone()));
        while !process.gone
            && !self.is_interrupted()
            && self.began.elapsed() < self.options.timeout.max(SHORTEST_LOAD_LIMIT)
        {
            wait_readable(process.descriptors(), TICK);
            if process.has_output() {
                process.collect_output();
            }
            match process.events().pop() {
                Some(Event::Devices(table)) => return Ok(table),
                Some(Event::Unavailable(reason)) => return Err(Fatal::nothing_tested(reason)),
                _ => {}
            }
        }
        let end = describe_end(process.end(Duration::from_secs(1)));
        Err(Fatal::nothing_tested(format!("while the driver was loading: {end}\n{}", process.take_output())))
    }

    fn worker_limit(&self) -> usize {
        let cores = std::thread::available_parallelism().map_or(1, Into::into);
        let is_cpu = self.identity.as_ref().is_some_and(|identity| identity.is_cpu);
        self.options.jobs.map_or(if is_cpu { cores } else { cores.min(GPU_WORKERS) }, Into::into)
    }

    pub fn driver_is_broken(&self) -> bool {
        self.failed_loads >= LOAD_ATTEMPTS
    }

    /// Starts workers until `jobs` of them are loading or the pool is full.
    fn spawn_for(&mut self, jobs: usize) -> Result<(), Fatal> {
        let loading = self.workers.iter().filter(|worker| matches!(worker.phase, Phase::Loading)).count();
        let room = if self.driver_is_broken() { 0 } else { self.worker_limit().saturating_sub(self.workers.len()) };
        for _ in 0..room.min(jobs.saturating_sub(loading)) {
            let (process, now) = (self.start_process()?, Instant::now());
            process.send(&Order::Open(self.environment.setup.clone()));
            self.spawned += 1;
            let phase = Phase::Loading;
            self.workers.push(Worker {
                id: self.spawned,
                process,
                phase,
                phase_began: now,
                last_heard: now,
                history: Vec::new(),
                last_case: None,
            });
        }
        self.most_at_once = self.most_at_once.max(self.workers.len());
        Ok(())
    }

    /// Starts workers for this many batches, and waits for one to say what the device is.
    pub fn connect(&mut self, batches: usize) -> Result<Identity, Fatal> {
        let mut schedule = Schedule::new(&[], self.options);
        while self.identity.is_none() && !self.is_interrupted() && !(self.driver_is_broken() && self.workers.is_empty())
        {
            self.spawn_for(batches.max(1))?;
            self.listen(&mut schedule, None)?;
        }
        if let (None, Some(reason)) = (&self.identity, &self.unavailable) {
            return Err(Fatal::nothing_tested(reason));
        }
        Ok(self
            .identity
            .clone()
            .unwrap_or_else(|| Identity { device: "unknown: the driver did not load".into(), ..Identity::default() }))
    }

    /// Gives each entry's result to the sink, and tells whether the run was stopped early.
    /// The workers stay, so it can be called again.
    pub fn run(&mut self, entries: &[Entry], sink: &mut dyn Sink) -> Result<bool, Fatal> {
        let mut schedule = Schedule::new(entries, self.options);
        self.workers.iter_mut().for_each(|worker| worker.history.clear());
        let mut running = BTreeSet::new();
        loop {
            self.dispatch(&mut schedule)?;
            let mut stop = self.is_interrupted();
            for Settled { run, record, traced } in std::mem::take(&mut schedule.settled) {
                let trace = self.environment.trace_file(run).filter(|file| traced && file.exists());
                stop |= sink.ended(Some(schedule.entry(run)), record, trace.as_deref())?.is_break();
            }
            let is_busy = |worker: &Worker| matches!(worker.phase, Phase::Busy(_));
            if stop {
                self.workers.retain(|worker| !is_busy(worker));
                return Ok(true);
            }
            if schedule.queue.is_empty() && !self.workers.iter().any(is_busy) {
                return Ok(false);
            }
            self.listen(&mut schedule, Some(sink))?;
            let now: BTreeSet<Run> = self.workers.iter().flat_map(Worker::running).copied().collect();
            running.difference(&now).try_for_each(|&run| sink.set_aside(schedule.entry(run)))?;
            now.difference(&running).try_for_each(|&run| sink.started(schedule.entry(run)))?;
            running = now;
        }
    }

    /// Lets the workers release their contexts, and reports what failed outside any case.
    /// Tells whether the run was interrupted.
    pub fn shut_down(mut self, sink: &mut dyn Sink) -> Result<bool, Fatal> {
        self.workers.retain(|worker| !matches!(worker.phase, Phase::Loading));
        self.workers.iter_mut().filter(|worker| matches!(worker.phase, Phase::Idle)).for_each(Worker::quit);
        let mut schedule = Schedule::new(&[], self.options);
        while !self.workers.is_empty() && !self.is_interrupted() {
            self.listen(&mut schedule, None)?;
        }
        for record in std::mem::take(&mut self.driver_failures).into_values() {
            let _ = sink.ended(None, record, None)?;
        }
        if self.options.timing {
            eprint!("{}", self.timing.table(self.began.elapsed(), self.most_at_once));
        }
        Ok(self.is_interrupted())
    }

    fn dispatch(&mut self, schedule: &mut Schedule) -> Result<(), Fatal> {
        let mut loading = self
            .workers
            .iter()
            .filter(|worker| matches!(worker.phase, Phase::Loading | Phase::Quitting { .. }))
            .count();
        let alone = self.workers.len() == 1;
        // To fail fast, a suspect must not wait behind the rest of the queue.
        let reach = if self.options.fail_fast && alone { 1 } else { usize::MAX };
        for worker in self.workers.iter_mut().filter(|worker| matches!(worker.phase, Phase::Idle)) {
            let position = schedule.queue.iter().take(reach).position(|job| worker.may_run(job));
            if let Some(job) = position.and_then(|position| schedule.queue.remove(position)) {
                assign(worker, job, schedule, self.environment);
            } else if schedule.queue.iter().filter(|job| alone || job.place == Place::Fresh).nth(loading).is_some() {
                worker.quit();
                loading += 1;
            }
        }
        self.spawn_for(schedule.queue.len())?;
        if self.driver_is_broken() && self.workers.is_empty() {
            if let Some(reason) = self.unavailable.take() {
                self.failed_to_load(Record::new("", Status::Fail, reason));
            }
            for job in std::mem::take(&mut schedule.queue) {
                match job.replay_of {
                    Some(run) => schedule.replayed(run, true),
                    None => job.batches.concat().into_iter().for_each(|run| {
                        schedule.settle(run, self.driver_failures[catalog::LOADING].clone(), false);
                    }),
                }
            }
        }
        Ok(())
    }

    /// Waits a moment for the workers, and deals with what they did.
    fn listen(&mut self, schedule: &mut Schedule, sink: Option<&dyn Sink>) -> Result<(), Fatal> {
        wait_readable(self.workers.iter().flat_map(|worker| worker.process.descriptors()), TICK);
        for mut worker in std::mem::take(&mut self.workers) {
            // A worker ends no case while output is unread, so this output follows these events.
            let has_output = worker.process.has_output();
            let mut usable = true;
            for event in worker.process.events() {
                worker.last_heard = Instant::now();
                usable = usable && self.hear(&mut worker, event, schedule, sink)?;
            }
            if has_output {
                worker.process.collect_output();
            }
            let limit = match worker.phase {
                Phase::Idle => Duration::MAX,
                Phase::Busy(_) => self.timeout,
                Phase::Loading | Phase::Quitting { .. } => self.options.timeout.max(SHORTEST_LOAD_LIMIT),
            };
            if !usable {
                self.release(worker, schedule);
            } else if worker.process.gone || worker.last_heard.elapsed() > limit {
                self.bury(worker, limit, schedule, sink);
            } else {
                self.workers.push(worker);
            }
        }
        Ok(())
    }

    /// Tells whether the worker is still of use.
    fn hear(
        &mut self,
        worker: &mut Worker,
        event: Event,
        schedule: &mut Schedule,
        sink: Option<&dyn Sink>,
    ) -> Result<bool, Fatal> {
        match (event, &mut worker.phase) {
            (Event::Ready(identity), _) => {
                worker.process.take_output();
                self.identity.get_or_insert(identity);
                self.failed_loads = 0;
                self.timing.start_up += worker.enter(Phase::Idle);
            }
            // A device may have room for fewer contexts than we have workers, so this only stops new ones.
            (Event::Unavailable(reason), _) => {
                self.failed_loads = LOAD_ATTEMPTS;
                self.unavailable = Some(reason);
                return Ok(false);
            }
            (Event::Building(runs), Phase::Busy(job)) => {
                job.running = runs.len();
                job.current = runs;
            }
            (Event::Started { run, mates }, Phase::Busy(job)) => {
                job.running = 1;
                job.current =
                    [run].into_iter().chain(mates.into_iter().filter(|mate| job.unfinished.contains(mate))).collect();
            }
            (Event::BuildFailed(record), Phase::Busy(_)) => blame(worker, record, true, schedule, sink),
            (Event::Ended { mut record, shared, usable }, Phase::Busy(job)) => {
                job.current.truncate(1);
                let output = worker.process.take_output();
                if record.status.is_failure() {
                    record.output = output;
                }
                blame(worker, record, shared, schedule, sink);
                return Ok(usable);
            }
            (Event::Done(timing), _) => {
                self.timing.add(timing);
                worker.enter(Phase::Idle);
            }
            (Event::Closed, Phase::Quitting { closed }) => *closed = true,
            _ => {}
        }
        Ok(true)
    }

    fn failed_to_load(&mut self, mut record: Record) {
        self.failed_loads += 1;
        record.message = format!("while the driver was loading: {}", record.message);
        self.driver_failed(catalog::LOADING, record);
    }

    fn driver_failed(&mut self, name: &'static str, record: Record) {
        self.driver_failures.entry(name).or_insert(Record { name: name.into(), ..record });
    }

    /// Finds out how a worker died or hung, and gives that to whoever was running.
    fn bury(&mut self, mut worker: Worker, limit: Duration, schedule: &mut Schedule, sink: Option<&dyn Sink>) {
        let hung = !worker.process.gone;
        let grace = if matches!(worker.phase, Phase::Quitting { .. }) { limit } else { Duration::from_secs(2) };
        let status = worker.process.end(if hung { Duration::ZERO } else { grace });
        let mut record = if hung {
            Record::new("", Status::Timeout, format!("timed out: no answer within {} s", limit.as_secs_f64()))
        } else {
            Record::new("", Status::Crash, describe_end(status))
        };
        record.output = worker.process.take_output();
        record.seconds = worker.last_heard.elapsed().as_secs_f64();
        match &worker.phase {
            Phase::Loading => self.failed_to_load(record),
            Phase::Quitting { closed: true } if status.is_some_and(|status| status.success()) => {}
            Phase::Busy(job) if !job.current.is_empty() => blame(&mut worker, record, false, schedule, sink),
            _ => {
                record.message = format!("while the driver was releasing its objects: {}", record.message);
                if let Some(case) = &worker.last_case {
                    record.message +=
                        &format!("\nthe worker's last case was {case}; --isolate process gives it no other");
                }
                self.driver_failed(catalog::TEARDOWN, record);
            }
        }
        self.release(worker, schedule);
    }

    /// Lets a worker go, and returns its unfinished runs to the queue.
    fn release(&mut self, worker: Worker, schedule: &mut Schedule) {
        if !matches!(worker.phase, Phase::Loading) {
            // Its going may be what lets the next one load.
            self.failed_loads = self.failed_loads.min(LOAD_ATTEMPTS - 1);
        }
        let Phase::Busy(job) = worker.phase else {
            return self.timing.start_up += worker.phase_began.elapsed();
        };
        self.timing.lost += worker.phase_began.elapsed();
        match job.replay_of {
            Some(run) => schedule.replayed(run, true),
            None => schedule.put_back(job.unfinished),
        }
    }
}
