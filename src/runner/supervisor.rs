//! Takes lists of cases through a pool of workers, to their results.

use super::catalog::Entry;
use super::environment::Environment;
use super::options::Options;
use super::pool::Pool;
use super::protocol::Identity;
use super::results::Sink;
use super::schedule::{Schedule, Settled};
use crate::exit::Fatal;
use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

pub struct Supervisor<'a> {
    options: &'a Options,
    environment: &'a Environment,
    pool: Pool<'a>,
    interrupted: Arc<AtomicBool>,
}

impl<'a> Supervisor<'a> {
    pub fn new(options: &'a Options, environment: &'a Environment) -> Result<Self, Fatal> {
        let interrupted = Arc::new(AtomicBool::new(false));
        for signal in [libc::SIGINT, libc::SIGTERM] {
            signal_hook::flag::register(signal, Arc::clone(&interrupted))
                .map_err(|error| Fatal::usage(error.to_string()))?;
        }
        Ok(Self { options, environment, pool: Pool::new(options, environment), interrupted })
    }

    pub fn is_interrupted(&self) -> bool {
        self.interrupted.load(Ordering::Relaxed)
    }

    pub fn driver_is_broken(&self) -> bool {
        self.pool.is_exhausted()
    }

    pub fn most_workers(&self) -> usize {
        self.pool.limit()
    }

    /// Sets how long a case may take from now on.
    pub fn set_timeout(&mut self, timeout: Duration) {
        self.pool.timeout = timeout;
    }

    /// Starts workers for this many batches, and waits for one to say what the device is.
    pub fn connect(&mut self, batches: usize) -> Result<Identity, Fatal> {
        let mut schedule = Schedule::new(&[], self.options);
        while self.pool.identity.is_none() && !self.is_interrupted() && !self.pool.is_exhausted() {
            self.pool.spawn_for(batches.max(1))?;
            self.pool.listen(&mut schedule, None);
        }
        match (&self.pool.identity, self.pool.health.unavailable()) {
            (Some(identity), _) => Ok(identity.clone()),
            (None, Some(reason)) => Err(Fatal::nothing_tested(reason)),
            (None, None) => Ok(Identity { device: "unknown: the driver did not load".into(), ..Identity::default() }),
        }
    }

    /// Gives each entry's result to the sink, and tells whether the run was stopped early.
    /// The workers stay, so it can be called again.
    pub fn run(&mut self, entries: &[Entry], sink: &mut dyn Sink) -> Result<bool, Fatal> {
        let mut schedule = Schedule::new(entries, self.options);
        self.pool.forget_history();
        let mut running = BTreeSet::new();
        loop {
            self.pool.dispatch(&mut schedule)?;
            let mut stop = self.is_interrupted();
            for Settled { run, record, traced } in std::mem::take(&mut schedule.settled) {
                let trace = self.environment.trace_file(run).filter(|file| traced && file.exists());
                stop |= sink.ended(Some(schedule.entry(run)), record, trace.as_deref())?.is_break();
            }
            if stop {
                self.pool.kill_busy();
                return Ok(true);
            }
            if schedule.queue.is_empty() && !self.pool.is_busy() {
                return Ok(false);
            }
            self.pool.listen(&mut schedule, Some(sink));
            let now = self.pool.running();
            running.difference(&now).try_for_each(|&run| sink.set_aside(schedule.entry(run)))?;
            now.difference(&running).try_for_each(|&run| sink.started(schedule.entry(run)))?;
            running = now;
        }
    }

    /// Lets the workers release their contexts, and reports what failed outside any case.
    /// Tells whether the run was interrupted.
    pub fn shut_down(mut self, sink: &mut dyn Sink) -> Result<bool, Fatal> {
        self.pool.dismiss();
        let mut schedule = Schedule::new(&[], self.options);
        while !self.pool.is_empty() && !self.is_interrupted() {
            self.pool.listen(&mut schedule, None);
        }
        for record in self.pool.health.take_failures() {
            let _ = sink.ended(None, record, None)?;
        }
        if self.options.timing {
            eprint!("{}", self.pool.usage);
        }
        Ok(self.is_interrupted())
    }
}
