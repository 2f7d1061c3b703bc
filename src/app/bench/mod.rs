//! `--bench`: from the selection to the samples of one driver or two, and on to the reports.

mod driver;
mod options;
mod sampling;

pub use options::BenchOptions;

use super::options::Options;
use super::test_run::TestRun;
use super::{describe, print, rerun};
use crate::exit::{Exit, Fatal};
use crate::internal::Purpose;
use crate::report::bench::{BenchReporter, LEAST_SAMPLES};
use crate::runner::selection::{self, Request};
use crate::runner::{Catalog, Entry, Environment, Suite, Wishes};
use clap::ArgMatches;
use clap::parser::ValueSource;
use driver::Driver;
use sampling::{Plan, Sampled};

pub fn run(suite: &Suite, options: &mut Options, given: &ArgMatches) -> Result<Exit, Fatal> {
    let names_repeat = given.value_source("repeat") == Some(ValueSource::CommandLine);
    if options.jobs.is_some_and(|jobs| jobs.get() > 1) {
        return Err(Fatal::usage("benchmarks run one at a time; leave out --jobs"));
    }
    if names_repeat && options.against.is_some() {
        return Err(Fatal::usage("--against repeats benchmarks until it can decide; limit it with --bench-for"));
    }
    if !names_repeat && options.against.is_none() && options.reports.json.is_some() {
        options.repeat = LEAST_SAMPLES as u16;
    }
    let mut catalog = Catalog::new(suite)?;
    catalog.offers_benchmarks = true;
    let request = Request { generated: Some(catalog.built_in()?), ..options.request(None) };
    let (selected, selection) = selection::select(suite, &catalog, request)?;
    if options.list {
        return print(&selected.iter().map(|entry| format!("{}\n", entry.name)).collect::<String>());
    }
    if options.describe {
        return print(&describe::cases(suite, &catalog, &selected));
    }
    measure(&TestRun { suite, options, catalog: &catalog, selected, selection })
}

fn measure(run: &TestRun) -> Result<Exit, Fatal> {
    let options = run.options;
    let mut reporter = BenchReporter::open(&options.reports)?;
    if run.selected.is_empty() && options.shard.is_none() {
        return Err(Fatal::nothing_tested("no benchmark is selected"));
    }
    let environment = timed(options.wishes())?;
    let other = options.against.as_deref().map(|old| timed(Wishes { driver: Some(old), ..options.wishes() }));
    let other = other.transpose()?;
    let mut drivers = Vec::new();
    for environment in [&environment].into_iter().chain(&other) {
        drivers.push(Driver::connect(run, environment)?);
    }
    reporter.start(drivers.iter().map(|it| (it.header.clone(), &it.libraries[..])), run.selected.len());

    let sampled = |entry| Sampled::new(entry, needs_fresh_process(run.catalog, entry), drivers.len(), &reporter);
    let mut benchmarks: Vec<Sampled> = run.selected.iter().map(sampled).collect();
    // The others can follow it in its process.
    benchmarks.sort_by_key(|benchmark| !benchmark.needs_fresh_process);
    let plan = match other {
        Some(_) => options.benchmarks.comparison(benchmarks.len()),
        None => Plan::Rounds(options.repeat.into()),
    };
    let is_complete = sampling::sample(&mut benchmarks, &mut drivers, plan, options.fail_fast, &reporter)?;

    let mut records = Vec::new();
    for benchmark in benchmarks {
        let selectors = [vec!["--bench".to_owned()], benchmark.entry.selectors()].concat();
        let Some(mut record) = benchmark.into_record() else { continue };
        if record.status.is_failure() {
            record.rerun = rerun::command(options, &environment.variables, &selectors);
        }
        records.push(record);
    }
    let mut failures = drivers.into_iter().map(Driver::into_failures);
    let (own, others) = (failures.next().unwrap_or_default(), failures.next().unwrap_or_default());
    reporter.finish(records, own, &others, is_complete)
}

fn timed(wishes: Wishes) -> Result<Environment, Fatal> {
    let mut environment = Environment::prepare(wishes)?;
    environment.setup.is_timed = true;
    Ok(environment)
}

fn needs_fresh_process(catalog: &Catalog, entry: &Entry) -> bool {
    let purpose = catalog.registered(&entry.name).map(|case| case.registration.purpose);
    purpose == Some(Purpose::Benchmark { needs_fresh_process: true })
}
