//! The command line's options for generating kernels.

use crate::app::options::parse_seconds;
use crate::exit::Fatal;
use crate::generate::{Feature, KERNELS_IN_BATCH, Recipe};
use crate::runner::Entry;
use clap::{ArgAction, ArgGroup, Args};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Duration;

const MOST_KERNELS: u64 = 10_000_000;
/// The kernels that `--generate-for` starts with.
pub const FIRST_TIMED_ROUND: u64 = 2 * KERNELS_IN_BATCH;

#[derive(Args)]
#[command(next_help_heading = "Generating", group(ArgGroup::new("generating").conflicts_with_all(["selectors", "cases", "quick"])))]
pub struct GenerateOptions {
    /// Run N generated kernels, chosen by --seed, and shrink those that fail
    #[arg(long, value_name = "N", group = "generating", value_parser = clap::value_parser!(u64).range(1..=MOST_KERNELS))]
    pub generate: Option<u64>,
    /// As --generate, for about this long
    #[arg(
        long, value_name = "SECONDS", group = "generating", value_parser = parse_seconds,
        conflicts_with_all = ["list", "shard", "in_process", "resume", "rerun_failed"]
    )]
    pub generate_for: Option<Duration>,
    /// Leave these out of generated kernels
    #[arg(long, value_name = "FEATURE,...", value_delimiter = ',', ignore_case = true, action = ArgAction::Append, requires = "generating")]
    pub without: Vec<Feature>,
    /// Shrink failing generated kernels and save them in this folder [default when generating: findings]
    #[arg(long, value_name = "DIR", conflicts_with = "in_process")]
    pub findings: Option<PathBuf>,
    /// Shrink each finding for at most this long
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = parse_seconds)]
    pub shrink_for: Duration,
    /// Only report the generated kernels that fail
    #[arg(long, conflicts_with = "findings")]
    pub no_shrink: bool,
}

impl GenerateOptions {
    /// The cases that a generating run starts with.
    pub fn selection(&self, seed: u64) -> Option<Vec<Entry>> {
        let count = self.generate.or(self.generate_for.map(|_| FIRST_TIMED_ROUND))?;
        Some(self.entries(seed, 0..count))
    }

    pub(super) fn entries(&self, seed: u64, numbers: Range<u64>) -> Vec<Entry> {
        numbers.map(|number| Entry::generated(Recipe::new(seed, number, &self.without))).collect()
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
        self.generate.is_some() || self.generate_for.is_some() || self.findings.is_some()
    }
}
