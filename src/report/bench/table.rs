//! What a run of benchmarks prints.

use super::{Verdict, against, exit, ranked, wording};
use crate::exit::Exit;
use crate::model::Status;
use crate::report::Record;
use crate::report::conclusion::print_list;
use crate::report::results::Run;
use crate::report::terminal::{details, headline, one_line, print, status_word};
use colored::Colorize;

pub fn print_heading(run: &Run) {
    let source = if run.sources.is_empty() { String::new() } else { format!(" in {}", run.label()) };
    print(&format!("{} benchmark{}{source}", run.cases, if run.cases == 1 { "" } else { "s" }));
    wording::drivers(run).iter().for_each(|line| print(line));
}

pub fn print_run(run: &Run, verbose: bool) {
    let records = ranked(run);
    let measured: Vec<&Record> = records.iter().copied().filter(|record| record.series().is_some()).collect();
    if !measured.is_empty() {
        print(&if run.sources.is_empty() { String::new() } else { format!("\n{}:", run.label()) });
        if against(run).is_some() { print_comparisons(run, &measured) } else { print_figures(&measured) }
    }
    print("");
    let skipped = records.iter().filter(|record| record.status == Status::Skip).map(|record| {
        let before = if record.against().and_then(Record::series).is_some() { "; the old driver runs it" } else { "" };
        format!("{} ({}{before})", record.name, headline(&record.message))
    });
    let skipped = Vec::from_iter(skipped);
    print_list("skipped", &skipped, skipped.len(), verbose);
    for record in records.iter().filter(|record| record.status.is_failure()) {
        let word = format!("{:7}", status_word(record.status));
        let (word, remark) = if record.has_newly_failed() {
            (word.red(), "")
        } else {
            (word.yellow(), " (fails on the old driver too)")
        };
        print(&format!("{} {}{remark}", word.bold(), one_line(&record.name)));
        details(record, None).lines().for_each(|line| print(&format!("    {line}")));
    }
    run.gaps().iter().for_each(|gap| print(&format!("{} {}", "Incomplete:".red().bold(), one_line(gap))));
    let summary = wording::summary(run).bold();
    print(&match exit(run) {
        Exit::AsExpected => summary.green().to_string(),
        Exit::NothingTested => format!("Nothing was measured.\n{}", summary.yellow()),
        _ => summary.red().to_string(),
    });
}

fn name_width(records: &[&Record]) -> usize {
    records.iter().map(|record| one_line(&record.name).chars().count()).max().unwrap_or(0)
}

fn print_figures(records: &[&Record]) {
    let width = name_width(records);
    print(&format!("{:width$}  {:>11}  {:6}  {}", "benchmark", "result", "clock", "samples").bold().to_string());
    for (record, series) in records.iter().filter_map(|&record| Some((record, record.series()?))) {
        let (name, result, count) = (one_line(&record.name), wording::result(Some(record)), series.samples.len());
        let ends = [f64::min, f64::max].map(|pick| series.samples.iter().copied().reduce(pick));
        let spread = match ends.map(|end| end.map(|end| wording::figure(series.unit, end))) {
            [Some(best), Some(worst)] if count > 1 => format!(", from {best} to {worst}"),
            _ => String::new(),
        };
        print(&format!("{name:width$}  {result:>11}  {:6}  {count}{spread}", wording::clock(series)));
    }
}

fn print_comparisons(run: &Run, records: &[&Record]) {
    let width = name_width(records);
    let row = |[name, old, new, ratio, interval, samples]: [&str; 6]| {
        format!("{name:width$}  {old:>11}  {new:>11}  {ratio:>6}  {interval:15}  {samples:>7}  ")
    };
    print(&(row(["benchmark", "old", "new", "ratio", "interval", "samples"]) + "verdict").bold().to_string());
    for &record in records {
        let comparison = record.comparison();
        let ratio = comparison.map(|it| format!("{:.2}", it.ratio)).unwrap_or_default();
        let interval = comparison.map(wording::interval).unwrap_or_default();
        let samples = record.series().map_or(0, |series| series.samples.len()).to_string();
        let (old, new) = (wording::result(record.against()), wording::result(Some(record)));
        let word = wording::outcome(run, record);
        let word = match comparison.map(|it| it.verdict) {
            Some(Verdict::Slower) => word.red().bold(),
            Some(Verdict::Faster) => word.green().bold(),
            Some(Verdict::Unchanged) => word.normal(),
            Some(Verdict::Undecided) | None => word.yellow(),
        };
        print(&format!("{}{word}", row([&one_line(&record.name), &old, &new, &ratio, &interval, &samples])));
    }
    print(&wording::legend());
}
