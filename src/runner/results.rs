//! Takes settled results to the reports: merges repeats, and adds rerun commands and reproducers.

use super::catalog::{Catalog, Entry};
use super::options::Options;
use super::protocol::Identity;
use crate::exit::Fatal;
use crate::report::{Record, Reporter, Status};
use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::path::Path;

/// Where a supervisor's results go.
pub trait Sink {
    fn started(&mut self, entry: &Entry) -> Result<(), Fatal>;
    /// The case is no longer running, though its result may be yet to come.
    fn set_aside(&mut self, _entry: &Entry) -> Result<(), Fatal> {
        Ok(())
    }
    /// A result of the driver as a whole has no entry. Breaking stops the run.
    fn ended(&mut self, entry: Option<&Entry>, record: Record, trace: Option<&Path>) -> Result<ControlFlow<()>, Fatal>;
    /// Adds cases to a run that has begun, and leaves in `entries` those that are to run.
    fn admit(&mut self, _entries: &mut Vec<Entry>) -> Result<(), Fatal> {
        Ok(())
    }
    /// Prints a line of news about the run.
    fn say(&self, _news: &str) {}
    /// Whether this failure is already known, and needs no second look.
    fn expects(&self, name: &str, failure: &Record) -> bool;
}

pub struct Results<'a> {
    options: &'a Options,
    reporter: &'a mut Reporter,
    device: String,
    repeats: BTreeMap<String, Repeats>,
}

struct Repeats {
    /// The first failure, or else the first result.
    shown: Record,
    runs: u16,
    failures: u16,
    agree: bool,
}

impl Repeats {
    fn merged(self) -> Record {
        let Self { mut shown, runs, failures, agree } = self;
        if !agree {
            shown.status = Status::Flake;
            shown.message = format!("its verdicts differ: {failures} of {runs} runs failed\n{}", shown.message);
        }
        shown
    }
}

impl<'a> Results<'a> {
    /// Starts the reports, and leaves in `selected` the cases that they still want run.
    pub fn start(
        options: &'a Options,
        reporter: &'a mut Reporter,
        identity: Identity,
        catalog: &Catalog,
        selected: &mut Vec<Entry>,
    ) -> Result<Self, Fatal> {
        let device = identity.device.clone();
        let names: Vec<&str> = selected.iter().map(|entry| entry.name.as_str()).collect();
        reporter.start(options.header(identity), &names, &|name| catalog.could_have(name))?;
        selected.retain(|entry| reporter.awaits(&entry.name));
        Ok(Self { options, reporter, device, repeats: BTreeMap::new() })
    }

    /// Reports the failures among repeats that a stopped run has left unfinished.
    pub fn finish(&mut self) -> Result<(), Fatal> {
        let mut failed = std::mem::take(&mut self.repeats).into_values().filter(|repeats| repeats.failures > 0);
        failed.try_for_each(|repeats| self.reporter.case_ended(repeats.merged()).map(drop))
    }

    /// The result of all repeats, once the last has come or the run is to stop.
    fn merge_repeats(&mut self, record: Record) -> Option<Record> {
        let (name, failed) = (record.name.clone(), record.status.is_failure());
        let stops = failed && self.options.fail_fast && self.reporter.is_unexpected(&record);
        let mut repeats =
            self.repeats.remove(&name).unwrap_or(Repeats { shown: record.clone(), runs: 0, failures: 0, agree: true });
        repeats.agree &= repeats.shown.status == record.status;
        repeats.runs += 1;
        repeats.failures += u16::from(failed);
        if failed && repeats.failures == 1 {
            repeats.shown = record;
        }
        if repeats.runs < self.options.repeat && !stops {
            self.repeats.insert(name, repeats);
            return None;
        }
        Some(repeats.merged())
    }
}

impl Sink for Results<'_> {
    fn started(&mut self, entry: &Entry) -> Result<(), Fatal> {
        self.reporter.case_started(&entry.name)
    }

    fn set_aside(&mut self, entry: &Entry) -> Result<(), Fatal> {
        self.reporter.case_set_aside(&entry.name)
    }

    fn ended(
        &mut self,
        entry: Option<&Entry>,
        mut record: Record,
        trace: Option<&Path>,
    ) -> Result<ControlFlow<()>, Fatal> {
        if let Some(entry) = entry {
            if record.status.is_failure() {
                record.rerun = self.options.rerun_command(&entry.selectors());
                if let Some((folder, trace)) = self.options.repro.as_ref().zip(trace) {
                    let file = crate::repro::write(folder, trace, &record, self.options.timeout, &self.device)?;
                    record.message += &match file {
                        Some(file) => format!("\nreproducer: {}", file.display()),
                        None => "\nno reproducer: the recorded calls do not show this failure".into(),
                    };
                }
            }
            let Some(merged) = self.merge_repeats(record) else { return Ok(ControlFlow::Continue(())) };
            record = merged;
        }
        let unexpected = self.reporter.case_ended(record)?;
        Ok(if unexpected && self.options.fail_fast { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    }

    fn admit(&mut self, entries: &mut Vec<Entry>) -> Result<(), Fatal> {
        self.reporter.add_cases(entries.iter().map(|entry| entry.name.as_str()))?;
        entries.retain(|entry| self.reporter.awaits(&entry.name));
        Ok(())
    }

    fn say(&self, news: &str) {
        self.reporter.say(news);
    }

    fn expects(&self, name: &str, failure: &Record) -> bool {
        self.reporter.expects(name, failure.status)
    }
}
