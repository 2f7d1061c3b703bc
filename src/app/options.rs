//! The command line.

use super::bench::BenchOptions;
use super::campaign::GenerateOptions;
use super::routes::RouteOptions;
use super::sharing::Sharing;
use crate::kernel_file;
use crate::model::{DEFAULT_SEED, Harm, Inputs, Isolation};
use crate::report::ReportOptions;
use crate::runner::selection::{KnownIssues, Request};
use crate::runner::{Identity, Limits, Pass, Wishes};
use clap::{ArgAction, Parser, ValueEnum};
use std::collections::HashSet;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

const SHORTEST_LOAD_LIMIT: Duration = Duration::from_secs(10);

/// Tests an OpenCL driver.
#[derive(Parser)]
#[command(
    name = "run_utests",
    version,
    args_override_self = true,
    after_help = "Exit status: 0 all as expected; 1 an unexpected result; 2 wrong usage or an unreadable input; \
                  125 nothing could be tested.\nOCL_KERNEL_PATH names a folder whose kernels replace the built-in ones."
)]
pub struct Options {
    /// Cases to run: whole segments of their names, globs, kernel files or folders of them [default: all]
    #[arg(value_name = "NAME|GLOB|FILE|DIR")]
    pub selectors: Vec<String>,

    /// Run this case, as a NAME does
    #[arg(short, long = "casename", value_name = "NAME", help_heading = "Selecting")]
    pub cases: Vec<String>,
    /// Include the cases marked as known issues
    #[arg(short, long, help_heading = "Selecting")]
    pub all: bool,
    /// Leave out the cases marked as known issues, even if named
    #[arg(short = 'n', long = "allnoissue", conflicts_with = "all", help_heading = "Selecting")]
    pub no_issues: bool,
    /// Run a sample of every family
    #[arg(long, help_heading = "Selecting")]
    pub quick: bool,
    /// Sweep inputs, widths and shapes instead of sampling them
    #[arg(long, conflicts_with = "quick", help_heading = "Selecting")]
    pub thorough: bool,
    /// Run only the cases that can show one of these harms
    #[arg(long, value_name = "HARM,...", value_delimiter = ',', ignore_case = true, action = ArgAction::Append, help_heading = "Selecting")]
    pub harm: Vec<Harm>,
    /// Run the K-th of N parts of the selection
    #[arg(long, value_name = "K/N", value_parser = parse_shard, help_heading = "Selecting")]
    pub shard: Option<[u32; 2]>,
    /// Print the selected cases' names, without loading a driver
    #[arg(short, long, help_heading = "Selecting")]
    pub list: bool,
    /// Print each selected test's rule, and where its code, its kernel and its part of the specification are
    #[arg(long, help_heading = "Selecting")]
    pub describe: bool,
    /// Run each selected case alone, and print the OpenCL C that it builds
    #[arg(long, conflicts_with_all = ["list", "describe", "in_process", "generate_for", "generate_calls_for"], help_heading = "Selecting")]
    pub show_source: bool,

    /// Print the devices and their capabilities
    #[arg(long, help_heading = "Device")]
    pub list_devices: bool,
    /// Print the bugs that the suite knows of released drivers, in Markdown
    #[arg(long, help_heading = "Device")]
    pub list_known: bool,
    /// The device, by index or by part of its or its platform's name [default: the first]
    #[arg(long, value_name = "INDEX|TEXT", help_heading = "Device")]
    pub device: Option<String>,
    /// Load only this driver: a library, an .icd file, a folder of them, an install prefix, or PoCL's build tree
    #[arg(long, value_name = "PATH", help_heading = "Device")]
    pub driver: Option<PathBuf>,
    /// Judge by this other driver: only what differs from it counts
    #[arg(long, value_name = "DRIVER", help_heading = "Device")]
    #[arg(conflicts_with_all = ["baseline", "accept_known", "in_process", "report"])]
    pub against: Option<PathBuf>,

    /// Worker processes [default: one for each core; fewer on a GPU]
    #[arg(short, long, value_name = "N", help_heading = "Running")]
    pub jobs: Option<NonZeroUsize>,
    /// Give up on a case after this long (10 when generating)
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = parse_seconds, help_heading = "Running")]
    #[arg(default_value_if("generating", clap::builder::ArgPredicate::IsPresent, "10"))]
    pub timeout: Duration,
    /// Stop at the first unexpected result
    #[arg(long, help_heading = "Running")]
    pub fail_fast: bool,
    /// Run every case, even if the driver fails the simplest kernel there is
    #[arg(long, help_heading = "Running")]
    pub keep_going: bool,
    /// Seed of the inputs, and of the kernels that are generated
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED, help_heading = "Running")]
    pub seed: u64,
    /// Run each case N times; one whose verdicts differ is a flake
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..), help_heading = "Running")]
    pub repeat: u16,
    /// How much cases share
    #[arg(long, value_name = "LEVEL", default_value = "batch", help_heading = "Running")]
    pub isolate: Isolation,
    /// Whether the cases of a batch are built as one program
    #[arg(long, value_name = "WHEN", default_value = "auto", help_heading = "Running")]
    pub share_programs: Sharing,
    /// Add these options to the builds of the suite's kernels, as in "-cl-opt-disable"
    #[arg(long, value_name = "OPTIONS", allow_hyphen_values = true, action = ArgAction::Append, help_heading = "Running")]
    pub build_options: Vec<String>,

    /// Write a standalone C program for each failing case into this folder
    #[arg(long, value_name = "DIR", help_heading = "Diagnosing")]
    pub repro: Option<PathBuf>,
    /// Write one for each passing case too, which repeats its calls and checks their error codes
    #[arg(long, requires = "repro", help_heading = "Diagnosing")]
    pub repro_all: bool,
    /// Run the cases in this process, for a debugger; a crash or a hang then ends the run
    #[arg(long, conflicts_with_all = ["wrapper", "jobs", "timing"], help_heading = "Diagnosing")]
    pub in_process: bool,
    /// Start workers under this command, as in "valgrind -q", and show their output
    #[arg(long, value_name = "COMMAND", help_heading = "Diagnosing")]
    pub wrapper: Option<String>,
    /// Show all that the driver prints, not only for failing cases
    #[arg(long, help_heading = "Diagnosing")]
    pub show_output: bool,
    /// Show where the run's time and memory went
    #[arg(long, help_heading = "Diagnosing")]
    pub timing: bool,

    /// Print a completion script for a shell
    #[arg(long, value_name = "SHELL")]
    pub completions: Option<clap_complete::Shell>,

    #[command(flatten)]
    pub routes: RouteOptions,
    #[command(flatten)]
    pub generation: GenerateOptions,
    #[command(flatten)]
    pub benchmarks: BenchOptions,
    #[command(flatten)]
    pub reports: ReportOptions,
}

fn parse_shard(text: &str) -> Result<[u32; 2], &'static str> {
    let numbers = text.split_once('/').and_then(|(k, n)| Some([k.trim().parse().ok()?, n.trim().parse().ok()?]));
    numbers.filter(|&[k, n]| (1..=n).contains(&k)).ok_or("expected K/N with K from 1 to N, as in 2/4")
}

pub fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.trim().parse().ok().filter(|&seconds| seconds > 0.0 && seconds <= 1e9);
    seconds.map(Duration::from_secs_f64).ok_or("expected a positive number of seconds")
}

pub fn program_name() -> String {
    let path = std::env::args_os().next().unwrap_or_default();
    Path::new(&path).file_name().unwrap_or_default().to_string_lossy().into_owned()
}

impl Options {
    pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);

    pub fn limits(&self) -> Limits {
        // Loading a driver can take longer than a short `--timeout` allows a case.
        Limits { workers: self.jobs.map(Into::into), case: self.timeout, load: self.timeout.max(SHORTEST_LOAD_LIMIT) }
    }

    pub fn wishes(&self) -> Wishes<'_> {
        Wishes {
            driver: self.driver.as_deref(),
            device: self.device.as_deref(),
            build_options: self.build_options.join(" "),
            spirv: self.routes.spirv(),
            spirv_tools: self.routes.tools(self.timeout),
            wrapper: self.wrapper.as_deref().unwrap_or_default(),
            shows_output: self.show_output,
            records_traces: self.repro.is_some(),
        }
    }

    pub fn pass(&self, device: &Identity) -> Pass {
        // Only a case that runs alone is traced.
        let isolation =
            if self.repro_all && self.isolate == Isolation::Batch { Isolation::Program } else { self.isolate };
        Pass {
            inputs: Inputs { thorough: self.thorough, seed: self.seed },
            repeat: self.repeat,
            isolation,
            shares_programs: isolation == Isolation::Batch && self.share_programs.applies_to(&device.driver),
            fails_fast: self.fail_fast,
            stops_if_broken: !self.keep_going && !self.fail_fast,
        }
    }

    /// `failed` has the names that `--rerun-failed` asks for.
    pub fn request<'a>(&'a self, failed: Option<&'a HashSet<String>>) -> Request<'a> {
        let known_issues = match (self.all, self.no_issues) {
            (true, _) => KnownIssues::All,
            (_, true) => KnownIssues::None,
            _ => KnownIssues::IfNamed,
        };
        let generated = self.generation.selection(self.seed);
        let (quick, shard) = (self.quick, self.shard);
        Request {
            selectors: &self.selectors,
            names: &self.cases,
            generated,
            failed,
            known_issues,
            arguments: self.selecting_arguments(),
            via: &self.routes.via,
            harms: &self.harm,
            quick,
            shard,
        }
    }

    /// The driver and the kernel files that are named.
    pub fn input_files(&self) -> Vec<PathBuf> {
        let files = self.selectors.iter().map(PathBuf::from).filter(|path| kernel_file::has_extension(path));
        files.chain(self.driver.clone()).chain(self.against.clone()).collect()
    }

    /// The arguments that choose the cases.
    fn selecting_arguments(&self) -> Vec<String> {
        let flags = [(self.all, "--all"), (self.no_issues, "--allnoissue"), (self.quick, "--quick")];
        let flags = flags.into_iter().filter(|&(is_given, _)| is_given).map(|(_, flag)| flag.to_owned());
        let generated = self.generation.selecting_argument();
        let rerun = self.reports.rerun_failed.as_ref().map(|path| format!("--rerun-failed={}", path.display()));
        let routes = self.routes.via.iter().map(|route| format!("--via={route}"));
        let harms = self.harm.iter().filter_map(Harm::to_possible_value).map(|it| format!("--harm={}", it.get_name()));
        self.selectors
            .iter()
            .chain(&self.cases)
            .cloned()
            .chain(flags)
            .chain(routes)
            .chain(harms)
            .chain(generated)
            .chain(rerun)
            .collect()
    }
}
