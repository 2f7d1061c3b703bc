//! Starts workers, keeps them busy, and lets them go.

mod health;
mod listen;
mod slot;

use super::environment::Environment;
use super::options::Options;
use super::process::Process;
use super::protocol::{Identity, Order, Run};
use super::schedule::{Place, Schedule};
use super::usage::Usage;
use crate::exit::Fatal;
use health::Health;
use slot::{Phase, Worker, assign};
use std::collections::BTreeSet;
use std::time::Duration;

/// Each GPU context costs memory, and the driver creates them one at a time.
const GPU_WORKERS: usize = 8;

pub struct Pool<'a> {
    options: &'a Options,
    environment: &'a Environment,
    /// How long a case may take.
    pub timeout: Duration,
    workers: Vec<Worker>,
    /// What the first worker to load said.
    pub identity: Option<Identity>,
    pub health: Health,
    pub usage: Usage,
}

impl<'a> Pool<'a> {
    pub fn new(options: &'a Options, environment: &'a Environment) -> Self {
        let (workers, identity, health) = Default::default();
        Self { options, environment, timeout: options.timeout, workers, identity, health, usage: Usage::from_now() }
    }

    pub fn is_empty(&self) -> bool {
        self.workers.is_empty()
    }

    /// It has no worker, and can get none.
    pub fn is_exhausted(&self) -> bool {
        self.is_empty() && self.health.is_broken()
    }

    pub fn is_busy(&self) -> bool {
        self.workers.iter().any(Worker::is_busy)
    }

    pub fn running(&self) -> BTreeSet<Run> {
        self.workers.iter().flat_map(Worker::running).copied().collect()
    }

    /// Runs are numbered anew in each schedule.
    pub fn forget_history(&mut self) {
        self.workers.iter_mut().for_each(|worker| worker.history.clear());
    }

    pub fn kill_busy(&mut self) {
        self.workers.retain(|worker| !worker.is_busy());
    }

    pub fn dismiss(&mut self) {
        self.workers.retain(|worker| !matches!(worker.phase, Phase::Loading));
        self.workers.iter_mut().filter(|worker| matches!(worker.phase, Phase::Idle)).for_each(Worker::quit);
    }

    pub fn limit(&self) -> usize {
        let cores = std::thread::available_parallelism().map_or(1, Into::into);
        let is_cpu = self.identity.as_ref().is_some_and(|identity| identity.is_cpu);
        self.options.jobs.map_or(if is_cpu { cores } else { cores.min(GPU_WORKERS) }, Into::into)
    }

    /// Starts workers until `jobs` of them are loading or the pool is full.
    pub fn spawn_for(&mut self, jobs: usize) -> Result<(), Fatal> {
        let loading = self.workers.iter().filter(|worker| matches!(worker.phase, Phase::Loading)).count();
        let room = if self.health.is_broken() { 0 } else { self.limit().saturating_sub(self.workers.len()) };
        for _ in 0..room.min(jobs.saturating_sub(loading)) {
            let process = Process::spawn(self.environment)?;
            process.send(&Order::Open(self.environment.setup.clone()));
            self.usage.started += 1;
            self.workers.push(Worker::loading(self.usage.started, process));
        }
        self.usage.most_at_once = self.usage.most_at_once.max(self.workers.len());
        Ok(())
    }

    /// Gives idle workers jobs, and replaces those that stand in the way of a job that needs another.
    pub fn dispatch(&mut self, schedule: &mut Schedule) -> Result<(), Fatal> {
        let is_in_transit = |worker: &&Worker| matches!(worker.phase, Phase::Loading | Phase::Quitting { .. });
        let mut coming = self.workers.iter().filter(is_in_transit).count();
        let alone = self.workers.len() == 1;
        // To fail fast, a suspect must not wait behind the rest of the queue.
        let reach = if self.options.fail_fast && alone { 1 } else { usize::MAX };
        for worker in self.workers.iter_mut().filter(|worker| matches!(worker.phase, Phase::Idle)) {
            let position = schedule.queue.iter().take(reach).position(|job| worker.may_run(job));
            if let Some(job) = position.and_then(|position| schedule.queue.remove(position)) {
                assign(worker, job, schedule, self.environment);
            } else if schedule.queue.iter().filter(|job| alone || job.place == Place::Fresh).nth(coming).is_some() {
                worker.quit();
                coming += 1;
            }
        }
        self.spawn_for(schedule.queue.len())?;
        if self.is_exhausted() {
            schedule.abandon(&self.health.verdict());
        }
        Ok(())
    }
}
