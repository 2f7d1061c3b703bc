//! The command-line options about expectations and outputs.

use std::collections::HashSet;
use std::path::PathBuf;

use super::{compare, files, junit};
use crate::exit::{Exit, Fatal};
use crate::model::KnownDriver;

const EXPECTATIONS: &str = "Expectations";
const REPORTS: &str = "Reports";

// A doc comment here would become the `about` text of the command that flattens it.
#[derive(clap::Args, Clone, Debug)]
pub struct ReportOptions {
    /// Expect the results in FILE, which has `name,Status` lines
    #[arg(long, value_name = "FILE", help_heading = EXPECTATIONS)]
    pub baseline: Option<PathBuf>,
    /// Expect the failures that the suite has recorded for this released driver, and skip its known hangs
    #[arg(long, value_name = "RELEASE", conflicts_with = "baseline", help_heading = EXPECTATIONS)]
    pub accept_known: Option<String>,
    /// Record the failures in FILE, keeping its comments and the cases that did not run
    #[arg(long, value_name = "FILE", help_heading = EXPECTATIONS)]
    pub write_baseline: Option<PathBuf>,
    /// Do not run the cases that match a regular expression in FILE
    #[arg(long, value_name = "FILE", help_heading = EXPECTATIONS)]
    pub skips: Vec<PathBuf>,
    /// Accept any result of the cases that match a regular expression in FILE
    #[arg(long, value_name = "FILE", help_heading = EXPECTATIONS)]
    pub flakes: Vec<PathBuf>,
    /// Fail if a case that ran in this earlier --json file is now skipped or, with --report, absent
    #[arg(long, value_name = "RESULTS", help_heading = EXPECTATIONS)]
    pub require_ran: Option<PathBuf>,
    /// Let a known failure pass, so that `git bisect run` does not take a fix for a bad commit
    #[arg(long, help_heading = EXPECTATIONS)]
    pub regressions_only: bool,

    /// Write each result to FILE as it comes, as JSON Lines
    #[arg(long, value_name = "FILE", help_heading = REPORTS)]
    pub json: Option<PathBuf>,
    /// Write JUnit XML
    #[arg(long, value_name = "FILE", help_heading = REPORTS)]
    pub junit: Option<PathBuf>,
    /// Write one self-contained web page
    #[arg(long, value_name = "FILE", help_heading = REPORTS)]
    pub html: Option<PathBuf>,
    /// Go on with the run in the --json file if it is unfinished, and else start afresh
    #[arg(long, requires = "json", help_heading = REPORTS)]
    pub resume: bool,
    /// Run only the cases that failed in this earlier --json file, with its settings unless others are given
    #[arg(long, value_name = "RESULTS", help_heading = REPORTS)]
    pub rerun_failed: Option<PathBuf>,
    /// Run nothing: merge the shards among these --json files and compare the runs with the first
    #[arg(long, value_name = "RESULTS", num_args = 1.., help_heading = REPORTS)]
    #[arg(conflicts_with_all = ["resume", "rerun_failed"])]
    pub report: Vec<PathBuf>,
    /// Print every case, not only the unexpected results
    #[arg(short, long, help_heading = REPORTS)]
    pub verbose: bool,

    /// The files that the rest of the command line names, which no output may overwrite.
    #[arg(skip)]
    pub other_inputs: Vec<PathBuf>,
    #[arg(skip)]
    pub known_drivers: &'static [KnownDriver],
}

impl ReportOptions {
    /// Does the whole job of `--report`, if that was given.
    pub fn compare(&self) -> Option<Result<Exit, Fatal>> {
        (!self.report.is_empty()).then(|| compare::report(self))
    }

    /// Leaves a JUnit file that says why the run could not go on, in place of an earlier or an unfinished one.
    pub fn report_error(&self, fatal: &Fatal) {
        if let Some(path) = self.junit.as_ref().filter(|_| self.check_clashes().is_ok()) {
            // The error is printed in any case, so one in writing it down adds nothing.
            let _ = files::write(path, |out| junit::write_unfinished(&fatal.message, out));
        }
    }

    /// Where results go as they come. A file that the run is judged by is replaced only at the end, if at all.
    pub(super) fn journal_path(&self) -> Option<PathBuf> {
        let path = self.json.clone()?;
        let is_input = self.earlier_runs().any(|input| input == files::identity(&path)) && !files::is_stream(&path);
        Some(if is_input { files::resolve(&path).with_added_extension("new") } else { path })
    }

    /// The result files that a live run reads first. `--json` may replace one; no other output may.
    fn earlier_runs(&self) -> impl Iterator<Item = files::Identity> {
        self.require_ran.iter().chain(&self.rerun_failed).map(|path| files::identity(path))
    }

    /// Each with whether it is the baseline.
    fn outputs(&self) -> impl Iterator<Item = (&PathBuf, bool)> {
        let reports = [&self.json, &self.junit, &self.html].into_iter().flatten();
        reports.map(|path| (path, false)).chain(self.write_baseline.iter().map(|path| (path, true)))
    }

    /// Refuses an output that cannot be written, or that would overwrite another file in use.
    pub(super) fn check_outputs(&self) -> Result<(), Fatal> {
        self.outputs().try_for_each(|(path, is_baseline)| files::check_writable(path, is_baseline))?;
        self.check_clashes()
    }

    fn check_clashes(&self) -> Result<(), Fatal> {
        let inputs = [&self.skips, &self.flakes, &self.report, &self.other_inputs].into_iter().flatten();
        let mut in_use: HashSet<_> = inputs.map(|path| files::identity(path)).collect();
        let baseline = self.baseline.as_deref().map(files::identity);
        for (path, is_baseline) in self.outputs().filter(|(path, _)| !files::is_stream(path)) {
            let target = files::identity(path);
            let clobbers_baseline = !is_baseline && baseline.as_ref() == Some(&target);
            let may_replace_results = self.json.as_ref() == Some(path) && self.report.is_empty();
            let clobbers_results = !may_replace_results && self.earlier_runs().any(|input| input == target);
            if clobbers_baseline || clobbers_results || !in_use.insert(target) {
                return Err(Fatal::file(path, "another option uses this file; give the output a name of its own"));
            }
        }
        Ok(())
    }
}
