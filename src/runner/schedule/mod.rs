//! Decides what runs where, and whose fault a failure is.
//!
//! A case that fails in company is tried alone, in another process. If it passes there, its company
//! is replayed: failing again makes it a failure in company, and passing makes it a flake. When a
//! shared program or kernel fails as a whole, it is split until the culprits stand alone.

use super::catalog::Entry;
use super::options::{Isolation, Options};
use super::protocol::Run;
use crate::report::{Record, Status};
use std::collections::{HashMap, VecDeque};

/// Larger batches share more, but take longer to split and leave other workers idle at the end.
const BATCH_CASES: usize = 64;
/// Up to this many suspects are tried one by one; more are split in four.
const TRIED_SINGLY: usize = 12;
const COMPANY_SHOWN: usize = 12;

pub type WorkerId = usize;

#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Anywhere,
    NotOn(WorkerId),
    /// A worker that has run nothing yet.
    Fresh,
}

pub struct Job {
    pub batches: Vec<Vec<Run>>,
    pub place: Place,
    /// Only this run's result counts; the others are there as its company.
    pub replay_of: Option<Run>,
}

/// The circumstances in which a run ended.
pub struct Attempt {
    pub worker: WorkerId,
    /// The worker's latest batches, ending with this run's.
    pub history: Vec<Vec<Run>>,
    /// Nothing else had run in the process.
    pub first: bool,
    /// Its program held other cases' kernels.
    pub shared: bool,
    /// Alone in its batch, and so traced if reproducers are wanted.
    pub single: bool,
    /// The baseline predicts this very result.
    pub expected: bool,
}

/// A failure that has yet to be seen alone.
struct Suspicion {
    record: Record,
    history: Vec<Vec<Run>>,
    /// Leads to the names of the company, in the verdict.
    relation: &'static str,
}

/// A shared program or kernel that failed, while its members are tried apart.
struct Incident {
    failure: Record,
    members: Vec<Run>,
    unsettled: usize,
    /// What the members have taken apart.
    seconds: f64,
    /// The first member's result, held back to carry the failure if no member accounts for it.
    held: Option<Record>,
}

impl Incident {
    /// Whether a member's own result accounts for the failure. A wrong value does not account for a crash.
    fn is_explained_by(&self, member: &Record) -> bool {
        match member.status {
            Status::Crash | Status::Timeout | Status::Flake => true,
            Status::Fail => self.failure.status == Status::Fail && member.build_failed == self.failure.build_failed,
            // A case may skip where a driver is allowed to refuse its kernel.
            Status::Skip => self.failure.build_failed,
            Status::Pass => false,
        }
    }
}

pub struct Settled {
    pub run: Run,
    pub record: Record,
    /// The run's trace file shows this result.
    pub traced: bool,
}

pub struct Schedule<'a> {
    entries: &'a [Entry],
    wants_traces: bool,
    pub queue: VecDeque<Job>,
    pub settled: Vec<Settled>,
    suspicions: HashMap<Run, Suspicion>,
    incidents: Vec<Incident>,
}

/// Batches do not depend on the number of workers, so verdicts do not either.
pub fn batches(entries: &[Entry], options: &Options) -> Vec<Vec<Run>> {
    let most = if options.isolate == Isolation::Batch { BATCH_CASES } else { 1 };
    let runs: Vec<Run> = (0..entries.len() * usize::from(options.repeat)).collect();
    let together = |a: &Run, b: &Run| {
        !b.is_multiple_of(entries.len()) && entries[a % entries.len()].group == entries[b % entries.len()].group
    };
    let groups = runs.chunk_by(together);
    groups.flat_map(|group| group.chunks(group.len().div_ceil(group.len().div_ceil(most)))).map(Vec::from).collect()
}

impl<'a> Schedule<'a> {
    pub fn new(entries: &'a [Entry], options: &Options) -> Self {
        let place = if options.isolate == Isolation::Process { Place::Fresh } else { Place::Anywhere };
        let queue = batches(entries, options)
            .into_iter()
            .map(|batch| Job { batches: vec![batch], place, replay_of: None })
            .collect();
        let (settled, suspicions, incidents) = Default::default();
        Self { entries, wants_traces: options.repro.is_some(), queue, settled, suspicions, incidents }
    }

    pub fn entry(&self, run: Run) -> &'a Entry {
        &self.entries[run % self.entries.len()]
    }

    /// Puts runs at the front of the queue, as one batch.
    fn requeue(&mut self, runs: Vec<Run>, place: Place) {
        self.queue.push_front(Job { batches: vec![runs], place, replay_of: None });
    }

    /// Returns what a lost worker left undone. It goes behind the suspects, whose verdict may end the run.
    pub fn put_back(&mut self, runs: Vec<Run>) {
        if !runs.is_empty() {
            let suspects = self.queue.iter().take_while(|job| job.place != Place::Anywhere).count();
            self.queue.insert(suspects, Job { batches: vec![runs], place: Place::Anywhere, replay_of: None });
        }
    }

    /// Gives this result to all that is still queued and has no failure of its own.
    pub fn abandon(&mut self, record: &Record) {
        for job in std::mem::take(&mut self.queue) {
            match job.replay_of {
                Some(run) => self.replayed(run, true),
                None => job.batches.concat().into_iter().for_each(|run| {
                    // A suspect may be what broke the device.
                    let own = self.suspicions.remove(&run).map(|suspicion| suspicion.record);
                    self.settle(run, own.unwrap_or_else(|| record.clone()), false);
                }),
            }
        }
    }

    pub fn ended(&mut self, run: Run, record: Record, attempt: Attempt) {
        let suspicion = self.suspicions.remove(&run);
        if !record.status.is_failure() {
            return match suspicion {
                Some(suspicion) => self.replay(run, suspicion),
                None => self.settle(run, record, false),
            };
        }
        let died = record.status != Status::Fail;
        let stands_alone = !attempt.shared && (attempt.first || record.build_failed || suspicion.is_some() && !died);
        if (stands_alone || attempt.expected) && (attempt.single || !self.wants_traces) {
            return self.settle(run, record, attempt.single);
        }
        self.suspicions.insert(
            run,
            suspicion.unwrap_or(Suspicion { record, history: attempt.history, relation: "in the company of" }),
        );
        self.requeue(vec![run], if died { Place::Fresh } else { Place::NotOn(attempt.worker) });
    }

    fn replay(&mut self, run: Run, suspicion: Suspicion) {
        self.queue.push_front(Job { batches: suspicion.history.clone(), place: Place::Fresh, replay_of: Some(run) });
        self.suspicions.insert(run, suspicion);
    }

    pub fn replayed(&mut self, run: Run, failed_again: bool) {
        let Some(Suspicion { mut record, history, relation }) = self.suspicions.remove(&run) else { return };
        let company = self.company(run, history.concat());
        if failed_again {
            record.message += &format!("\nit passes alone, and fails only {relation} {company}");
        } else {
            record.status = Status::Flake;
            record.message += &format!("\nit then passed, both alone and again {relation} {company}");
        }
        self.settle(run, record, false);
    }

    /// A program or kernel that these runs share has failed, crashed or hung.
    pub fn failed_together(&mut self, members: Vec<Run>, failure: Record) {
        self.excuse(members[0], |_| true);
        let size = if members.len() <= TRIED_SINGLY { 1 } else { members.len().div_ceil(4) };
        members.chunks(size).rev().for_each(|chunk| self.requeue(chunk.into(), Place::Anywhere));
        self.incidents.push(Incident { failure, unsettled: members.len(), seconds: 0.0, members, held: None });
    }

    /// Closes the incidents of a run that has turned out to be, or to be beside, their cause.
    fn excuse(&mut self, run: Run, is_explained: impl Fn(&Incident) -> bool) {
        for incident in
            self.incidents.extract_if(.., |incident| incident.members.contains(&run) && is_explained(incident))
        {
            self.settled.extend(incident.held.map(|record| Settled {
                run: incident.members[0],
                record,
                traced: false,
            }));
        }
    }

    pub fn settle(&mut self, run: Run, mut record: Record, traced: bool) {
        record.name.clone_from(&self.entry(run).name);
        self.excuse(run, |incident| incident.is_explained_by(&record));
        let Some(index) = self.incidents.iter().position(|incident| incident.members.contains(&run)) else {
            return self.settled.push(Settled { run, record, traced });
        };
        let incident = &mut self.incidents[index];
        incident.unsettled -= 1;
        incident.seconds += record.seconds;
        if run == incident.members[0] {
            incident.held = Some(record);
        } else {
            self.settled.push(Settled { run, record, traced });
        }
        // The time limit is one case's, so on a slow device a shared build can pass it with no fault.
        let only_slow = incident.failure.status == Status::Timeout && incident.seconds > incident.failure.seconds / 2.0;
        if incident.unsettled == 0 && only_slow {
            self.excuse(run, |_| true);
        } else if incident.unsettled == 0 {
            let incident = self.incidents.remove(index);
            self.blame_first_member(incident);
        }
    }

    /// Closes an incident that no member accounts for.
    fn blame_first_member(&mut self, Incident { mut failure, members, held, .. }: Incident) {
        let (first, relation) = (members[0], "when built together with");
        let Some(own) = held.filter(|own| own.status.is_failure()) else {
            return self.replay(first, Suspicion { record: failure, history: vec![members], relation });
        };
        failure.message += &format!("\nthat was {relation} {}\nalone: {}", self.company(first, members), own.message);
        self.settle(first, failure, false);
    }

    /// The nearest cases before `run`, or failing that after it.
    fn company(&self, run: Run, mut all: Vec<Run>) -> String {
        let position = all.iter().rposition(|&other| other == run).unwrap_or(0);
        all[..position].reverse();
        all.retain(|&other| other != run);
        let names: Vec<&str> = all.iter().take(COMPANY_SHOWN).map(|&other| self.entry(other).name.as_str()).collect();
        let more =
            if all.len() > names.len() { format!(" and {} more", all.len() - names.len()) } else { String::new() };
        names.join(", ") + &more
    }
}

#[cfg(test)]
mod tests;
