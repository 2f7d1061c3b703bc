//! Notices a driver that is broken throughout, so that one cause is not reported thousands of times.
//!
//! Counting failures could not tell it from a driver that fails one large family. So a failure sends a probe, the
//! simplest kernel there is, and only a driver that keeps failing that is given up.

use super::PROBE_RUN;
use super::jobs::{Job, Place, Purpose};
use super::runs::Settled;
use crate::model::{CaseResult, Kind, Note};
use std::collections::VecDeque;

/// Up to so many runs cost little even if all fail, and their own results say more than the probe's.
const FEW_RUNS: usize = 100;
/// The same where each costs a time limit.
const FEW_RUNS_THAT_HANG: usize = 4;
/// A driver can break in the middle of a run, so the probe is sent again after so many failures.
const FAILURES_BETWEEN_PROBES: u32 = 64;
const FAILURES_FOR_A_HANG: u32 = 16;

enum State {
    /// Until this many more failures have been seen.
    Trusted(u32),
    Probing {
        first_case: String,
        failure: Option<CaseResult>,
    },
    Broken,
}

pub struct Breakage {
    state: State,
    is_watching: bool,
    /// Over all the work so far.
    runs: usize,
    /// The failures that settled during a probe. If the driver is broken, they say nothing of their cases.
    withheld: Vec<Settled>,
}

impl Default for Breakage {
    fn default() -> Self {
        Self { state: State::Trusted(0), is_watching: false, runs: 0, withheld: Vec::new() }
    }
}

/// In a process of its own, where no case can be to blame.
fn send_probe(queue: &mut VecDeque<Job>) {
    queue.push_front(Job { batches: vec![vec![PROBE_RUN]], place: Place::Fresh, purpose: Purpose::Probe });
}

impl Breakage {
    pub fn begin(&mut self, runs: usize, is_watching: bool) {
        self.is_watching = is_watching;
        self.runs += runs;
    }

    pub fn is_broken(&self) -> bool {
        matches!(self.state, State::Broken)
    }

    pub fn saw_failure(&mut self, result: &CaseResult, case: impl FnOnce() -> String, queue: &mut VecDeque<Job>) {
        let (few, weight) =
            if result.has(Kind::Hang) { (FEW_RUNS_THAT_HANG, FAILURES_FOR_A_HANG) } else { (FEW_RUNS, 1) };
        let State::Trusted(left) = &mut self.state else { return };
        if !self.is_watching || self.runs <= few {
            return;
        }
        *left = left.saturating_sub(weight);
        if *left == 0 {
            self.state = State::Probing { first_case: case(), failure: None };
            send_probe(queue);
        }
    }

    /// Gives the probe's failure back once it has come twice, or has turned out to be a flake.
    pub fn probed(&mut self, result: CaseResult, queue: &mut VecDeque<Job>) -> Option<CaseResult> {
        let State::Probing { first_case, failure } = &mut self.state else { return None };
        let note = Note::Throughout { first_case: first_case.clone() };
        match (result.has_failed(), failure.take()) {
            (false, earlier) => {
                self.call_off();
                earlier.map(|earlier| earlier.into_rare().noting(note))
            }
            (true, None) => {
                *failure = Some(result);
                send_probe(queue);
                None
            }
            (true, Some(_)) => {
                self.state = State::Broken;
                Some(result.noting(note))
            }
        }
    }

    /// Ends a probe that has not shown the driver to be broken.
    pub fn call_off(&mut self) {
        if matches!(self.state, State::Probing { .. }) {
            self.state = State::Trusted(FAILURES_BETWEEN_PROBES);
        }
    }

    /// The results that may be reported now.
    pub fn pass_on(&mut self, mut settled: Vec<Settled>) -> Vec<Settled> {
        if matches!(self.state, State::Trusted(_)) {
            settled.splice(..0, self.withheld.drain(..));
        } else {
            self.withheld.extend(settled.extract_if(.., |settled| settled.result.has_failed()));
        }
        settled
    }
}
