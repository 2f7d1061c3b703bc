//! Starts and ends the workers' processes, and turns what they do into reports for the scheduler.

use super::environment::Environment;
use super::process::{Process, TICK, wait_readable};
use super::protocol::{Event, Identity, Order};
use super::scheduler::{Report, Run, WorkerId};
use super::sink::KnownHang;
use super::usage::Usage;
use crate::exit::Fatal;
use crate::model::{CaseResult, Cause, Death, Failure};
use std::collections::BTreeMap;
use std::time::{Duration, Instant};

/// In bytes. Drivers keep something of each program, and the one under test may leak.
const MOST_GROWTH: u64 = 512 << 20;
/// A supervisor that has not listened for this long was paused, and so perhaps were its workers.
const PAUSE: Duration = Duration::from_secs(1);
/// How long a worker that has closed its socket is given to end.
const GRACE: Duration = Duration::from_secs(2);
/// A case that is known to hang gets a part of the time limit, but enough for a cold build.
const SHORTEST_HANG: Duration = Duration::from_secs(3);
/// How many time limits a step may take in a job whose limit is extended.
const EXTENDED_LIMIT: u32 = 4;

#[derive(Clone, Copy, PartialEq)]
enum Activity {
    Loading,
    Waiting,
    Running,
    Quitting { closed: bool },
}

struct Slot {
    process: Process,
    activity: Activity,
    activity_began: Instant,
    last_heard: Instant,
    /// Of the running case so far.
    failures: Vec<Failure>,
    /// The bytes that it held after its first job, which loaded the driver's compiler.
    first_resident: Option<u64>,
    /// Of the running case.
    known_hang: Option<KnownHang>,
    /// Of its latest job.
    has_extended_limit: bool,
}

pub struct Pool<'a> {
    environment: &'a Environment,
    /// How long a case may take.
    pub timeout: Duration,
    pub known_hangs: BTreeMap<Run, KnownHang>,
    /// How long loading and releasing the driver may take.
    load_limit: Duration,
    slots: BTreeMap<WorkerId, Slot>,
    last_listened: Instant,
    /// What the first worker to load said.
    pub identity: Option<Identity>,
    /// Those that the workers have named since this was last emptied.
    pub libraries: Vec<String>,
    pub usage: Usage,
}

impl Slot {
    /// Gives the time spent on the activity before.
    fn begin(&mut self, activity: Activity) -> Duration {
        self.activity = activity;
        self.last_heard = Instant::now();
        std::mem::replace(&mut self.activity_began, self.last_heard).elapsed()
    }

    /// Finds out how the worker died or hung.
    fn reap(&mut self, limit: Duration) -> Report {
        let (hung, seconds) = (!self.process.gone, self.last_heard.elapsed().as_secs_f64());
        let grace = if matches!(self.activity, Activity::Quitting { .. }) { limit } else { GRACE };
        let status = self.process.end(if hung { Duration::ZERO } else { grace });
        if self.activity == (Activity::Quitting { closed: true }) && status.is_some_and(|status| status.success()) {
            return Report::Exited;
        }
        let mut failures = std::mem::take(&mut self.failures);
        failures.push(if hung { Cause::Hang(limit) } else { Cause::Crash(Death::of(status)) }.into());
        Report::Lost(CaseResult { failures, seconds, output: self.process.output.take(), ..CaseResult::default() })
    }
}

impl<'a> Pool<'a> {
    pub fn new(environment: &'a Environment, timeout: Duration, load_limit: Duration) -> Self {
        let (slots, usage) = (BTreeMap::new(), Usage::from_now());
        Self {
            environment,
            timeout,
            known_hangs: BTreeMap::new(),
            load_limit,
            slots,
            last_listened: Instant::now(),
            identity: None,
            libraries: Vec::new(),
            usage,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.slots.is_empty()
    }

    pub fn spawn(&mut self, id: WorkerId) -> Result<(), Fatal> {
        let (process, now) = (Process::spawn(self.environment)?, Instant::now());
        process.send(&Order::Open(self.environment.setup.clone()));
        let slot = Slot {
            process,
            activity: Activity::Loading,
            activity_began: now,
            last_heard: now,
            failures: Vec::new(),
            first_resident: None,
            known_hang: None,
            has_extended_limit: false,
        };
        self.slots.insert(id, slot);
        self.usage.started += 1;
        self.usage.most_at_once = self.usage.most_at_once.max(self.slots.len());
        Ok(())
    }

    pub fn run(&mut self, id: WorkerId, order: &Order, has_extended_limit: bool) {
        let Some(slot) = self.slots.get_mut(&id) else { return };
        slot.process.send(order);
        slot.has_extended_limit = has_extended_limit;
        slot.begin(Activity::Running);
    }

    pub fn quit(&mut self, id: WorkerId) {
        let Some(slot) = self.slots.get_mut(&id) else { return };
        slot.process.send(&Order::Quit);
        slot.begin(Activity::Quitting { closed: false });
    }

    pub fn remove(&mut self, id: WorkerId) {
        let Some(slot) = self.slots.remove(&id) else { return };
        let account = if slot.activity == Activity::Running { &mut self.usage.lost } else { &mut self.usage.start_up };
        *account += slot.activity_began.elapsed();
    }

    /// Waits a moment for the workers, and tells what they did.
    pub fn listen(&mut self) -> Vec<(WorkerId, Report)> {
        wait_readable(self.slots.values().flat_map(|slot| slot.process.descriptors()), TICK);
        let now = Instant::now();
        let gap = now - std::mem::replace(&mut self.last_listened, now);
        if gap > PAUSE {
            self.slots.values_mut().for_each(|slot| slot.last_heard = now.min(slot.last_heard + gap));
        }
        let mut reports = Vec::new();
        for (id, mut slot) in std::mem::take(&mut self.slots) {
            // A worker ends no case while output is unread, so this output follows these events.
            let has_output = slot.process.has_output();
            for event in slot.process.events() {
                if std::mem::replace(&mut slot.last_heard, Instant::now()).elapsed() > self.timeout / 2 {
                    reports.push((id, Report::Slow));
                }
                reports.extend(self.report_of(event, &mut slot).map(|report| (id, report)));
            }
            if has_output {
                slot.process.collect_output();
            }
            let limit = self.limit_of(&slot);
            if slot.process.gone || slot.last_heard.elapsed() > limit {
                reports.push((id, slot.reap(limit)));
            }
            self.slots.insert(id, slot);
        }
        reports
    }

    /// How long the worker may be silent.
    fn limit_of(&self, slot: &Slot) -> Duration {
        let part = |parts: u32| (self.timeout / parts).max(SHORTEST_HANG).min(self.timeout);
        match (slot.activity, slot.known_hang) {
            (Activity::Waiting, _) => Duration::MAX,
            (Activity::Running, Some(KnownHang::Always)) => part(10),
            // It must have time to pass, too.
            (Activity::Running, Some(KnownHang::Sometimes)) => part(3),
            (Activity::Running, None) if slot.has_extended_limit => self.timeout.saturating_mul(EXTENDED_LIMIT),
            (Activity::Running, None) => self.timeout,
            (Activity::Loading | Activity::Quitting { .. }, _) => self.load_limit,
        }
    }

    fn report_of(&mut self, event: Event, slot: &mut Slot) -> Option<Report> {
        match event {
            Event::Ready(identity) => {
                slot.process.output.take();
                self.identity.get_or_insert(*identity);
                self.usage.start_up += slot.begin(Activity::Waiting);
                return Some(Report::Loaded);
            }
            Event::Unavailable(reason) => return Some(Report::NoDevice(slot.process.output.explain(reason))),
            Event::Building(runs) => {
                slot.known_hang = None;
                return Some(Report::Building(runs));
            }
            Event::BuildFailed(result) => return Some(Report::BuildFailed(result)),
            Event::Started { run, neighbours } => {
                slot.known_hang = self.known_hangs.get(&run).copied();
                return Some(Report::Started { run, neighbours });
            }
            Event::Ended { mut result, shared_program, usable } => {
                slot.failures.clear();
                slot.known_hang = None;
                let output = slot.process.output.take();
                if result.has_failed() {
                    result.output = output;
                }
                return Some(Report::Ended { result, shared_program, usable });
            }
            Event::Done(spent) => {
                self.usage.add(&spent);
                slot.begin(Activity::Waiting);
                let has_grown = spent.resident > *slot.first_resident.get_or_insert(spent.resident) + MOST_GROWTH;
                return Some(Report::JobDone { has_grown });
            }
            Event::Failed(failure) => slot.failures.push(failure),
            Event::Libraries(paths) => self.libraries.extend(paths),
            Event::Closed => slot.activity = Activity::Quitting { closed: true },
            Event::Devices(_) => {}
        }
        None
    }
}
