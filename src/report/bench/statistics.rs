//! Compares two series of times: a ratio, an interval and a verdict.
//!
//! Times are compared by their logarithms, with Student's t on a trimmed mean (Yuen's method). The chance that any
//! interval of a run misses is bounded by sharing it out among the benchmarks and the looks (Bonferroni's method).

use super::samples::Series;
use serde::{Deserialize, Serialize};
use statrs::distribution::{ContinuousCDF, StudentsT};
use statrs::statistics::Statistics;

/// A ratio within this factor of 1 is no change.
pub const TOLERANCE: f64 = 1.05;
/// The chance that any of a run's intervals misses its true ratio. Half of it is on the side of "slower".
pub const RISK: f64 = 0.05;
/// Processes often fall into a fast and a slow kind. With fewer, one driver has only slow ones too often.
pub const LEAST_SAMPLES: usize = 6;
/// The numbers of rounds after which a comparison may end before its time is up.
pub const LOOKS: [usize; 10] = [LEAST_SAMPLES, 8, 12, 18, 26, 40, 64, 100, 200, 500];
/// Keeps identical samples, as a coarse timer gives them, from a division by 0.
const LEAST_VARIANCE: f64 = 1e-12;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Slower,
    Faster,
    Undecided,
    Unchanged,
}

/// An occasion to decide. Each is a further chance to be wrong.
#[derive(Clone, Copy)]
pub enum Look {
    /// One of [`LOOKS`], which together have half of the risk.
    Planned,
    /// The time is up.
    Last,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    /// The new time over the old.
    pub ratio: f64,
    /// Absent with too few samples.
    pub interval: Option<[f64; 2]>,
    pub verdict: Verdict,
}

/// A trimmed mean, and how well it is known.
struct Estimate {
    mean: f64,
    variance: f64,
    degrees_of_freedom: f64,
}

impl Estimate {
    /// Up to a fifth is cut from each end, but few samples stay whole: cutting them would cost more than an outlier.
    fn of(values: impl Iterator<Item = f64>) -> Self {
        let mut values = Vec::from_iter(values);
        values.sort_by(f64::total_cmp);
        let cut = values.len().saturating_sub(LEAST_SAMPLES) / 5;
        let kept = &values[cut..values.len() - cut];
        let winsorized = values.iter().map(|value| value.clamp(kept[0], kept[kept.len() - 1]));
        let (all, left) = (values.len() as f64, kept.len() as f64);
        let variance = winsorized.variance() * (all - 1.0) / (left * (left - 1.0));
        Self { mean: kept.mean(), variance: variance.max(LEAST_VARIANCE), degrees_of_freedom: left - 1.0 }
    }

    /// With Welch's degrees of freedom.
    fn less(&self, other: &Self) -> Self {
        let variance = self.variance + other.variance;
        let spread = |it: &Self| it.variance.powi(2) / it.degrees_of_freedom;
        let degrees_of_freedom = variance.powi(2) / (spread(self) + spread(other));
        Self { mean: self.mean - other.mean, variance, degrees_of_freedom }
    }

    fn interval_of_ratio(&self, risk: f64) -> [f64; 2] {
        let t = StudentsT::new(0.0, 1.0, self.degrees_of_freedom).expect("there are several samples");
        let radius = t.inverse_cdf(1.0 - risk / 2.0) * self.variance.sqrt();
        [self.mean - radius, self.mean + radius].map(f64::exp)
    }
}

impl Series {
    fn logarithms(&self) -> impl Iterator<Item = f64> {
        self.samples.iter().map(|seconds| seconds.ln())
    }

    /// The time that stands for the series.
    pub fn typical(&self) -> f64 {
        Estimate::of(self.logarithms()).mean.exp()
    }
}

impl Comparison {
    /// Of samples that were taken in pairs. Absent if the series do not measure the same.
    pub fn of_pairs(old: &Series, new: &Series, look: Look, comparisons: usize) -> Option<Self> {
        let share = match look {
            Look::Planned => 0.5 / LOOKS.len() as f64,
            Look::Last => 0.5,
        };
        let estimate = Estimate::of(old.logarithms().zip(new.logarithms()).map(|(old, new)| new - old));
        Self::judge(old, new, &estimate, RISK * share / comparisons as f64, 1.0)
    }

    /// Of series from separate runs. The machine may have drifted between them, which no sample shows, so a change
    /// counts only if its whole interval is beyond the tolerance.
    pub fn of_runs(old: &Series, new: &Series, comparisons: usize) -> Option<Self> {
        let estimate = Estimate::of(new.logarithms()).less(&Estimate::of(old.logarithms()));
        Self::judge(old, new, &estimate, RISK / comparisons as f64, TOLERANCE)
    }

    /// The interval of a change has to lie more than the factor `clearance` from 1.
    fn judge(old: &Series, new: &Series, estimate: &Estimate, risk: f64, clearance: f64) -> Option<Self> {
        if (old.clock, old.unit) != (new.clock, new.unit) {
            return None;
        }
        let ratio = estimate.mean.exp();
        let has_enough = old.samples.len().min(new.samples.len()) >= LEAST_SAMPLES;
        let interval = has_enough.then(|| estimate.interval_of_ratio(risk));
        let verdict = match interval {
            Some([low, _]) if low > clearance && ratio > TOLERANCE => Verdict::Slower,
            Some([_, high]) if high < 1.0 / clearance && ratio < 1.0 / TOLERANCE => Verdict::Faster,
            Some([low, high]) if low > 1.0 / TOLERANCE && high < TOLERANCE => Verdict::Unchanged,
            _ => Verdict::Undecided,
        };
        Some(Self { ratio, interval, verdict })
    }
}

#[cfg(test)]
mod tests;
