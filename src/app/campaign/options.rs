//! The command line's options for generating kernels and sequences of calls.

use super::specimen::Generator;
use crate::app::options::parse_seconds;
use crate::exit::Fatal;
use crate::generate::{Feature, Recipe};
use crate::runner::Entry;
use crate::sequence;
use clap::builder::PossibleValuesParser;
use clap::{ArgAction, ArgGroup, Args, ValueEnum};
use std::collections::BTreeSet;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Duration;

const MOST_CASES: u64 = 10_000_000;
/// What needs to know the cases before they run.
const NOT_WITH_A_BUDGET: [&str; 5] = ["list", "shard", "in_process", "resume", "rerun_failed"];

/// The words of `--without` for either generator.
fn feature_words() -> PossibleValuesParser {
    let of_kernels = Feature::value_variants().iter().filter_map(ValueEnum::to_possible_value);
    of_kernels.chain(sequence::Feature::value_variants().iter().filter_map(ValueEnum::to_possible_value)).into()
}

#[derive(Args)]
#[command(next_help_heading = "Generating", group(ArgGroup::new("generating").conflicts_with_all(["selectors", "cases", "quick"])))]
pub struct GenerateOptions {
    /// Run N generated kernels, chosen by --seed, and shrink those that fail
    #[arg(long, value_name = "N", group = "generating", value_parser = clap::value_parser!(u64).range(1..=MOST_CASES))]
    pub generate: Option<u64>,
    /// As --generate, for about this long
    #[arg(
        long, value_name = "SECONDS", group = "generating", value_parser = parse_seconds,
        conflicts_with_all = NOT_WITH_A_BUDGET
    )]
    pub generate_for: Option<Duration>,
    /// Run N generated sequences of API calls, chosen by --seed, and shrink those that fail
    #[arg(
        long, value_name = "N", group = "generating", value_parser = clap::value_parser!(u64).range(1..=MOST_CASES),
        conflicts_with = "via"
    )]
    pub generate_calls: Option<u64>,
    /// As --generate-calls, for about this long
    #[arg(
        long, value_name = "SECONDS", group = "generating", value_parser = parse_seconds,
        conflicts_with_all = NOT_WITH_A_BUDGET, conflicts_with = "via"
    )]
    pub generate_calls_for: Option<Duration>,
    /// Leave these out of generated kernels or sequences
    #[arg(
        long, value_name = "FEATURE,...", value_delimiter = ',', value_parser = feature_words(), ignore_case = true,
        action = ArgAction::Append, requires = "generating"
    )]
    without: Vec<String>,
    /// Shrink failing generated cases and save them in this folder [default when generating: findings]
    #[arg(long, value_name = "DIR", conflicts_with = "in_process")]
    pub findings: Option<PathBuf>,
    /// Shrink each finding for at most this long
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = parse_seconds)]
    pub shrink_for: Duration,
    /// Only report the generated cases that fail
    #[arg(long, conflicts_with = "findings")]
    pub no_shrink: bool,
}

impl GenerateOptions {
    /// The cases that a generating run starts with.
    pub fn selection(&self, seed: u64) -> Option<Vec<Entry>> {
        let count = self.generate.or(self.generate_calls).or(self.budget().map(|_| self.generator().first_round()))?;
        Some(self.entries(seed, 0..count))
    }

    pub fn selecting_argument(&self) -> Option<String> {
        let kernels = self.generate.map(|count| format!("--generate={count}"));
        kernels.or(self.generate_calls.map(|count| format!("--generate-calls={count}")))
    }

    pub fn budget(&self) -> Option<Duration> {
        self.generate_for.or(self.generate_calls_for)
    }

    pub(super) fn generator(&self) -> Generator {
        let makes_calls = self.generate_calls.is_some() || self.generate_calls_for.is_some();
        if makes_calls { Generator::Sequences } else { Generator::Kernels }
    }

    pub(super) fn entries(&self, seed: u64, numbers: Range<u64>) -> Vec<Entry> {
        let entry = |number| match self.generator() {
            Generator::Kernels => Entry::generated(Recipe::new(seed, number, &Vec::from_iter(self.left_out()))),
            Generator::Sequences => Entry::sequence(sequence::Recipe { seed, number, without: self.left_out() }),
        };
        numbers.map(entry).collect()
    }

    fn left_out<F: ValueEnum + Ord>(&self) -> BTreeSet<F> {
        self.without.iter().filter_map(|word| F::from_str(word, true).ok()).collect()
    }

    /// Refuses a feature that only the other generator has.
    pub fn check_features(&self) -> Result<(), Fatal> {
        let is_foreign = |word: &&String| match self.generator() {
            Generator::Kernels => Feature::from_str(word, true).is_err(),
            Generator::Sequences => sequence::Feature::from_str(word, true).is_err(),
        };
        let Some(word) = self.without.iter().find(is_foreign) else { return Ok(()) };
        Err(Fatal::usage(format!("--without {word}: generated {} have no such feature", self.generator().plural())))
    }

    pub(super) fn findings_folder(&self) -> &Path {
        self.findings.as_deref().unwrap_or(Path::new("findings"))
    }

    /// Refuses a folder that could take no finding, before any is shrunk. The folder is made only when one comes.
    pub fn check_findings_folder(&self) -> Result<(), Fatal> {
        if !self.is_campaign() || self.no_shrink {
            return Ok(());
        }
        let folder = self.findings_folder();
        let nearest = folder.ancestors().find(|path| path.symlink_metadata().is_ok()).unwrap_or(Path::new("."));
        tempfile::tempfile_in(nearest)
            .map(drop)
            .map_err(|error| Fatal::file(folder, format!("cannot be written: {error}")))
    }

    /// Whether the run is a [`Campaign`](super::Campaign).
    pub fn is_campaign(&self) -> bool {
        self.generate.or(self.generate_calls).is_some() || self.budget().is_some() || self.findings.is_some()
    }
}
