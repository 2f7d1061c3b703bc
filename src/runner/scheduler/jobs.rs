//! The work that waits for a worker.

use super::worker::Worker;
use std::collections::VecDeque;

/// Larger batches share more, but take longer to split and leave other workers idle at the end.
const BATCH_CASES: usize = 64;

/// One execution of a case; with `--repeat` a case has several.
pub type Run = usize;
pub type WorkerId = usize;

/// Where a job may run.
#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Anywhere,
    NotOn(WorkerId),
    /// A worker that has run nothing yet.
    Fresh,
}

impl Place {
    pub fn admits(self, id: WorkerId, worker: &Worker) -> bool {
        match self {
            Self::Anywhere => true,
            Self::NotOn(other) => other != id,
            Self::Fresh => worker.last_case.is_none(),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// Each run's result counts.
    Verdict,
    /// Only this run's does; the others are its neighbours.
    Replay(Run),
    Probe,
    /// A replay or a probe has had its answer, and nothing more of it counts.
    Served,
}

pub struct Job {
    pub batches: Vec<Vec<Run>>,
    pub place: Place,
    pub purpose: Purpose,
}

impl Job {
    pub fn verdicts(batch: Vec<Run>, place: Place) -> Self {
        Self { batches: vec![batch], place, purpose: Purpose::Verdict }
    }
}

/// Puts a job ahead of all others but the probe, which may make them needless.
pub fn expedite(queue: &mut VecDeque<Job>, job: Job) {
    let behind_probe = queue.front().is_some_and(|first| first.purpose == Purpose::Probe);
    queue.insert(usize::from(behind_probe), job);
}

/// Cuts `repeat` rounds of the cases into batches, each within one group. They do not depend on the number of workers.
pub fn batches(groups: &[&str], repeat: u16, share: bool) -> Vec<Vec<Run>> {
    let (cases, most) = (groups.len(), if share { BATCH_CASES } else { 1 });
    let runs: Vec<Run> = (0..cases * usize::from(repeat)).collect();
    let together = |a: &Run, b: &Run| !b.is_multiple_of(cases) && groups[a % cases] == groups[b % cases];
    let even_parts = |group: &[Run]| group.len().div_ceil(group.len().div_ceil(most));
    runs.chunk_by(together).flat_map(|group| group.chunks(even_parts(group))).map(Vec::from).collect()
}
