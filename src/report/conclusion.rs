//! The end of a run, live or read from files: its outputs, its summary and its exit status.

use std::collections::BTreeMap;
use std::path::Path;

use colored::Colorize;

use super::baseline::{self, Baseline};
use super::options::ReportOptions;
use super::record::{Record, Status};
use super::results::Run;
use super::terminal::{headline, one_line, print, status_word};
use super::verdict::{Expectations, IN_SKIP_LIST, Verdict};
use super::{files, html, junit};
use crate::exit::{Exit, Fatal};

/// The longest list printed without `--verbose`.
const MAX_LISTED: usize = 40;

pub struct Conclusion<'a> {
    pub options: &'a ReportOptions,
    pub expectations: &'a Expectations,
    pub run: &'a Run,
    /// The runs that this one is compared with.
    pub others: &'a [Run],
    /// The selected cases without a result, where their names are known.
    pub missing: Vec<&'a str>,
    pub stopped_early: bool,
}

impl Conclusion<'_> {
    pub fn deliver(&self) -> Result<Exit, Fatal> {
        let mut judged: Vec<_> =
            self.run.records.iter().map(|record| (record, self.expectations.judge(record))).collect();
        judged.sort_unstable_by_key(|&(record, _)| &record.name);
        // An output that fails must not cost the summary too.
        let written = self.write_outputs(&judged);
        let exit = self.summarise(&judged);
        written.map(|()| exit)
    }

    /// One sentence for each way in which the run is incomplete.
    pub fn gaps(&self) -> Vec<String> {
        let stopped = self.stopped_early.then(|| "the run was stopped early".to_owned());
        stopped.into_iter().chain(self.run.gaps()).collect()
    }

    fn write_outputs(&self, judged: &[(&Record, Verdict)]) -> Result<(), Fatal> {
        let options = self.options;
        let baseline = options.write_baseline.as_deref().map(|path| self.write_baseline(path));
        let junit = options.junit.as_deref().map(|path| files::write(path, |out| junit::write(self, judged, out)));
        let html = options.html.as_deref().map(|path| files::write(path, |out| html::write(self, out)));
        [baseline, junit, html].into_iter().flatten().collect()
    }

    fn write_baseline(&self, path: &Path) -> Result<(), Fatal> {
        let says_something =
            |record: &&Record| record.message != IN_SKIP_LIST && !self.expectations.flakes.matches(&record.name);
        let records = self.run.records.iter().filter(says_something);
        let results: BTreeMap<_, _> = records.map(|record| (record.name.as_str(), record.status)).collect();
        if let Some((name, _)) = results.iter().find(|(name, status)| status.is_failure() && !baseline::can_hold(name))
        {
            return Err(Fatal::file(path, format!("a baseline cannot hold the name {name:?}")));
        }
        // Read only now, to keep what was edited during the run.
        let existing = baseline_to_rewrite(path)?;
        let empty = Baseline::default();
        let before = existing.as_ref().or(self.expectations.baseline.as_ref()).unwrap_or(&empty);
        files::replace(path, |out| before.rewrite(&results, out))?;
        print(&format!("Wrote the baseline {}", path.display()));
        Ok(())
    }

    fn summarise(&self, judged: &[(&Record, Verdict)]) -> Exit {
        let count = |wanted: Verdict| judged.iter().filter(|&&(_, verdict)| verdict == wanted).count();
        let verbose = self.options.verbose;
        print("");
        print_list("skipped, by reason", &skips_by_reason(judged), count(Verdict::Skipped), verbose);

        let mut unexpected: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (record, verdict) in judged.iter().filter(|(_, verdict)| verdict.is_unexpected()) {
            let line = format!("{:7} {}", status_word(record.status), one_line(&record.name));
            unexpected.entry(verdict.label()).or_default().push(line);
        }
        let mut failed = 0;
        for (label, lines) in &unexpected {
            print_list(label, lines, lines.len(), verbose);
            failed += lines.len();
        }
        if !self.stopped_early {
            print_list("missing result", &self.missing, self.missing.len(), verbose);
            failed = (failed + self.run.missing_shards.len()).saturating_add(self.run.shortfall());
        }
        for known in [Verdict::KnownFailure, Verdict::KnownFlake].into_iter().filter(|&known| count(known) > 0) {
            print(&format!("{} ({}): as expected, and not counted below", known.label(), count(known)));
        }

        let mut gaps = self.gaps();
        for other in self.others {
            gaps.extend(other.gaps().iter().map(|gap| format!("in {}, {gap}", other.label())));
        }
        gaps.iter().for_each(|gap| print(&format!("{} {}", "Incomplete:".red().bold(), one_line(gap))));
        let exit = if failed > 0 || !gaps.is_empty() {
            Exit::Unexpected
        } else if judged.iter().all(|(record, _)| record.status == Status::Skip) {
            print("Nothing was tested.");
            Exit::NothingTested
        } else {
            Exit::AsExpected
        };
        let totals = format!("{} passed, {failed} failed, {} skipped", count(Verdict::Passed), count(Verdict::Skipped));
        let coloured = match exit {
            Exit::AsExpected => totals.green(),
            Exit::NothingTested => totals.yellow(),
            _ => totals.red(),
        };
        print(&coloured.bold().to_string());
        exit
    }
}

/// What `--write-baseline` would replace.
pub fn baseline_to_rewrite(path: &Path) -> Result<Option<Baseline>, Fatal> {
    path.is_file().then(|| Baseline::read(path)).transpose()
}

/// Checks the outputs and reads the inputs, before any work is done.
pub fn prepare(options: &ReportOptions) -> Result<Expectations, Fatal> {
    let expectations = Expectations::read(options)?;
    options.check_outputs()?;
    options.write_baseline.as_deref().map(baseline_to_rewrite).transpose()?;
    Ok(expectations)
}

/// Lists what the baseline and `--require-ran` name but `known` does not know.
pub fn print_strangers(expectations: &Expectations, known: &dyn Fn(&str) -> bool, lack: &str, verbose: bool) {
    if let Some(baseline) = &expectations.baseline {
        let place = |(line, name)| format!("{}:{line}: {name}", baseline.path.display());
        let lines: Vec<_> = baseline.strangers(known).into_iter().map(place).collect();
        print_list(&format!("baseline entries that {lack}"), &lines, lines.len(), verbose);
    }
    let mut gone: Vec<_> = expectations.ran_before.iter().filter(|name| !known(name)).collect();
    gone.sort_unstable();
    print_list(&format!("--require-ran entries that {lack}"), &gone, gone.len(), verbose);
}

/// Prints a titled list, unless it is empty.
pub fn print_list(title: &str, lines: &[impl AsRef<str>], total: usize, verbose: bool) {
    if lines.is_empty() {
        return;
    }
    let shown = if verbose { lines.len() } else { lines.len().min(MAX_LISTED) };
    let mut text = format!("{title} ({total}):").bold().to_string();
    text.extend(lines[..shown].iter().map(|line| format!("\n  {}", one_line(line.as_ref()))));
    if shown < lines.len() {
        text += &format!("\n  and {} more; -v lists them all", lines.len() - shown);
    }
    print(&text);
}

fn skips_by_reason(judged: &[(&Record, Verdict)]) -> Vec<String> {
    let mut counts: BTreeMap<_, usize> = BTreeMap::new();
    for (record, _) in judged.iter().filter(|(_, verdict)| *verdict == Verdict::Skipped) {
        *counts.entry(headline(&record.message)).or_default() += 1;
    }
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    counts.iter().map(|(reason, count)| format!("{count:5}  {reason}")).collect()
}
