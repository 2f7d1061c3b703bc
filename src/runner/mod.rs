//! The command line, from the selection of cases to their last result.

mod bodies;
mod catalog;
mod describe;
mod devices;
mod disputes;
mod environment;
mod executor;
mod in_process;
mod options;
mod pool;
mod process;
mod protocol;
mod quick;
mod repeats;
mod rerun;
mod results;
mod scheduler;
mod scratch;
mod selection;
mod signals;
mod sink;
mod suite;
mod supervisor;
mod usage;
mod worker;

pub(crate) use catalog::{Entry, Origin};
pub use environment::use_cold_caches;
pub(crate) use options::{Options, parse_seconds};
pub(crate) use protocol::Identity;
pub(crate) use results::Results;
pub(crate) use sink::{Ended, Runner, Sink, try_out};
pub use suite::Suite;
pub(crate) use supervisor::Supervisor;

use crate::exit::{Exit, Fatal};
use crate::generate::Campaign;
use crate::model::{CaseResult, Selection};
use crate::report::{KnownCases, Reporter, one_line};
use catalog::Catalog;
use clap::{ArgMatches, CommandFactory, FromArgMatches};
use environment::Environment;
use in_process::InProcess;
use std::io::Write;
use std::ops::ControlFlow;
use std::process::ExitCode;

/// Runs a suite as the command line asks. Call it first thing in `main`, before any thread starts.
pub fn main(suite: Suite) -> ExitCode {
    // SAFETY: no thread has started yet.
    unsafe { crate::cl::platform::prefer_preloaded() };
    match &std::env::args_os().skip(1).take(3).collect::<Vec<_>>()[..] {
        [flag] if flag == worker::FLAG => return worker::serve(&suite),
        [flag, folder] if flag == scratch::CLEANER_FLAG => return scratch::clean_after_supervisor(folder.as_ref()),
        _ => {}
    }
    let given = Options::command().get_matches();
    let options = Options::from_arg_matches(&given).unwrap_or_else(|error| error.exit());
    let exit = run(&suite, options, &given).unwrap_or_else(|fatal| {
        let lines: Vec<_> = fatal.message.lines().map(one_line).collect();
        let _ = writeln!(std::io::stderr(), "error: {}", lines.join("\n"));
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

fn run(suite: &Suite, mut options: Options, given: &ArgMatches) -> Result<Exit, Fatal> {
    if let Some(shell) = options.completions {
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut Options::command(), options::program_name(), &mut script);
        return print(&String::from_utf8_lossy(&script));
    }
    if let Some(compared) = options.reports.compare() {
        return compared;
    }
    if options.list_devices {
        return print(&devices::list(&Environment::prepare(&options)?, options.load_limit())?);
    }
    let earlier = options.reports.failed_before()?;
    if let Some((header, _)) = &earlier {
        // SAFETY: no thread has started yet.
        unsafe { rerun::adopt(&mut options, given, header) }?;
    }
    // The process ends after this run, and freeing thousands of cases would only delay that.
    let catalog = std::mem::ManuallyDrop::new(Catalog::new(suite)?);
    let failed = earlier.as_ref().map(|(_, names)| names);
    let (selected, selection) = selection::select(suite, &catalog, &options, failed)?;
    if options.list {
        return print(&selected.iter().map(|entry| format!("{}\n", entry.name)).collect::<String>());
    }
    if options.describe {
        return print(&describe::cases(suite, &catalog, &selected));
    }
    let mut reporter = Reporter::open(&options.reports, failed)?;
    let job = Job { suite, options: &options, catalog: &catalog, selected, selection };
    match job.test(&mut reporter) {
        Ok((flow, campaign)) => {
            let exit = reporter.finish(flow.is_break());
            campaign.iter().for_each(Campaign::conclude);
            exit
        }
        Err(fatal) => Err(reporter.abort(fatal)),
    }
}

/// The selected cases, with all that is needed to run them.
struct Job<'a> {
    suite: &'a Suite,
    options: &'a Options,
    catalog: &'a Catalog,
    selected: Vec<Entry>,
    selection: Selection,
}

impl<'a> Job<'a> {
    /// Breaks if the run was stopped early.
    fn test(self, reporter: &mut Reporter) -> Result<(ControlFlow<()>, Option<Campaign<'a>>), Fatal> {
        let options = self.options;
        reporter.clear_outputs()?;
        // An empty shard still writes its results, or merging would find it missing.
        if self.selected.is_empty() && options.shard.is_none() {
            return Err(Fatal::nothing_tested("no case is selected"));
        }
        options.generation.check_findings_folder()?;
        let environment = Environment::prepare(options)?;
        if options.in_process {
            let (mut runner, identity) = InProcess::open(self.suite, &environment)?;
            self.start(&mut runner, &identity, &environment, reporter)?;
            let flow = Results::new(options, &environment, reporter).run(&mut runner, self.selected)?;
            return Ok((flow, None));
        }
        let mut supervisor = Supervisor::new(options, &environment)?;
        let identity = supervisor.connect(&self.selected)?;
        self.start(&mut supervisor, &identity, &environment, reporter)?;
        let mut results = Results::new(options, &environment, reporter);
        let mut campaign = options.generation.is_campaign().then(|| Campaign::new(options, identity));
        let flow = match &mut campaign {
            Some(campaign) => campaign.run(&mut supervisor, self.selected, &mut results)?,
            None => results.run(&mut supervisor, self.selected)?,
        };
        supervisor.shut_down()?.iter().try_for_each(|(name, result)| results.driver_failed(name, result))?;
        Ok((if supervisor.is_interrupted() { ControlFlow::Break(()) } else { flow }, campaign))
    }

    fn start(
        &self,
        runner: &mut dyn Runner,
        identity: &Identity,
        environment: &Environment,
        reporter: &mut Reporter,
    ) -> Result<(), Fatal> {
        // Only some drivers load code from there, so the others may go on.
        if environment.scratch.forbids_execution() {
            let probed = try_out(runner, &[Entry::probe()], self.options.pass())?;
            if probed.iter().flatten().any(CaseResult::has_failed) {
                return Err(scratch::unusable("it is mounted noexec, and the driver cannot run a kernel"));
            }
        }
        let header = self.options.header(self.suite.name, identity, environment, self.selection.clone());
        let selected: Vec<_> = self.selected.iter().map(|entry| (entry.name.as_str(), entry.piglit_name())).collect();
        let known = KnownCases { could_have: &|name| self.catalog.could_have(name), names: &|| self.catalog.names() };
        reporter.start(header, identity.libraries.clone(), &selected, &known)
    }
}
