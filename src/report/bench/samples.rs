//! A benchmark's samples, as they are collected and as they are stored.

use super::statistics::{Comparison, Verdict};
use crate::model::{CaseResult, Cause, Clock, Measurement, Status, WorkUnit};
use crate::report::Record;
use serde::{Deserialize, Serialize};

/// What a benchmark adds to its [`Record`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Benchmark {
    /// Absent unless it passed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub series: Option<Series>,
    /// The result that it is compared with.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub against: Option<Record>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub comparison: Option<Comparison>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Series {
    pub clock: Clock,
    pub unit: WorkUnit,
    /// The seconds for each unit, one from each process.
    #[serde(deserialize_with = "positive_times")]
    pub samples: Vec<f64>,
}

fn positive_times<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Vec<f64>, D::Error> {
    let times = Vec::<f64>::deserialize(deserializer)?;
    let is_valid = !times.is_empty() && times.iter().all(|time| (1e-30..1e9).contains(time));
    is_valid.then_some(times).ok_or_else(|| serde::de::Error::custom("samples are one or more positive times"))
}

/// What one driver's runs of a benchmark have come to.
#[derive(Clone, Default)]
pub struct Samples {
    pub series: Option<Series>,
    /// The latest. A failure or a skip is the last.
    result: Option<CaseResult>,
    seconds: f64,
}

impl Samples {
    pub fn add(&mut self, mut result: CaseResult) {
        self.seconds += result.seconds;
        match (result.status(), result.measurement) {
            (Status::Pass, Some(Measurement { clock, unit, seconds })) => {
                self.series.get_or_insert(Series { clock, unit, samples: Vec::new() }).samples.push(seconds);
            }
            (Status::Pass, None) => {
                result.failures.push(Cause::Other("the benchmark has timed nothing".into()).into());
                self.series = None;
            }
            // The speed of a wrong answer is of no interest.
            _ => self.series = None,
        }
        self.result = Some(result);
    }

    /// Whether a further run can add a sample.
    pub fn is_open(&self) -> bool {
        self.result.is_none() || self.series.is_some()
    }

    pub fn has_failed(&self) -> bool {
        self.result.as_ref().is_some_and(CaseResult::has_failed)
    }

    /// Absent if it never ran.
    pub fn record(&self, name: &str) -> Option<Record> {
        let bench = Some(Box::new(Benchmark { series: self.series.clone(), ..Benchmark::default() }));
        Some(Record { seconds: self.seconds, bench, ..Record::of(name, self.result.as_ref()?, 0) })
    }
}

impl Record {
    #[must_use]
    pub fn compared_with(self, against: Self, comparison: Option<Comparison>) -> Self {
        let against = Some(against.without_comparison());
        let comparison = comparison.filter(|_| self.series().is_some());
        Self { bench: Some(Box::new(Benchmark { series: self.series().cloned(), against, comparison })), ..self }
    }

    pub(super) fn without_comparison(self) -> Self {
        Self { bench: Some(Box::new(Benchmark { series: self.series().cloned(), ..Benchmark::default() })), ..self }
    }

    pub(super) fn series(&self) -> Option<&Series> {
        self.bench.as_ref()?.series.as_ref()
    }

    pub(super) fn against(&self) -> Option<&Self> {
        self.bench.as_ref()?.against.as_ref()
    }

    pub(super) fn comparison(&self) -> Option<Comparison> {
        self.bench.as_ref()?.comparison
    }

    pub(super) fn is_slower(&self) -> bool {
        self.comparison().is_some_and(|comparison| comparison.verdict == Verdict::Slower)
    }

    /// A failure that the other driver has too is no news.
    pub(super) fn has_newly_failed(&self) -> bool {
        self.status.is_failure() && !self.against().is_some_and(|other| other.status.is_failure())
    }
}
