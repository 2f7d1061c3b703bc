//! The reports of benchmarks, live or stored: a table, the files and the exit status.

mod junit;
mod page;
mod reporter;
mod samples;
mod statistics;
mod stored;
mod table;
mod wording;

pub use reporter::BenchReporter;
pub use samples::{Benchmark, Samples};
pub use statistics::{Comparison, LEAST_SAMPLES, LOOKS, Look, Verdict};
pub(super) use stored::report;

use super::files;
use super::options::ReportOptions;
use super::record::Record;
use super::results::Run;
use crate::exit::{Exit, Fatal};
use crate::model::{Benchmarking, Header};

pub(super) fn is_of_benchmarks(run: &Run) -> bool {
    run.header.conditions.as_ref().is_some_and(|conditions| conditions.bench.is_some())
}

/// The header of the driver that the run is compared with.
fn against(run: &Run) -> Option<&Header> {
    run.header.conditions.as_ref()?.bench.as_ref()?.against.as_deref()
}

fn set_against(header: &mut Header, against: Option<Header>) {
    header.conditions.get_or_insert_default().bench = Some(Benchmarking { against: against.map(Box::new) });
}

/// In the order of a table: failures, changes with the largest first, the undecided, the rest, and skips.
fn ranked(run: &Run) -> Vec<&Record> {
    let rank = |record: &Record| {
        let verdict = record.comparison().map(|comparison| comparison.verdict);
        (!record.status.is_failure(), record.series().is_none(), verdict.is_none(), verdict)
    };
    let change = |record: &Record| match record.comparison() {
        Some(Comparison { ratio, verdict, .. }) if verdict != Verdict::Unchanged => ratio.ln().abs(),
        _ => 0.0,
    };
    let mut records = Vec::from_iter(&run.records);
    records.sort_by(|a, b| rank(a).cmp(&rank(b)).then(change(b).total_cmp(&change(a))).then(a.name.cmp(&b.name)));
    records
}

fn exit(run: &Run) -> Exit {
    let is_measured = |record: &Record| {
        if against(run).is_some() { record.comparison().is_some() } else { record.series().is_some() }
    };
    if !run.gaps().is_empty() || run.records.iter().any(|record| record.is_slower() || record.has_newly_failed()) {
        Exit::Unexpected
    } else if run.records.iter().any(is_measured) {
        Exit::AsExpected
    } else {
        Exit::NothingTested
    }
}

/// Prints and plots each of the runs. The other files and the exit status are the last one's.
fn conclude(options: &ReportOptions, runs: &[Run]) -> Result<Exit, Fatal> {
    runs.iter().for_each(|run| table::print_run(run, options.verbose));
    let last = runs.last().expect("there is a run");
    let json = options.json.as_deref().map(|path| files::write(path, |out| last.write(&[], out)));
    let junit = options.junit.as_deref().map(|path| files::write(path, |out| junit::write(last, out)));
    let html = options.html.as_deref().map(|path| files::write(path, |out| page::write(runs, out)));
    [json, junit, html].into_iter().flatten().collect::<Result<(), _>>().map(|()| exit(last))
}
