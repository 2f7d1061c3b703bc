//! What a result means, given what was expected of it.

use std::collections::{HashMap, HashSet};

use super::baseline::Baseline;
use super::options::ReportOptions;
use super::patterns::Patterns;
use super::record::{Record, Status};
use super::results::Run;
use crate::exit::Fatal;

/// The message of a case that `--skips` kept from running.
pub const IN_SKIP_LIST: &str = "in the skip list";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    NewFailure,
    ChangedFailure { was: Status },
    UnlistedFlake,
    UnexpectedPass { was: Status },
    NewlySkipped,
    KnownFailure,
    KnownFlake,
    Passed,
    Skipped,
}

impl Verdict {
    pub fn is_unexpected(self) -> bool {
        !matches!(self, Self::KnownFailure | Self::KnownFlake | Self::Passed | Self::Skipped)
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::NewFailure => "new failure",
            Self::ChangedFailure { .. } => "changed failure",
            Self::UnlistedFlake => "unlisted flake",
            Self::UnexpectedPass { .. } => "unexpected pass",
            Self::NewlySkipped => "newly skipped",
            Self::KnownFailure => "known failure",
            Self::KnownFlake => "known flake",
            Self::Passed => "passed",
            Self::Skipped => "skipped",
        }
    }

    /// The label, with what was expected where that differs.
    pub fn describe(self) -> String {
        match self {
            Self::ChangedFailure { was } | Self::UnexpectedPass { was } => {
                format!("{}, expected {was:?}", self.label())
            }
            _ => self.label().to_owned(),
        }
    }
}

#[derive(Default)]
pub struct Expectations {
    pub baseline: Option<Baseline>,
    pub skips: Patterns,
    pub flakes: Patterns,
    /// The cases that `--require-ran` forbids to skip.
    pub ran_before: HashSet<String>,
    /// Stands in for a baseline when runs are compared: these may fail as before, and may also pass.
    pub failed_before: HashMap<String, Status>,
}

impl Expectations {
    pub fn read(options: &ReportOptions) -> Result<Self, Fatal> {
        let earlier = options.require_ran.as_deref().map(Run::read).transpose()?;
        let earlier = earlier.into_iter().flat_map(|run| run.records);
        Ok(Self {
            baseline: options.baseline.as_deref().map(Baseline::read).transpose()?,
            skips: Patterns::read(&options.skips)?,
            flakes: Patterns::read(&options.flakes)?,
            ran_before: earlier.filter(|record| record.status != Status::Skip).map(|record| record.name).collect(),
            failed_before: HashMap::new(),
        })
    }

    fn listed(&self, name: &str) -> Option<Status> {
        self.baseline.as_ref()?.status(name)
    }

    pub fn expects(&self, name: &str, status: Status) -> bool {
        self.listed(name) == Some(status)
    }

    pub fn judge(&self, record: &Record) -> Verdict {
        let listed = self.listed(&record.name);
        let flaky = || listed == Some(Status::Flake) || self.flakes.matches(&record.name);
        let earlier = self.failed_before.get(&record.name).copied();
        match (record.status, listed.filter(|status| status.is_failure()).or(earlier)) {
            (Status::Skip, _) => {
                let used_to_run =
                    listed.is_some_and(|was| was != Status::Skip) || self.ran_before.contains(&record.name);
                if used_to_run && record.message != IN_SKIP_LIST { Verdict::NewlySkipped } else { Verdict::Skipped }
            }
            (Status::Pass, Some(was)) if !flaky() && earlier.is_none() => Verdict::UnexpectedPass { was },
            (Status::Pass, _) => Verdict::Passed,
            _ if flaky() => Verdict::KnownFlake,
            (now, Some(was)) if now == was => Verdict::KnownFailure,
            (Status::Flake, _) => Verdict::UnlistedFlake,
            (_, Some(was)) => Verdict::ChangedFailure { was },
            (_, None) => Verdict::NewFailure,
        }
    }
}
