//! The end of a run, live or read from files: its outputs, its summary and its exit status.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use colored::Colorize;

use super::baseline::{self, Baseline};
use super::groups::{self, Group};
use super::known::Relative;
use super::options::ReportOptions;
use super::results::Run;
use super::terminal::{headline, one_line, print, status_word};
use super::verdict::{Expectations, Judged, Verdict};
use super::{files, html, junit, ranking};
use crate::exit::{Exit, Fatal};
use crate::model::{Capabilities, KnownDriver, Status};

/// The longest list printed without `--verbose`.
const MAX_LISTED: usize = 40;
const EXTENSIONS_ON_A_LINE: usize = 3;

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
        let mut judged: Vec<_> = self.run.records.iter().map(|record| self.expectations.judged(record)).collect();
        judged.sort_unstable_by_key(|case| &case.record.name);
        let groups = groups::of(&judged);
        // An output that fails must not cost the summary too.
        let written = self.write_outputs(&judged, &groups);
        let exit = self.summarise(&judged, &groups);
        written.map(|()| exit)
    }

    /// One sentence for each way in which the run is incomplete.
    pub fn gaps(&self) -> Vec<String> {
        let stopped = (self.stopped_early && self.run.given_up().is_none()).then(|| "the run was stopped early".into());
        stopped.into_iter().chain(self.run.gaps()).collect()
    }

    /// What is unexpected though it is no case's result: each heading with its lines.
    pub fn losses(&self) -> Vec<(&'static str, Vec<String>)> {
        // A live run has only the cases that were selected, so there a missing one is no loss.
        let mut absent = Vec::new();
        if !self.options.report.is_empty() {
            let present: HashSet<&str> = self.run.records.iter().map(|record| record.name.as_str()).collect();
            absent.extend(self.expectations.ran_before.iter().filter(|name| !present.contains(name.as_str())).cloned());
        }
        let lost = self.expectations.lost_capabilities(&self.run.header);
        [("lost capability", lost), ("no longer run", absent)].into_iter().filter(|(_, it)| !it.is_empty()).collect()
    }

    /// Those that the device lists. A part of the suite is not meant to exercise them all, and so has none.
    fn unexercised_extensions(&self) -> Vec<&str> {
        let header = &self.run.header;
        let is_whole = header.conditions.as_ref().is_some_and(|conditions| conditions.selection.is_whole);
        let capabilities =
            header.capabilities().filter(|_| is_whole && header.shard.is_none() && self.gaps().is_empty());
        let exercised: HashSet<&str> =
            self.run.records.iter().flat_map(|record| &record.extensions).map(String::as_str).collect();
        capabilities.into_iter().flat_map(Capabilities::extensions).filter(|name| !exercised.contains(name)).collect()
    }

    fn has_tested(&self) -> bool {
        self.run.case_records().any(|record| record.status != Status::Skip)
    }

    pub fn exit(&self) -> Exit {
        let is_complete = self.gaps().is_empty() && self.others.iter().all(|other| other.gaps().is_empty());
        let is_unexpected = |record| self.expectations.judge(record).is_unexpected();
        if !is_complete || !self.losses().is_empty() || self.run.records.iter().any(is_unexpected) {
            Exit::Unexpected
        } else if self.has_tested() {
            Exit::AsExpected
        } else {
            Exit::NothingTested
        }
    }

    fn write_outputs(&self, judged: &[Judged], groups: &[Group]) -> Result<(), Fatal> {
        let options = self.options;
        let baseline = options.write_baseline.as_deref().map(|path| self.write_baseline(path, groups));
        // A live run has written its own as it went.
        let json = options.json.as_deref().filter(|_| !options.report.is_empty());
        let json = json.map(|path| files::write(path, |out| self.run.write(groups, out)));
        let junit =
            options.junit.as_deref().map(|path| files::write(path, |out| junit::write(self, judged, groups, out)));
        let html = options.html.as_deref().map(|path| files::write(path, |out| html::write(self, groups, out)));
        [baseline, json, junit, html].into_iter().flatten().collect()
    }

    fn write_baseline(&self, path: &Path, groups: &[Group]) -> Result<(), Fatal> {
        let shown = one_line(&path.display().to_string()).into_owned();
        if self.run.given_up().is_some() || !self.has_tested() {
            print(&format!("The baseline {shown} is not written, as this run says nothing about the driver's cases"));
            return Ok(());
        }
        let changes = baseline::write(path, self.run, self.expectations, groups)?;
        print(&format!("Wrote the baseline {shown}{}", if changes.is_empty() { ": no change" } else { "" }));
        // Whoever commits the file must be able to see each of them.
        print_list("changes", &changes, changes.len(), self.options.verbose || changes.len() <= 10 * MAX_LISTED);
        Ok(())
    }

    /// Says so if nothing is expected of a driver whose failures the suite has recorded.
    fn print_release(&self, groups: &[Group]) {
        let has_other_driver = self.run.header.conditions.as_ref().is_some_and(|it| it.options.against.is_some());
        let is_first_run = self.expectations.baseline.is_none() && self.others.is_empty() && !has_other_driver;
        let Some(Relative { driver, is_same_release, .. }) = &self.expectations.relative else { return };
        let known = groups.iter().filter(|group| group.is_unexpected && group.cause.is_some());
        if let count @ 1.. = known.map(|group| group.members.len()).sum::<usize>()
            && is_first_run
        {
            let KnownDriver { name, title, .. } = driver;
            let which = if *is_same_release { format!("This is {title}, which") } else { (*title).to_owned() };
            print(&format!(
                "{which} is known to fail {count} of these cases; add `--accept-known {name}` to expect that."
            ));
        }
    }

    fn summarise(&self, judged: &[Judged], groups: &[Group]) -> Exit {
        let count = |wanted: &Verdict| judged.iter().filter(|case| case.verdict == *wanted).count();
        let verbose = self.options.verbose;
        print("");
        print_list("skipped, by reason", &skips_by_reason(judged), count(&Verdict::Skipped), verbose);
        let unexercised = self.unexercised_extensions();
        let lines: Vec<String> = unexercised.chunks(EXTENSIONS_ON_A_LINE).map(|names| names.join(" ")).collect();
        print_list("extensions that no case exercised", &lines, unexercised.len(), verbose);

        let mut unexpected: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for Judged { record, verdict, .. } in judged.iter().filter(|case| case.verdict.is_unexpected()) {
            let line = format!("{:7} {}", status_word(record.status), one_line(&record.name));
            unexpected.entry(verdict.label()).or_default().push(line);
        }
        let mut failed = 0;
        for (label, lines) in unexpected.into_iter().chain(self.losses()) {
            print_list(label, &lines, lines.len(), verbose);
            failed += lines.len();
        }
        if !self.stopped_early {
            print_list("missing result", &self.missing, self.missing.len(), verbose);
            failed = (failed + self.run.missing_shards.len()).saturating_add(self.run.shortfall());
        }
        ranking::print_ranked(groups, verbose);
        self.print_release(groups);
        for known in Verdict::KNOWN.iter().filter(|known| count(known) > 0) {
            print(&format!("{} ({}): as expected, and not counted below", known.label(), count(known)));
        }

        let mut gaps = self.gaps();
        for other in self.others {
            gaps.extend(other.gaps().iter().map(|gap| format!("in {}, {gap}", other.label())));
        }
        gaps.iter().for_each(|gap| print(&format!("{} {}", "Incomplete:".red().bold(), one_line(gap))));
        let exit = self.exit();
        if exit == Exit::NothingTested {
            print("Nothing was tested.");
        }
        let totals =
            format!("{} passed, {failed} failed, {} skipped", count(&Verdict::Passed), count(&Verdict::Skipped));
        let coloured = match exit {
            Exit::AsExpected => totals.green(),
            Exit::NothingTested => totals.yellow(),
            _ => totals.red(),
        };
        print(&coloured.bold().to_string());
        exit
    }
}

/// Checks the outputs and reads the inputs, before any work is done.
pub fn prepare(options: &ReportOptions) -> Result<Expectations, Fatal> {
    let expectations = Expectations::read(options)?;
    options.check_outputs()?;
    options.write_baseline.as_deref().filter(|path| path.is_file()).map(Baseline::read).transpose()?;
    Ok(expectations)
}

/// Replaces the last run's reports. A CI server must find neither a green one nor one that it cannot parse.
pub fn clear_reports(options: &ReportOptions) -> Result<(), Fatal> {
    options.html.as_deref().map(files::empty).transpose()?;
    let junit = options.junit.as_deref().filter(|path| !files::is_stream(path));
    junit.map_or(Ok(()), |path| files::write(path, |out| junit::write_unfinished("the run did not finish", out)))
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

fn skips_by_reason(judged: &[Judged]) -> Vec<String> {
    let mut counts: BTreeMap<_, usize> = BTreeMap::new();
    for Judged { record, .. } in judged.iter().filter(|case| case.verdict == Verdict::Skipped) {
        *counts.entry(headline(&record.message)).or_default() += 1;
    }
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    counts.iter().map(|(reason, count)| format!("{count:5}  {reason}")).collect()
}
