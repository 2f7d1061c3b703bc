//! `--report` for runs of benchmarks.

use super::{Comparison, conclude, is_of_benchmarks, set_against, table};
use crate::exit::{Exit, Fatal};
use crate::model::Skip;
use crate::report::conclusion::print_list;
use crate::report::results::Run;
use crate::report::terminal::{one_line, print};
use crate::report::verdict::Expectations;
use crate::report::{Record, ReportOptions, differences};
use std::collections::HashMap;

/// One run is shown as it was stored. Of several, each is compared with the first.
pub fn report(options: &ReportOptions, expectations: &Expectations, mut runs: Vec<Run>) -> Result<Exit, Fatal> {
    if let Some(run) = runs.iter().find(|run| !is_of_benchmarks(run)) {
        return Err(Fatal::usage(format!("{} holds tests, and cannot be compared with benchmarks", run.label())));
    }
    let judges_tests =
        [&options.baseline, &options.write_baseline, &options.require_ran].into_iter().any(Option::is_some);
    if judges_tests || !options.flakes.is_empty() {
        return Err(Fatal::usage("benchmarks take no --baseline, --write-baseline, --flakes or --require-ran"));
    }
    for record in runs.iter_mut().flat_map(|run| &mut run.records) {
        if !record.whole_driver && expectations.skips.matches_any(record.names()) {
            *record = Record::of(&record.name, &Skip::Listed.into(), 0);
        }
    }
    if runs.len() == 1 {
        table::print_heading(&runs[0]);
        return conclude(options, &runs);
    }
    let first = runs.remove(0);
    for run in &mut runs {
        compare(&first, run);
        table::print_heading(run);
        print_misfits(&first, run, options.verbose);
    }
    conclude(options, &runs)
}

fn compare(first: &Run, run: &mut Run) {
    let before: HashMap<&str, &Record> = first.records.iter().map(|record| (record.name.as_str(), record)).collect();
    let old_series = |record: &Record| before.get(record.name.as_str()).and_then(|old| old.series());
    let comparisons = run.records.iter().filter(|record| record.series().and(old_series(record)).is_some()).count();
    let compared = |record: Record| {
        let pair = old_series(&record).zip(record.series());
        let comparison = pair.and_then(|(old, new)| Comparison::of_runs(old, new, comparisons));
        match before.get(record.name.as_str()) {
            Some(&old) => record.compared_with(old.clone(), comparison),
            None => record.without_comparison(),
        }
    };
    run.records = std::mem::take(&mut run.records).into_iter().map(compared).collect();
    let mut header = first.header.clone();
    set_against(&mut header, None);
    set_against(&mut run.header, Some(header));
}

fn print_misfits(first: &Run, run: &Run, verbose: bool) {
    let differences = differences::in_all(&first.header, &run.header);
    if !differences.is_empty() {
        print(&one_line(&format!("The runs differ in {}", differences.join(" and "))));
    }
    first.gaps().iter().for_each(|gap| print(&one_line(&format!("In {}, {gap}", first.label()))));
    let is_absent = |name: &&String| run.records.iter().all(|record| record.name != **name);
    let absent: Vec<&String> = first.case_records().map(|record| &record.name).filter(is_absent).collect();
    print_list(&format!("only in {}", first.label()), &absent, absent.len(), verbose);
}
