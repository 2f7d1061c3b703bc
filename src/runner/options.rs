//! The command line.

use super::protocol::Identity;
use crate::case::Settings;
use crate::generate::GenerateOptions;
use crate::report::{Header, ReportOptions};
use clap::{ArgAction, Parser, ValueEnum};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

const DEFAULT_SEED: u64 = 1;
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
    /// Run a small sample of every family
    #[arg(long, help_heading = "Selecting")]
    pub quick: bool,
    /// Sweep inputs, widths and shapes instead of sampling them
    #[arg(long, conflicts_with = "quick", help_heading = "Selecting")]
    pub thorough: bool,
    /// Run the K-th of N parts of the selection
    #[arg(long, value_name = "K/N", value_parser = parse_shard, help_heading = "Selecting")]
    pub shard: Option<[u32; 2]>,
    /// Print the selected cases' names, without loading a driver
    #[arg(short, long, help_heading = "Selecting")]
    pub list: bool,
    /// Print the rule that each selected test checks
    #[arg(long, help_heading = "Selecting")]
    pub describe: bool,

    /// Print the devices and their capabilities
    #[arg(long, help_heading = "Device")]
    pub list_devices: bool,
    /// The device, by index or by part of its or its platform's name [default: the first]
    #[arg(long, value_name = "INDEX|TEXT", help_heading = "Device")]
    pub device: Option<String>,
    /// Load only this driver library or .icd file
    #[arg(long, value_name = "PATH", help_heading = "Device")]
    pub driver: Option<PathBuf>,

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
    /// Seed of the inputs, and of the kernels that are generated
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED, help_heading = "Running")]
    pub seed: u64,
    /// Run each case N times; one whose verdicts differ is a flake
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..), help_heading = "Running")]
    pub repeat: u16,
    /// What a case has to itself
    #[arg(long, value_name = "LEVEL", default_value = "batch", help_heading = "Running")]
    pub isolate: Isolation,
    /// Add these options to every build, as in "-cl-opt-disable"
    #[arg(long, value_name = "OPTIONS", allow_hyphen_values = true, action = ArgAction::Append, help_heading = "Running")]
    pub build_options: Vec<String>,

    /// Write a standalone C program for each failing case into this folder
    #[arg(long, value_name = "DIR", help_heading = "Diagnosing")]
    pub repro: Option<PathBuf>,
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
    pub generation: GenerateOptions,
    #[command(flatten)]
    pub reports: ReportOptions,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Isolation {
    /// Nothing: cases share processes, programs and kernels
    Batch,
    /// Its programs
    Program,
    /// Its process
    Process,
}

fn parse_shard(text: &str) -> Result<[u32; 2], &'static str> {
    let numbers = text.split_once('/').and_then(|(k, n)| Some([k.trim().parse().ok()?, n.trim().parse().ok()?]));
    numbers.filter(|&[k, n]| (1..=n).contains(&k)).ok_or("expected K/N with K from 1 to N, as in 2/4")
}

pub fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.trim().parse().ok().filter(|&seconds| seconds > 0.0 && seconds <= 1e9);
    seconds.map(Duration::from_secs_f64).ok_or("expected a positive number of seconds")
}

/// The command that the user typed; a launcher script passes its own in `CL_UTEST_COMMAND`.
fn program() -> String {
    std::env::var("CL_UTEST_COMMAND")
        .unwrap_or_else(|_| quoted(&std::env::args_os().next().unwrap_or_default().to_string_lossy()))
}

pub fn program_name() -> String {
    let path = std::env::args_os().next().unwrap_or_default();
    Path::new(&path).file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn quoted(word: &str) -> String {
    let plain = !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || "_.+-/:=".contains(c));
    if plain { word.to_owned() } else { shlex::try_quote(word).unwrap_or_default().into_owned() }
}

impl Options {
    /// Loading a driver can take longer than a short `--timeout` allows a case.
    pub fn load_limit(&self) -> Duration {
        self.timeout.max(SHORTEST_LOAD_LIMIT)
    }

    pub fn settings(&self) -> Settings {
        Settings { seed: self.seed, thorough: self.thorough, build_options: self.build_options.join(" ") }
    }

    pub fn header(&self, Identity { device, driver, opencl, .. }: Identity) -> Header {
        Header { device, driver, opencl, seed: self.seed, shard: self.shard }
    }

    /// A shell command that runs what `selectors` name under this run's conditions.
    pub fn rerun_command(&self, selectors: &[String]) -> String {
        let mut words = Vec::new();
        let mut option = |name: &str, value: Option<String>| {
            words.extend(value.into_iter().flat_map(|value| [name.to_owned(), value]))
        };
        let launcher_sets_driver =
            std::env::var_os("CL_UTEST_COMMAND").is_some_and(|command| command.to_string_lossy().contains("--with"));
        option(
            "--driver",
            self.driver.as_ref().filter(|_| !launcher_sets_driver).map(|path| path.display().to_string()),
        );
        option("--device", self.device.clone());
        option("--seed", (self.seed != DEFAULT_SEED).then(|| self.seed.to_string()));
        option("--build-options", (!self.build_options.is_empty()).then(|| self.build_options.join(" ")));
        option("--wrapper", self.wrapper.clone());
        words.extend(self.thorough.then(|| "--thorough".to_owned()));
        let words: Vec<String> = words.iter().chain(selectors).map(|word| quoted(word)).collect();
        format!("{} {}", program(), words.join(" "))
    }
}
