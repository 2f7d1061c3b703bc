//! `--report`: judges earlier results, and sets runs side by side.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::conclusion::{self, Conclusion, print_list};
use super::first_run::FirstRun;
use super::journal::Claim;
use super::options::ReportOptions;
use super::preamble::{self, KnownCases};
use super::record::Record;
use super::results::Run;
use super::terminal::{Terminal, describe_header, headline, one_line, print};
use super::verdict::Expectations;
use super::{bench, differences, shards};
use crate::exit::{Exit, Fatal};
use crate::model::{Skip, Status};

/// A case is much slower only past both bounds: who pays for a shared build varies from run to run.
const SLOWER_BY_FACTOR: f64 = 3.0;
const SLOWER_BY_SECONDS: f64 = 1.0;

/// How a case differs from the same case in the first run.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    NewlyFailing,
    FailsDifferently,
    Fixed,
    NewlySkipped,
    NewlyRun,
    Absent,
    MuchSlower,
}

impl Change {
    pub fn between(before: Option<&Record>, now: Option<&Record>, first: &FirstRun) -> Option<Self> {
        let Some(now) = now else { return before.map(|_| Self::Absent) };
        let Some(before) = before.filter(|before| before.status != Status::Skip) else {
            return match now.status {
                Status::Skip => None,
                Status::Pass => Some(Self::NewlyRun),
                _ => Some(Self::NewlyFailing),
            };
        };
        let slow = (before.seconds * SLOWER_BY_FACTOR).max(before.seconds + SLOWER_BY_SECONDS);
        match (before.status, now.status) {
            (Status::Pass, Status::Pass) => (now.seconds >= slow).then_some(Self::MuchSlower),
            (_, Status::Skip) => Some(Self::NewlySkipped),
            (_, Status::Pass) => Some(Self::Fixed),
            (Status::Pass, _) => Some(Self::NewlyFailing),
            _ => (!first.failed_alike(now)).then_some(Self::FailsDifferently),
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::NewlyFailing => "newly failing",
            Self::FailsDifferently => "fails differently",
            Self::Fixed => "fixed",
            Self::NewlySkipped => "newly skipped",
            Self::NewlyRun => "newly run",
            Self::Absent => "no longer there",
            Self::MuchSlower => "much slower",
        }
    }
}

pub fn report(options: &ReportOptions) -> Result<Exit, Fatal> {
    let expectations = conclusion::prepare(options)?;
    conclusion::clear_reports(options)?;
    let runs = shards::merge(options.report.iter().map(|path| Run::read(path)).collect::<Result<_, _>>()?)?;
    let _claim = options.json.clone().map(Claim::new).transpose()?;
    if runs.iter().any(bench::is_of_benchmarks) {
        return bench::report(options, &expectations, runs);
    }
    judge(options, expectations, runs)
}

fn judge(options: &ReportOptions, mut expectations: Expectations, mut runs: Vec<Run>) -> Result<Exit, Fatal> {
    for record in runs.iter_mut().flat_map(|run| &mut run.records) {
        if !record.whole_driver && expectations.skips.matches_any(record.names()) {
            *record =
                Record { piglit_name: record.piglit_name.take(), ..Record::of(&record.name, &Skip::Listed.into(), 0) };
        }
    }
    runs.iter().for_each(|run| print(&describe_run(run)));
    runs[1..].iter().for_each(|run| print_changes(&runs[0], run, options.verbose));

    let (run, others) = runs.split_last().expect("--report takes at least one file");
    expectations.apply_to(&run.header);
    if let Some(first) = others.first() {
        print(&format!("\nThe verdict on {}:", run.label()));
        expectations.first_run = expectations.baseline.is_none().then(|| FirstRun::new(first, &run.header));
    }
    let names: HashSet<_> = run.records.iter().flat_map(Record::names).collect();
    let no_others = KnownCases { could_have: &|_| false, names: &Vec::new };
    preamble::print_misfits(&expectations, &run.header, &names, &no_others, "have no result here", options.verbose);
    if others.is_empty() {
        let mut terminal = Terminal::new(options.verbose, run.records.len());
        run.records.iter().for_each(|record| terminal.case_ended(&expectations.judged(record)));
    }
    Conclusion { options, expectations: &expectations, run, others, missing: Vec::new(), stopped_early: false }
        .deliver()
}

/// Every name in `runs`, in order, with its record in each of them.
pub fn side_by_side<'a>(runs: &[&'a Run]) -> Vec<(&'a str, Vec<Option<&'a Record>>)> {
    let mut rows = HashMap::new();
    for (column, run) in runs.iter().enumerate() {
        for record in &run.records {
            rows.entry(record.name.as_str()).or_insert_with(|| vec![None; runs.len()])[column] = Some(record);
        }
    }
    let mut rows = Vec::from_iter(rows);
    rows.sort_unstable_by_key(|&(name, _)| name);
    rows
}

fn describe_run(run: &Run) -> String {
    let mut counts: BTreeMap<_, usize> = BTreeMap::new();
    run.records.iter().for_each(|record| *counts.entry(record.status).or_default() += 1);
    let counts = counts.iter().map(|(status, count)| format!("{count} {status:?}").to_lowercase());
    let facts: Vec<_> = counts.chain(run.gaps()).collect();
    format!("{}: {}\n  {}", run.label(), describe_header(&run.header), facts.join(", "))
}

fn print_changes(first: &Run, run: &Run, verbose: bool) {
    let mut changes: BTreeMap<_, Vec<_>> = BTreeMap::new();
    let first_run = FirstRun::new(first, &run.header);
    for (name, records) in side_by_side(&[first, run]) {
        let Some(change) = Change::between(records[0], records[1], &first_run) else { continue };
        let line = match (change, records[0], records[1]) {
            (Change::MuchSlower, Some(before), Some(now)) => {
                format!("{name}  {:.2} s, was {:.2} s", now.seconds, before.seconds)
            }
            (_, before, now) => {
                let [was, is] = [before, now]
                    .map(|record| record.map_or("absent".to_owned(), |record| format!("{:?}", record.status)));
                format!("{name}  {was} -> {is}  {}", now.map(|now| headline(&now.message)).unwrap_or_default())
            }
        };
        changes.entry(change).or_default().push(line.trim_end().to_owned());
    }
    let outcome = if changes.is_empty() { " no change" } else { "" };
    print(&format!("\nFrom {} to {}:{outcome}", first.label(), run.label()));
    let differences = differences::in_all(&first.header, &run.header);
    if !differences.is_empty() {
        print(&one_line(&format!("The runs differ in {}", differences.join(" and "))));
    }
    changes.iter().for_each(|(change, lines)| print_list(change.label(), lines, lines.len(), verbose));
}
