//! Puts times, comparisons and runs into words, for the table and the page alike.

use super::samples::Series;
use super::statistics::{LEAST_SAMPLES, RISK, TOLERANCE};
use super::{Comparison, Verdict, against};
use crate::model::{Clock, Header, Status, WorkUnit};
use crate::report::Record;
use crate::report::results::Run;
use crate::report::terminal::{describe_header, headline, one_line};

/// With three digits, and the prefix that suits. `prefixes` ascend by 1000 from that of `smallest`.
fn scaled(value: f64, smallest: f64, prefixes: &[&str], unit: &str) -> String {
    let step = ((value / smallest).log10() / 3.0).clamp(0.0, (prefixes.len() - 1) as f64) as usize;
    let number = value / smallest / 1000_f64.powi(step as i32);
    let decimals = 2 - number.log10().clamp(0.0, 2.0) as usize;
    format!("{number:.decimals$} {}{unit}", prefixes[step])
}

/// A rate, or the time of one call.
pub fn figure(unit: WorkUnit, seconds: f64) -> String {
    let rate = |unit| scaled(1.0 / seconds, 1.0, &["", "k", "M", "G", "T"], unit);
    match unit {
        WorkUnit::Byte => rate("B/s"),
        WorkUnit::Operation => rate("op/s"),
        WorkUnit::Call => scaled(seconds, 1e-9, &["n", "µ", "m", ""], "s"),
    }
}

/// The typical figure, or why there is none.
pub fn result(record: Option<&Record>) -> String {
    match record.map(|record| (record.series(), record.status)) {
        Some((Some(series), _)) => figure(series.unit, series.typical()),
        Some((None, status)) => format!("{status:?}").to_lowercase(),
        None => "absent".into(),
    }
}

pub fn clock(series: &Series) -> &'static str {
    match series.clock {
        Clock::Device => "device",
        Clock::Host => "host",
        Clock::Cpu => "CPU",
    }
}

pub fn interval(comparison: Comparison) -> String {
    let few = || format!("under {LEAST_SAMPLES} samples");
    comparison.interval.map_or_else(few, |[low, high]| format!("{low:.2} to {high:.2}"))
}

pub fn verdict(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Slower => "slower",
        Verdict::Faster => "faster",
        Verdict::Undecided => "undecided",
        Verdict::Unchanged => "unchanged",
    }
}

/// The word under which a summary counts the benchmark.
pub fn outcome(run: &Run, record: &Record) -> &'static str {
    match record.comparison() {
        Some(comparison) => verdict(comparison.verdict),
        None if record.has_newly_failed() => "failed",
        None if record.status.is_failure() => "failed on both",
        None if record.status == Status::Skip => "skipped",
        None if against(run).is_some() => "not compared",
        None => "measured",
    }
}

pub fn summary(run: &Run) -> String {
    let outcomes = super::ranked(run).into_iter().map(|record| outcome(run, record));
    let mut counts: Vec<(&str, usize)> = Vec::new();
    for outcome in outcomes {
        match counts.iter_mut().find(|(known, _)| *known == outcome) {
            Some((_, count)) => *count += 1,
            None => counts.push((outcome, 1)),
        }
    }
    Vec::from_iter(counts.iter().map(|(outcome, count)| format!("{count} {outcome}"))).join(", ")
}

/// One line for each driver.
pub fn drivers(run: &Run) -> Vec<String> {
    let describe = |label: &str, header: &Header| {
        let library = header.conditions.as_ref().and_then(|conditions| conditions.options.driver.as_ref());
        let library = library.map(|library| format!(", {library}")).unwrap_or_default();
        one_line(&format!("{label}{}{library}", describe_header(header))).into_owned()
    };
    match against(run) {
        Some(old) => vec![describe("old: ", old), describe("new: ", &run.header)],
        None => vec![describe("", &run.header)],
    }
}

pub fn legend() -> String {
    format!(
        "A ratio is the new time over the old. With {:.0}% confidence, all intervals hold their true ratios. \
         Unchanged means within {:.0}%.",
        100.0 * (1.0 - RISK),
        100.0 * (TOLERANCE - 1.0)
    )
}

/// What a JUnit file says of a benchmark.
pub fn sentence(record: &Record) -> String {
    match record.comparison() {
        Some(it) => {
            let (old, new) = (result(record.against()), result(Some(record)));
            format!("{}: {new}, was {old}; time ratio {:.2} ({})", verdict(it.verdict), it.ratio, interval(it))
        }
        None if record.series().is_some() => result(Some(record)),
        None => headline(&record.message).into_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::{WorkUnit, figure};

    #[test]
    fn a_figure_has_three_digits_and_a_prefix() {
        assert_eq!(figure(WorkUnit::Call, 12.34e-6), "12.3 µs");
        assert_eq!(figure(WorkUnit::Call, 1234.0), "1234 s");
        assert_eq!(figure(WorkUnit::Byte, 1.0 / 2.5e12), "2.50 TB/s");
        assert_eq!(figure(WorkUnit::Operation, 1.0 / 456e6), "456 Mop/s");
    }
}
