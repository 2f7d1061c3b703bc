//! The command-line options about expectations and outputs.

use std::collections::HashSet;
use std::path::PathBuf;

use super::results::Run;
use super::{compare, files};
use crate::exit::{Exit, Fatal};
use crate::model::Header;

const EXPECTATIONS: &str = "Expectations";
const REPORTS: &str = "Reports";

// A doc comment here would become the `about` text of the command that flattens it.
#[derive(clap::Args, Clone, Debug)]
pub struct ReportOptions {
    /// Expect the results in FILE, which has `name,Status` lines
    #[arg(long, value_name = "FILE", help_heading = EXPECTATIONS)]
    pub baseline: Option<PathBuf>,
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
}

impl ReportOptions {
    /// Does the whole job of `--report`, if that was given.
    pub fn compare(&self) -> Option<Result<Exit, Fatal>> {
        (!self.report.is_empty()).then(|| compare::report(self))
    }

    /// The run that `--rerun-failed` names, if that was given, and the cases that failed in it.
    pub fn failed_before(&self) -> Result<Option<(Header, HashSet<String>)>, Fatal> {
        let Some(path) = &self.rerun_failed else { return Ok(None) };
        let run = Run::read(path)?;
        run.gaps().iter().for_each(|gap| eprintln!("note: in {}, {gap}", run.label()));
        let failed = run.records.into_iter().filter(|record| record.status.is_failure());
        Ok(Some((run.header, failed.map(|record| record.name).collect())))
    }

    /// Where results go as they come. A file that the run is judged by is replaced only at the end, if at all.
    pub(super) fn journal_path(&self) -> Option<PathBuf> {
        let path = self.json.clone()?;
        let is_input = self.earlier_runs().any(|input| input == files::resolve(&path)) && !files::is_stream(&path);
        Some(if is_input { files::resolve(&path).with_added_extension("new") } else { path })
    }

    /// The result files that a live run reads first. `--json` may replace one; no other output may.
    fn earlier_runs(&self) -> impl Iterator<Item = PathBuf> {
        self.require_ran.iter().chain(&self.rerun_failed).map(|path| files::resolve(path))
    }

    /// Refuses an output that cannot be written, or that would overwrite another file in use.
    pub(super) fn check_outputs(&self) -> Result<(), Fatal> {
        let lists = self.skips.iter().chain(&self.flakes);
        let mut in_use: HashSet<_> = lists.chain(&self.report).map(|path| files::resolve(path)).collect();
        let baseline = self.baseline.as_deref().map(files::resolve);
        let reports = [&self.json, &self.junit, &self.html].into_iter().flatten();
        let outputs = reports.map(|path| (path, false)).chain(self.write_baseline.iter().map(|path| (path, true)));
        for (path, is_baseline) in outputs {
            files::check_writable(path, is_baseline)?;
            let target = files::resolve(path);
            let clobbers_baseline = !is_baseline && baseline.as_ref() == Some(&target);
            let clobbers_results = (self.json.as_ref() != Some(path) || !self.report.is_empty())
                && self.earlier_runs().any(|input| input == target);
            if !files::is_stream(path) && (clobbers_baseline || clobbers_results || !in_use.insert(target)) {
                return Err(Fatal::file(path, "another option uses this file; give the output a name of its own"));
            }
        }
        Ok(())
    }
}
