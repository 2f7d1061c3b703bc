//! The command line, from its arguments to its exit status.

mod against;
mod bench;
mod campaign;
mod describe;
mod devices;
mod disputes;
mod options;
mod order;
mod repeats;
mod reproducers;
mod rerun;
mod results;
mod routes;
mod sharing;
mod show_source;
mod test_run;

use crate::case::cache;
use crate::exit::{Exit, Fatal};
use crate::model::Route;
use crate::report::{EarlierRun, Reporter, known_bugs, one_line};
use crate::runner::{Catalog, Environment, Suite, scratch, selection, set_own_variable, worker};
use campaign::Campaign;
use clap::{ArgMatches, CommandFactory, FromArgMatches};
use options::Options;
use std::io::Write;
use std::process::ExitCode;
use test_run::TestRun;

/// Runs a suite as the command line asks. Call it first thing in `main`, before any thread starts.
pub fn main(suite: Suite) -> ExitCode {
    if let Some((variable, library)) = crate::cl::platform::preloaded()
        && let Err(fatal) = set_own_variable(variable.as_ref(), Some(library.as_os_str()))
    {
        return ExitCode::from(complain(&fatal) as u8);
    }
    match &std::env::args_os().skip(1).take(3).collect::<Vec<_>>()[..] {
        [flag] if flag == worker::FLAG => return worker::serve(&suite),
        [flag, folder] if flag == scratch::CLEANER_FLAG => return scratch::clean_after_supervisor(folder.as_ref()),
        [flag, order] if flag == cache::FLAG => return cache::serve(order.as_ref()),
        _ => {}
    }
    let given = Options::command().get_matches();
    let mut options = Options::from_arg_matches(&given).unwrap_or_else(|error| error.exit());
    options.reports.other_inputs = options.input_files();
    options.reports.known_drivers = suite.known_drivers;
    let exit = run(&suite, &mut options, &given).unwrap_or_else(|fatal| {
        options.reports.report_error(&fatal);
        complain(&fatal)
    });
    ExitCode::from(exit as u8)
}

fn complain(fatal: &Fatal) -> Exit {
    let lines: Vec<_> = fatal.message.lines().map(one_line).collect();
    let _ = writeln!(std::io::stderr(), "error: {}", lines.join("\n"));
    fatal.exit
}

fn print(text: &str) -> Result<Exit, Fatal> {
    match std::io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(Fatal::usage(format!("cannot print: {error}")))
        }
        _ => Ok(Exit::AsExpected),
    }
}

fn run(suite: &Suite, options: &mut Options, given: &ArgMatches) -> Result<Exit, Fatal> {
    if let Some(shell) = options.completions {
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut Options::command(), options::program_name(), &mut script);
        return print(&String::from_utf8_lossy(&script));
    }
    options.generation.check_features()?;
    if let Some(compared) = options.reports.compare() {
        return compared;
    }
    if options.list_devices {
        return print(&devices::list(&Environment::prepare(options.wishes())?, options.limits().load)?);
    }
    if options.benchmarks.bench {
        return bench::run(suite, options, given);
    }
    let earlier = options.reports.rerun_failed.as_deref().map(EarlierRun::read).transpose()?;
    if let Some(earlier) = &earlier {
        rerun::adopt(options, given, earlier)?;
    }
    // The process ends after this run, and freeing thousands of cases would only delay that.
    let catalog = std::mem::ManuallyDrop::new(Catalog::new(suite)?);
    if options.list_known {
        return print(&known_bugs::page(suite.known_drivers, &|name| catalog.harm_of(name))?);
    }
    let again = earlier.as_ref().map(|earlier| &earlier.failed | &earlier.neighbours);
    let (selected, selection) = selection::select(suite, &catalog, options.request(again.as_ref()))?;
    if options.list {
        return print(&selected.iter().map(|entry| format!("{}\n", entry.name)).collect::<String>());
    }
    if options.describe {
        return print(&describe::cases(suite, &catalog, &selected));
    }
    if selected.iter().any(|entry| entry.route() == Some(Route::Spirv)) {
        options.routes.check_tools()?;
    }
    if options.show_source {
        return show_source::print(options, &selected);
    }
    let mut reporter = Reporter::open(&options.reports, earlier.as_ref())?;
    let (flow, campaign) =
        TestRun { suite, options, catalog: &catalog, selected, selection }.carry_out(&mut reporter)?;
    let exit = reporter.finish(flow.is_break());
    campaign.iter().for_each(Campaign::conclude);
    exit
}
