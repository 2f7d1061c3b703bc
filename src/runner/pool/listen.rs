//! Hears what the workers say, and outlives whatever the driver does to them.

use super::Pool;
use super::slot::{Phase, Worker, blame};
use crate::report::{Record, Status};
use crate::runner::process::{TICK, describe_end, wait_readable};
use crate::runner::protocol::Event;
use crate::runner::results::Sink;
use crate::runner::schedule::Schedule;
use std::time::{Duration, Instant};

impl Pool<'_> {
    /// Waits a moment for the workers, and deals with what they did.
    pub fn listen(&mut self, schedule: &mut Schedule, sink: Option<&dyn Sink>) {
        wait_readable(self.workers.iter().flat_map(|worker| worker.process.descriptors()), TICK);
        for mut worker in std::mem::take(&mut self.workers) {
            // A worker ends no case while output is unread, so this output follows these events.
            let has_output = worker.process.has_output();
            let mut usable = true;
            for event in worker.process.events() {
                worker.last_heard = Instant::now();
                usable = usable && self.hear(&mut worker, event, schedule, sink);
            }
            if has_output {
                worker.process.collect_output();
            }
            let limit = match worker.phase {
                Phase::Idle => Duration::MAX,
                Phase::Busy(_) => self.timeout,
                Phase::Loading | Phase::Quitting { .. } => self.options.load_limit(),
            };
            if !usable {
                self.release(worker, schedule);
            } else if worker.process.gone || worker.last_heard.elapsed() > limit {
                self.bury(worker, limit, schedule, sink);
            } else {
                self.workers.push(worker);
            }
        }
    }

    /// Tells whether the worker is still of use.
    fn hear(&mut self, worker: &mut Worker, event: Event, schedule: &mut Schedule, sink: Option<&dyn Sink>) -> bool {
        match (event, &mut worker.phase) {
            (Event::Ready(identity), _) => {
                worker.process.take_output();
                self.identity.get_or_insert(identity);
                self.health.loaded();
                self.usage.start_up += worker.enter(Phase::Idle);
            }
            (Event::Unavailable(reason), _) => {
                self.health.found_no_device(reason);
                return false;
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
                return usable;
            }
            (Event::Done(spent), _) => {
                self.usage.add(&spent);
                worker.finished(spent.resident);
            }
            (Event::Closed, Phase::Quitting { closed }) => *closed = true,
            _ => {}
        }
        true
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
            Phase::Loading => self.health.failed_to_load(record),
            Phase::Quitting { closed: true } if status.is_some_and(|status| status.success()) => {}
            Phase::Busy(job) if !job.current.is_empty() => blame(&mut worker, record, false, schedule, sink),
            _ => self.health.failed_to_tear_down(record, worker.last_case.as_deref()),
        }
        self.release(worker, schedule);
    }

    /// Lets a worker go, and returns its unfinished runs to the queue.
    fn release(&mut self, worker: Worker, schedule: &mut Schedule) {
        if !matches!(worker.phase, Phase::Loading) {
            self.health.context_freed();
        }
        let Phase::Busy(job) = worker.phase else {
            return self.usage.start_up += worker.phase_began.elapsed();
        };
        self.usage.lost += worker.phase_began.elapsed();
        match job.replay_of {
            Some(run) => schedule.replayed(run, true),
            None => schedule.put_back(job.unfinished),
        }
    }
}
