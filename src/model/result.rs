//! How one case ended, before any baseline is consulted.

use super::{Cause, Failure, Kind, Measurement};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Pass,
    Fail,
    Skip,
    Crash,
    Timeout,
    /// Failed and passed under the same conditions.
    Flake,
}

impl Status {
    pub fn is_failure(self) -> bool {
        !matches!(self, Self::Pass | Self::Skip)
    }
}

/// Why a case was skipped. The words are the test's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Skip {
    /// The device does not claim what the case needs.
    Capability(String),
    /// Found only by building a kernel, so no list of the device's capabilities would show it.
    AfterBuild(String),
    /// Its route cannot carry it.
    Route(String),
    /// `--skips` kept it from running.
    Listed,
}

/// The default is a pass.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CaseResult {
    /// In the order in which they happened.
    pub failures: Vec<Failure>,
    /// Counts only where nothing failed.
    pub skip: Option<Skip>,
    pub seconds: f64,
    /// The end of what the driver printed while a failing case ran.
    pub output: String,
    pub notes: Vec<Note>,
    /// Those that the case has exercised.
    pub extensions: Vec<String>,
    /// The API functions that it called, the functions that its kernels call, and their build options.
    pub uses: BTreeSet<String>,
    /// What a benchmark has timed.
    pub measurement: Option<Measurement>,
}

/// What the runner found out about a failure.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Note {
    WhileLoading,
    WhileReleasing {
        last_case: Option<String>,
    },
    /// The driver failed the probe, which was run because this case had failed.
    Throughout {
        first_case: String,
    },
    /// It did not fail like this alone.
    Neighbours {
        /// The cases whose program or kernel failed as a whole.
        built_with: Vec<String>,
        /// The other cases of the worker's latest batches, the nearest first.
        beside: Vec<String>,
        replay: Replay,
    },
    /// No worker could be started to run it alone.
    NotRetried,
    /// Of several runs with differing results.
    Repeats {
        failed: u16,
        runs: u16,
    },
    /// So many cases, this one among them, were running when the whole run died.
    AmongRunning(usize),
}

/// What came of running a case with its neighbours again.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Replay {
    FailedAgain,
    Passed,
    /// The worker was lost before it reached the case.
    Inconclusive,
}

impl From<Cause> for CaseResult {
    fn from(cause: Cause) -> Self {
        Self { failures: vec![cause.into()], ..Self::default() }
    }
}

impl From<Skip> for CaseResult {
    fn from(skip: Skip) -> Self {
        Self { skip: Some(skip), ..Self::default() }
    }
}

impl CaseResult {
    pub fn has_failed(&self) -> bool {
        !self.failures.is_empty()
    }

    pub fn has(&self, kind: Kind) -> bool {
        self.failures.iter().any(|failure| failure.kind() == kind)
    }

    /// The position of the crash or hang, if there was one.
    pub fn fatal_failure(&self) -> Option<usize> {
        self.failures.iter().position(|failure| failure.kind().is_fatal())
    }

    pub fn status(&self) -> Status {
        match self.fatal_failure().map(|position| self.failures[position].kind()) {
            _ if self.is_flaky() => Status::Flake,
            Some(Kind::Hang) => Status::Timeout,
            Some(_) => Status::Crash,
            None if self.has_failed() => Status::Fail,
            None if self.skip.is_some() => Status::Skip,
            None => Status::Pass,
        }
    }

    pub fn is_flaky(&self) -> bool {
        self.failures.iter().any(|failure| failure.is_rare)
    }

    /// The same, of a case that has also been seen not to fail in any of these ways.
    #[must_use]
    pub fn into_rare(mut self) -> Self {
        self.failures.iter_mut().for_each(|failure| failure.is_rare = true);
        self
    }

    /// Adds the failures that the case has alone. Those that are here already are no longer rare.
    pub fn add_steady(&mut self, failures: Vec<Failure>) {
        for failure in failures {
            match self.failures.iter_mut().find(|known| known.is_like(&failure)) {
                Some(known) => known.is_rare = false,
                None => self.failures.push(failure),
            }
        }
    }

    #[must_use]
    pub fn noting(mut self, note: Note) -> Self {
        self.notes.push(note);
        self
    }
}
