//! Takes a live run's events to the terminal and the output files.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::conclusion::{self, Conclusion};
use super::files;
use super::journal::{self, Journal};
use super::options::ReportOptions;
use super::record::{Header, Record, Status};
use super::results::Run;
use super::terminal::{self, Terminal};
use super::verdict::{Expectations, IN_SKIP_LIST};
use crate::exit::{Exit, Fatal};
use crate::text::read_text;

pub struct Reporter {
    options: ReportOptions,
    expectations: Expectations,
    /// What `--resume` found, until the run starts.
    unfinished: Option<Run>,
    run: Run,
    /// The selected cases that have no result yet.
    pending: HashSet<String>,
    journal: Option<Journal>,
    terminal: Terminal,
}

impl Reporter {
    /// Reads the inputs and refuses unwritable outputs, but changes no file.
    pub fn open(options: &ReportOptions) -> Result<Self, Fatal> {
        let expectations = conclusion::prepare(options)?;
        let unfinished = match &options.json {
            Some(path) if options.resume && path.is_file() => Run::parse(path, &read_text(path)?)?,
            _ => None,
        };
        Ok(Self {
            options: options.clone(),
            expectations,
            unfinished,
            run: Run::default(),
            pending: HashSet::new(),
            journal: None,
            terminal: Terminal::new(options.verbose, 0),
        })
    }

    /// If this run dies or finds no device, the last one's reports must not pass for its own.
    pub fn clear_outputs(&self) -> Result<(), Fatal> {
        if self.unfinished.is_some() {
            return Ok(());
        }
        let options = &self.options;
        let is_earlier_run = |path: &&PathBuf| options.earlier_runs().any(|input| input == files::resolve(path));
        let outputs = [&options.json, &options.junit, &options.html].into_iter().flatten();
        outputs
            .filter(|path| path.is_file() && !is_earlier_run(path))
            .try_for_each(|path| files::write(path, |_| Ok(())))
    }

    /// `known` tells whether a name could be a case's.
    pub fn start(&mut self, header: Header, selected: &[&str], known: &dyn Fn(&str) -> bool) -> Result<(), Fatal> {
        self.pending = selected.iter().map(|&name| name.to_owned()).collect();
        self.run = Run { header, cases: self.pending.len(), ..Run::default() };
        self.terminal = Terminal::new(self.options.verbose, self.run.cases);
        let plural = if self.run.cases == 1 { "" } else { "s" };
        terminal::print(&format!("{} case{plural} on {}", self.run.cases, terminal::describe_header(&self.run.header)));
        conclusion::print_strangers(&self.expectations, known, "name no case", self.options.verbose);

        if let Some(path) = self.options.json.clone() {
            let unfinished = self.unfinished.take();
            let resumed = unfinished.is_some();
            if let Some(unfinished) = unfinished {
                self.resume(&path, unfinished)?;
            }
            self.journal = Some(Journal::create(&path, &self.run, resumed)?);
        }
        self.skip_listed(selected.iter().copied())?;
        self.terminal.show_progress(self.pending.len());
        Ok(())
    }

    /// Adds cases to the selection that the run started with.
    pub fn add_cases<'a>(&mut self, names: impl Iterator<Item = &'a str> + Clone) -> Result<(), Fatal> {
        self.pending.extend(names.clone().map(str::to_owned));
        self.run.cases += names.clone().count();
        self.skip_listed(names)
    }

    fn skip_listed<'a>(&mut self, names: impl Iterator<Item = &'a str>) -> Result<(), Fatal> {
        for name in names {
            if self.awaits(name) && self.expectations.skips.matches(name) {
                self.case_ended(Record::new(name, Status::Skip, IN_SKIP_LIST))?;
            }
        }
        Ok(())
    }

    /// Whether the case is still to run.
    pub fn awaits(&self, name: &str) -> bool {
        self.pending.contains(name)
    }

    fn resume(&mut self, path: &Path, unfinished: Run) -> Result<(), Fatal> {
        let refuse = |reason: String| Err(Fatal::file(path, format!("cannot resume: {reason}")));
        if unfinished.header != self.run.header {
            let [before, now] = [&unfinished.header, &self.run.header].map(terminal::describe_header);
            return refuse(format!("that run was on {before}, and this one is on {now}"));
        }
        if let Some(stranger) = unfinished.case_records().find(|record| !self.pending.contains(&record.name)) {
            return refuse(format!("that run has {:?}, which is not selected now", stranger.name));
        }
        if unfinished.cases > self.run.cases {
            return refuse(format!(
                "that run selected {} cases, and this one only {}",
                unfinished.cases, self.run.cases
            ));
        }

        terminal::print(&format!("Resuming {} after {} results", path.display(), unfinished.records.len()));
        for record in unfinished.records {
            self.case_ended(record)?;
        }
        let mut suspects = journal::left_running(path);
        suspects.retain(|name| self.pending.contains(name));
        let mut message = "was running when the machine went down or the run was killed".to_owned();
        if suspects.len() > 1 {
            message += &format!("\n{} cases were running; --rerun-failed tells them apart", suspects.len());
        }
        for name in suspects {
            self.case_ended(Record::new(&name, Status::Crash, &message))?;
        }
        Ok(())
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
        record.whole_driver = !self.pending.remove(&record.name);
        let verdict = self.expectations.judge(&record);
        if self.run.repeats(&record) {
            return Ok(verdict.is_unexpected());
        }
        if let Some(journal) = &mut self.journal {
            journal.ended(&record)?;
        }
        self.terminal.case_ended(&record, verdict);
        self.run.records.push(record);
        Ok(verdict.is_unexpected())
    }

    /// Prints a line above the progress bar.
    pub fn say(&self, news: &str) {
        self.terminal.say(news);
    }

    pub fn is_unexpected(&self, record: &Record) -> bool {
        self.expectations.judge(record).is_unexpected()
    }

    /// Whether the baseline lists this very result.
    pub fn expects(&self, name: &str, status: Status) -> bool {
        self.expectations.expects(name, status)
    }

    /// Writes the remaining outputs and the summary. A run that stopped early is never green.
    pub fn finish(self, stopped_early: bool) -> Result<Exit, Fatal> {
        self.terminal.clear_progress();
        let closed = self.journal.map_or(Ok(()), Journal::close);
        let mut missing: Vec<_> = self.pending.iter().map(String::as_str).collect();
        missing.sort_unstable();
        let (options, expectations, run) = (&self.options, &self.expectations, &self.run);
        let exit = Conclusion { options, expectations, run, others: &[], missing, stopped_early }.deliver();
        closed.and(exit)
    }
}

#[cfg(test)]
mod tests;
