//! What a result means, given what was expected of it.

use std::collections::BTreeSet;

use super::baseline::Baseline;
use super::expected::Expected;
use super::first_run::FirstRun;
use super::known::{self, KnownCause, Relative};
use super::options::ReportOptions;
use super::patterns::Patterns;
use super::record::{OnOtherDriver, Record, SkipReason};
use super::results::Run;
use crate::exit::Fatal;
use crate::model::{Capabilities, Header, Kind, KnownDriver, Status};

#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    NewFailure,
    ChangedFailure {
        was: Status,
        kinds: BTreeSet<Kind>,
    },
    NoLongerRare,
    UnlistedFlake,
    UnexpectedPass {
        was: Status,
    },
    NewlySkipped,
    KnownFailure,
    /// It failed in other checks than those recorded, and in a further try just as recorded.
    VaryingFailure,
    KnownFlake,
    Passed,
    Skipped,
}

impl Verdict {
    pub const KNOWN: [Self; 3] = [Self::KnownFailure, Self::VaryingFailure, Self::KnownFlake];

    pub fn is_unexpected(&self) -> bool {
        !matches!(self, Self::KnownFailure | Self::VaryingFailure | Self::KnownFlake | Self::Passed | Self::Skipped)
    }

    pub fn label(&self) -> &'static str {
        match self {
            Self::NewFailure => "new failure",
            Self::ChangedFailure { .. } => "changed failure",
            Self::NoLongerRare => "no longer rare",
            Self::UnlistedFlake => "unlisted flake",
            Self::UnexpectedPass { .. } => "unexpected pass",
            Self::NewlySkipped => "newly skipped",
            Self::KnownFailure => "known failure",
            Self::VaryingFailure => "known failure in other checks",
            Self::KnownFlake => "known flake",
            Self::Passed => "passed",
            Self::Skipped => "skipped",
        }
    }

    /// The label, with what was expected where that differs.
    pub fn describe(&self) -> String {
        let label = self.label();
        match self {
            Self::ChangedFailure { was, kinds } if !kinds.is_empty() => {
                let kinds: Vec<_> = kinds.iter().map(|kind| kind.name()).collect();
                format!("{label}, expected {was:?} with {} as recorded", kinds.join(" or "))
            }
            Self::ChangedFailure { was, .. } | Self::UnexpectedPass { was } => format!("{label}, expected {was:?}"),
            Self::NoLongerRare => format!("{label}: a known flake failed on every try"),
            _ => label.to_owned(),
        }
    }
}

pub struct Judged<'a> {
    pub record: &'a Record,
    pub verdict: Verdict,
    pub cause: Option<KnownCause>,
}

#[derive(Default)]
pub struct Expectations {
    pub baseline: Option<Baseline>,
    pub skips: Patterns,
    pub flakes: Patterns,
    /// The cases that may not skip: those that ran in the file of `--require-ran` or failed in that of `--rerun-failed`.
    pub ran_before: BTreeSet<String>,
    /// Stands in for a baseline when runs are compared.
    pub first_run: Option<FirstRun>,
    /// Whether the judged run had `--thorough`.
    is_thorough: bool,
    known_drivers: &'static [KnownDriver],
    pub relative: Option<Relative>,
    /// A known failure may pass.
    regressions_only: bool,
}

/// Whether a further try could show that a result, though it differs from its entry, comes of the recorded bug.
pub fn is_disputable(expected: &Expected, record: &Record) -> bool {
    let is_typed = record.status == Status::Pass || !record.failures.is_empty();
    expected.has_details() && is_typed && !record.whole_driver && expected.has_kinds_of(&record.failures)
}

/// Whether such a try has shown it.
pub fn is_reconciled(expected: &Expected, record: &Record) -> bool {
    let retry = record.retry.as_ref().filter(|_| is_disputable(expected, record));
    retry.is_some_and(|retry| expected.covers(retry.status, &retry.failures))
}

/// A line for each capability that `now` lacks or has less of.
pub fn lost_capabilities(then: &Capabilities, now: &Capabilities) -> Vec<String> {
    let line = |(name, then, now): (&str, u64, u64)| match (then, now) {
        (1, 0) => name.to_owned(),
        _ => format!("{name} is {now}, was {then}"),
    };
    then.lost_in(now).into_iter().map(line).collect()
}

impl Expectations {
    pub fn read(options: &ReportOptions) -> Result<Self, Fatal> {
        let mut ran_before = BTreeSet::new();
        if let Some(path) = &options.require_ran {
            let ran = |record: &Record| record.status != Status::Skip && !record.whole_driver;
            ran_before.extend(Run::read(path)?.records.into_iter().filter(ran).map(|record| record.name));
        }
        let known =
            options.accept_known.as_deref().map(|name| known::named(name, options.known_drivers)).transpose()?;
        let known_skips = known.map(|it| (format!("the skip list of {}", it.title).into(), it.skips.into()));
        Ok(Self {
            baseline: options.baseline.as_deref().map(Baseline::read).or(known.map(Baseline::carried)).transpose()?,
            skips: Patterns::read(&options.skips, known_skips)?,
            flakes: Patterns::read(&options.flakes, None)?,
            known_drivers: options.known_drivers,
            relative: None,
            ran_before,
            first_run: None,
            is_thorough: false,
            regressions_only: options.regressions_only,
        })
    }

    /// The baseline's entry for a case of these names.
    pub fn listed<'a>(&self, names: impl Iterator<Item = &'a str>) -> Option<Expected> {
        Some(self.baseline.as_ref()?.entry(names)?.1.in_mode(self.is_thorough))
    }

    /// As [`listed`](Self::listed), for a failure.
    pub fn listed_for_failure<'a>(&self, names: impl Iterator<Item = &'a str> + Clone) -> Option<Expected> {
        Some(self.baseline.as_ref()?.for_failure(names, self.is_thorough)?.0)
    }

    /// Call before judging the results of the run that has this header.
    pub fn apply_to(&mut self, header: &Header) {
        self.is_thorough = header.inputs().thorough;
        self.relative = Relative::of(header, self.known_drivers);
    }

    /// The recorded cause of a failure, by the run's baseline or else by that of a release. It excuses nothing.
    pub fn cause_of(&self, record: &Record) -> Option<KnownCause> {
        let by = |baseline: &Baseline, driver| {
            let (expected, text) = baseline.for_failure(record.names(), self.is_thorough)?;
            let is_that = expected.covers_record(record)
                || is_reconciled(&expected, record)
                || record.status == Status::Flake && expected.has_details() && expected.has_kinds_of(&record.failures);
            Some(KnownCause { driver, text: text.filter(|_| is_that)? })
        };
        let relative = self.relative.as_ref().filter(|_| record.status.is_failure());
        let own = self.baseline.as_ref().and_then(|baseline| by(baseline, None));
        own.or_else(|| by(relative?.baseline()?, Some(relative?.driver.title)))
    }

    pub fn judged<'a>(&self, record: &'a Record) -> Judged<'a> {
        Judged { record, verdict: self.judge(record), cause: self.cause_of(record) }
    }

    /// What the device had when the expectations were recorded, and lacks in this run.
    pub fn lost_capabilities(&self, header: &Header) -> Vec<String> {
        let recorded = self.baseline.as_ref().and_then(|baseline| baseline.device.capabilities.as_ref());
        let recorded = recorded.or_else(|| self.first_run.as_ref()?.capabilities.as_ref());
        let recorded = recorded.or_else(|| header.conditions.as_ref()?.capabilities_against.as_ref());
        recorded.zip(header.capabilities()).map_or(Vec::new(), |(then, now)| lost_capabilities(then, now))
    }

    pub fn judge(&self, record: &Record) -> Verdict {
        let listed = if record.status.is_failure() {
            self.listed_for_failure(record.names())
        } else {
            self.listed(record.names())
        };
        let listed = listed.as_ref();
        if record.status == Status::Skip {
            return if self.must_run(record, listed) { Verdict::NewlySkipped } else { Verdict::Skipped };
        }
        let known = listed.filter(|expected| expected.status.is_failure());
        let may_do_anything = self.flakes.matches_any(record.names());
        if record.status == Status::Pass {
            let must_fail = |it: &&Expected| it.status != Status::Flake && !is_reconciled(it, record);
            let must_fail = known.filter(must_fail).filter(|_| !may_do_anything && !self.regressions_only);
            return must_fail.map_or(Verdict::Passed, |expected| Verdict::UnexpectedPass { was: expected.status });
        }
        let earlier = self.first_run.as_ref().and_then(|first| first.failures.get(&record.name));
        match known.or(earlier) {
            _ if may_do_anything => Verdict::KnownFlake,
            _ if record.against == Some(OnOtherDriver::FailsAlike) => Verdict::KnownFailure,
            _ if self.first_run.as_ref().is_some_and(|first| first.failed_alike(record)) => Verdict::KnownFailure,
            Some(expected) if known.is_some() && expected.covers_record(record) => {
                if expected.status == Status::Flake {
                    Verdict::KnownFlake
                } else {
                    Verdict::KnownFailure
                }
            }
            Some(expected) if known.is_some() && is_reconciled(expected, record) => Verdict::VaryingFailure,
            Some(expected) if expected.status == Status::Flake && is_disputable(expected, record) => {
                Verdict::NoLongerRare
            }
            Some(expected) if record.status != Status::Flake || expected.status == Status::Flake => {
                Verdict::ChangedFailure { was: expected.status, kinds: expected.kinds() }
            }
            _ if record.status == Status::Flake => Verdict::UnlistedFlake,
            _ => Verdict::NewFailure,
        }
    }

    /// Whether a skipped case was expected to run.
    fn must_run(&self, record: &Record, listed: Option<&Expected>) -> bool {
        let by_baseline = self.baseline.as_ref().is_some_and(|baseline| {
            // A baseline that records the capabilities also records each skip that they do not explain.
            let is_unexplained = record.skip == Some(SkipReason::AfterBuild) && baseline.device.capabilities.is_some();
            (listed.is_some() || is_unexplained) && !baseline.accepts_skip(record)
        });
        let runs_on_other = record.against.is_some_and(|there| there != OnOtherDriver::Skips);
        !record.is_in_skip_list() && (by_baseline || runs_on_other || self.ran_before.contains(&record.name))
    }
}
