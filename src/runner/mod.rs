//! The command line, from the selection of cases to their last result.

mod bodies;
mod catalog;
mod describe;
mod devices;
mod environment;
mod executor;
mod in_process;
mod options;
mod pool;
mod process;
mod protocol;
mod quick;
mod results;
mod schedule;
mod selection;
mod suite;
mod supervisor;
mod usage;
mod worker;

pub(crate) use catalog::{Entry, Origin};
pub use environment::use_cold_caches;
pub(crate) use options::{Options, parse_seconds};
pub(crate) use protocol::Identity;
pub(crate) use results::Sink;
pub use suite::Suite;
pub(crate) use supervisor::Supervisor;

use crate::exit::{Exit, Fatal};
use crate::generate::Campaign;
use crate::report::Reporter;
use catalog::Catalog;
use clap::{CommandFactory, Parser};
use environment::Environment;
use results::Results;
use std::io::Write;
use std::process::ExitCode;

/// Runs a suite as the command line asks. Call it first thing in `main`, before any thread starts.
pub fn main(suite: Suite) -> ExitCode {
    // SAFETY: no thread has started yet.
    unsafe { crate::cl::platform::prefer_preloaded() };
    if std::env::args_os().nth(1).is_some_and(|argument| argument == worker::FLAG) {
        return worker::serve(&suite);
    }
    let exit = run(&suite, &Options::parse()).unwrap_or_else(|fatal| {
        eprintln!("error: {fatal}");
        fatal.exit
    });
    ExitCode::from(exit as u8)
}

fn print(text: &str) -> Result<Exit, Fatal> {
    match std::io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(Fatal::usage(format!("cannot print: {error}")))
        }
        _ => Ok(Exit::AsExpected),
    }
}

fn run(suite: &Suite, options: &Options) -> Result<Exit, Fatal> {
    if let Some(shell) = options.completions {
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut Options::command(), options::program_name(), &mut script);
        return print(&String::from_utf8_lossy(&script));
    }
    if let Some(compared) = options.reports.compare() {
        return compared;
    }
    if options.list_devices {
        return print(&devices::list(&Environment::prepare(options)?, options.load_limit())?);
    }
    // The process ends after this run, and freeing thousands of cases would only delay that.
    let catalog = std::mem::ManuallyDrop::new(Catalog::new(suite)?);
    let selected = selection::select(suite, &catalog, options)?;
    if options.list {
        return print(&selected.iter().map(|entry| format!("{}\n", entry.name)).collect::<String>());
    }
    if options.describe {
        return print(&describe::cases(suite, &catalog, &selected));
    }
    // An empty shard still writes its results, or merging would find it missing.
    if selected.is_empty() && options.shard.is_none() {
        return Err(Fatal::nothing_tested("no case is selected"));
    }
    test(suite, options, &catalog, selected)
}

fn test(suite: &Suite, options: &Options, catalog: &Catalog, mut selected: Vec<Entry>) -> Result<Exit, Fatal> {
    let mut reporter = Reporter::open(&options.reports)?;
    let environment = Environment::prepare(options)?;
    reporter.clear_outputs()?;
    let mut campaign = None;
    let stopped_early = if options.in_process {
        let executor = in_process::open(suite, &environment)?;
        let mut results = Results::start(options, &mut reporter, executor.identity(), catalog, &mut selected)?;
        let stopped_early =
            in_process::run(&executor, (0..options.repeat).flat_map(|_| &selected), &environment, &mut results)?;
        results.finish()?;
        stopped_early
    } else {
        let mut supervisor = Supervisor::new(options, &environment)?;
        let identity = supervisor.connect(schedule::batches(&selected, options).len())?;
        campaign = options.generation.is_campaign().then(|| Campaign::new(options, identity.clone()));
        let mut results = Results::start(options, &mut reporter, identity, catalog, &mut selected)?;
        let stopped_early = match &mut campaign {
            Some(campaign) => campaign.run(&mut supervisor, &selected, &mut results)?,
            None => supervisor.run(&selected, &mut results)?,
        };
        results.finish()?;
        supervisor.shut_down(&mut results)? || stopped_early
    };
    let exit = reporter.finish(stopped_early);
    campaign.iter().for_each(Campaign::conclude);
    exit
}
