//! Takes a live run's events to the terminal and the output files.

mod known;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use super::conclusion::{self, Conclusion};
use super::journal::{Claim, Journal};
use super::options::ReportOptions;
use super::preamble::{self, KnownCases};
use super::record::Record;
use super::rerun::EarlierRun;
use super::results::Run;
use super::terminal::{self, Terminal};
use super::verdict::Expectations;
use super::{driver_files, files, resume};
use crate::exit::{Exit, Fatal};
use crate::model::{CaseResult, Cause, Death, Header, LOADING, Note, Skip, Status, TEARDOWN};

pub struct Reporter {
    options: ReportOptions,
    expectations: Expectations,
    /// The `--json` file, until the run starts.
    claim: Option<Claim>,
    /// What `--resume` found, until the run starts.
    unfinished: Option<Run>,
    run: Run,
    /// The selected cases that have no result yet, each with its name in piglit.
    pending: HashMap<String, Option<String>>,
    /// Those that the `--json` file has yet to hear of.
    new_driver_files: BTreeMap<String, String>,
    /// The results may take the place of the file that the run is judged by.
    may_replace_input: bool,
    journal: Option<Journal>,
    terminal: Terminal,
}

impl Reporter {
    /// Reads the inputs and refuses unwritable outputs, but changes none. `rerun` is the run of `--rerun-failed`.
    pub fn open(options: &ReportOptions, rerun: Option<&EarlierRun>) -> Result<Self, Fatal> {
        let mut expectations = conclusion::prepare(options)?;
        let is_case = |name: &&String| ![LOADING, TEARDOWN].contains(&name.as_str());
        expectations.ran_before.extend(rerun.iter().flat_map(|earlier| &earlier.failed).filter(is_case).cloned());
        let claim = options.journal_path().map(Claim::new).transpose()?;
        let unfinished = claim.as_ref().filter(|_| options.resume).map(|claim| resume::unfinished(claim.path()));
        Ok(Self {
            options: options.clone(),
            expectations,
            unfinished: unfinished.transpose()?.flatten(),
            claim,
            run: Run::default(),
            pending: HashMap::new(),
            new_driver_files: BTreeMap::new(),
            may_replace_input: rerun.is_none_or(|earlier| !earlier.is_incomplete),
            journal: None,
            terminal: Terminal::new(options.verbose, 0),
        })
    }

    /// If this run dies or finds no device, the last one's reports must not pass for its own.
    pub fn clear_outputs(&self) -> Result<(), Fatal> {
        if let Some(claim) = self.claim.as_ref().filter(|_| self.unfinished.is_none()) {
            files::empty(claim.path())?;
        }
        conclusion::clear_reports(&self.options)
    }

    /// `selected` has each case's name, and its name in piglit. The driver has loaded `libraries` so far.
    pub fn start(
        &mut self,
        mut header: Header,
        libraries: Vec<String>,
        selected: &[(&str, Option<&str>)],
        known: &KnownCases,
    ) -> Result<(), Fatal> {
        if let Some(conditions) = header.conditions.as_mut().filter(|_| self.needs_driver_files()) {
            conditions.driver_files =
                libraries.into_iter().map(|path| (path.clone(), driver_files::hash(&path))).collect();
        }
        self.expectations.apply_to(&header);
        self.pending = selected.iter().map(|&(name, other)| (name.to_owned(), other.map(Into::into))).collect();
        self.run = Run { header, cases: self.pending.len(), open_ended: self.run.open_ended, ..Run::default() };
        self.terminal = Terminal::new(self.options.verbose, self.run.cases);
        let plural = if self.run.cases == 1 { "" } else { "s" };
        terminal::print(&format!("{} case{plural} on {}", self.run.cases, terminal::describe_header(&self.run.header)));
        let names = selected.iter().flat_map(|&(name, other)| [name].into_iter().chain(other)).collect();
        preamble::print_misfits(
            &self.expectations,
            &self.run.header,
            &names,
            known,
            "name no case",
            self.options.verbose,
        );
        let gone: Vec<_> = self.expectations.ran_before.iter().filter(|name| !(known.could_have)(name)).collect();
        conclusion::print_list("earlier results that name no case", &gone, gone.len(), self.options.verbose);

        if let Some(claim) = self.claim.take() {
            let unfinished = self.unfinished.take();
            let resumed = unfinished.is_some();
            if let Some(unfinished) = unfinished {
                self.resume(&claim, unfinished)?;
            }
            self.journal = Some(Journal::create(claim, &self.run, resumed)?);
        }
        self.skip_listed(selected.iter().map(|&(name, _)| name))?;
        self.terminal.show_progress(self.pending.len());
        Ok(())
    }

    /// Reading them takes a moment, which a run that stores and compares nothing can save.
    fn needs_driver_files(&self) -> bool {
        let is_compared = self.expectations.baseline.as_ref().is_some_and(|baseline| baseline.device.names_a_build());
        is_compared || self.options.json.is_some() || self.options.write_baseline.is_some()
    }

    /// Notes the libraries that the driver has loaded since the start.
    pub fn add_driver_files(&mut self, libraries: Vec<String>) {
        let Some(conditions) = self.run.header.conditions.as_mut().filter(|_| self.journal.is_some()) else { return };
        for path in libraries {
            if !conditions.later_driver_files.contains_key(&path) {
                let hash = driver_files::hash(&path);
                conditions.later_driver_files.insert(path.clone(), hash.clone());
                self.new_driver_files.insert(path, hash);
            }
        }
    }

    /// Says that cases will be added as the run goes, so that no count can show it to be complete.
    pub fn leave_open(&mut self) {
        self.run.open_ended = true;
    }

    /// Adds cases to the selection that the run started with.
    pub fn add_cases<'a>(&mut self, names: impl Iterator<Item = &'a str> + Clone) -> Result<(), Fatal> {
        self.pending.extend(names.clone().map(|name| (name.to_owned(), None)));
        self.run.cases += names.clone().count();
        self.skip_listed(names)
    }

    fn skip_listed<'a>(&mut self, names: impl Iterator<Item = &'a str>) -> Result<(), Fatal> {
        for name in names {
            if self.awaits(name) && self.expectations.skips.matches_any(self.names_of(name)) {
                self.case_ended(self.record_of(name, &Skip::Listed.into()))?;
            }
        }
        Ok(())
    }

    /// Whether the case is still to run.
    pub fn awaits(&self, name: &str) -> bool {
        self.pending.contains_key(name)
    }

    pub fn device(&self) -> &str {
        &self.run.header.device
    }

    pub fn header(&self) -> &Header {
        &self.run.header
    }

    /// The names of the unexpected failures so far that have no known cause.
    pub fn new_failures(&self) -> impl Iterator<Item = &str> {
        let failures = self.run.case_records().filter(|record| record.status.is_failure());
        let judged = failures.map(|record| self.expectations.judged(record));
        judged.filter(|it| it.verdict.is_unexpected() && it.cause.is_none()).map(|it| it.record.name.as_str())
    }

    fn names_of<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a str> + Clone {
        [name].into_iter().chain(self.pending.get(name).and_then(Option::as_deref))
    }

    fn resume(&mut self, claim: &Claim, unfinished: Run) -> Result<(), Fatal> {
        let refuse = |reason: String| Fatal::file(claim.path(), format!("cannot resume: {reason}"));
        if unfinished.cases != self.run.cases {
            return Err(refuse(format!(
                "that run selected {} cases, and this one {}",
                unfinished.cases, self.run.cases
            )));
        }
        let records = resume::inherit(unfinished, &mut self.run.header).map_err(refuse)?;
        if let Some(unknown) = records.iter().find(|record| !record.whole_driver && !self.awaits(&record.name)) {
            return Err(refuse(format!("that run has {:?}, which is not selected now", unknown.name)));
        }
        terminal::print(&format!("Resuming {} after {} results", claim.path().display(), records.len()));
        for record in records {
            self.case_ended(record)?;
        }
        let mut suspects = claim.left_running();
        suspects.retain(|name| self.awaits(name));
        let mut result = CaseResult::from(Cause::Crash(Death::WholeRun));
        result.notes.extend((suspects.len() > 1).then_some(Note::AmongRunning(suspects.len())));
        suspects.iter().try_for_each(|name| self.case_ended(self.record_of(name, &result)).map(drop))
    }

    /// May be called more than once for a case.
    pub fn case_started(&mut self, name: &str) -> Result<(), Fatal> {
        self.terminal.case_started(name);
        self.journal.as_mut().map_or(Ok(()), |journal| journal.started(name))
    }

    /// The case has no result yet, but is not to blame if the machine goes down now.
    pub fn case_set_aside(&mut self, name: &str) -> Result<(), Fatal> {
        self.journal.as_mut().map_or(Ok(()), |journal| journal.stopped(name))
    }

    /// Takes a case's final result, and returns whether it is unexpected.
    pub fn case_ended(&mut self, mut record: Record) -> Result<bool, Fatal> {
        record.whole_driver = self.pending.remove(&record.name).is_none();
        let is_unexpected = self.expectations.judge(&record).is_unexpected();
        if self.run.repeats(&record) {
            return Ok(is_unexpected);
        }
        if let Some(journal) = &mut self.journal {
            record.driver_files = std::mem::take(&mut self.new_driver_files);
            journal.ended(&record)?;
        }
        self.terminal.case_ended(&self.expectations.judged(&record));
        self.run.records.push(record);
        Ok(is_unexpected)
    }

    /// Prints a line above the progress bar.
    pub fn say(&self, news: &str) {
        self.terminal.say(news);
    }

    /// Writes the remaining outputs and the summary. A run that stopped early is never green.
    pub fn finish(mut self, stopped_early: bool) -> Result<Exit, Fatal> {
        self.terminal.clear_progress();
        let was_open = std::mem::take(&mut self.run.open_ended);
        let closed = self.journal.map_or(Ok(()), |journal| journal.close(was_open.then_some(&self.run)));
        let mut missing: Vec<_> = self.pending.keys().map(String::as_str).collect();
        missing.sort_unstable();
        let (options, expectations, run) = (&self.options, &self.expectations, &self.run);
        let conclusion = Conclusion { options, expectations, run, others: &[], missing, stopped_early };
        let promoted = match options.json.as_deref().zip(options.journal_path()) {
            Some((path, draft)) if *path != *draft && closed.is_ok() => {
                promote(&draft, path, &conclusion, self.may_replace_input)
            }
            _ => Ok(()),
        };
        let exit = conclusion.deliver();
        closed.and(promoted).and(exit)
    }
}

/// Puts a run's results in the place of the earlier ones that it was judged by, unless something would be lost.
fn promote(draft: &Path, path: &Path, conclusion: &Conclusion, is_allowed: bool) -> Result<(), Fatal> {
    let ran = conclusion.run.records.iter().filter(|record| record.status != Status::Skip);
    let ran: HashSet<&str> = ran.map(|record| record.name.as_str()).collect();
    let has_run_all = conclusion.expectations.ran_before.iter().all(|name| ran.contains(name.as_str()));
    let is_standard = conclusion.options.require_ran.as_deref().map(files::resolve) == Some(files::resolve(path));
    if is_allowed
        && has_run_all
        && conclusion.gaps().is_empty()
        && (!is_standard || conclusion.exit() == Exit::AsExpected)
    {
        return std::fs::rename(draft, files::resolve(path)).map_err(files::write_error(path));
    }
    terminal::print(&format!("{} is kept as it was; this run's results are in {}", path.display(), draft.display()));
    Ok(())
}

#[cfg(test)]
mod tests;
