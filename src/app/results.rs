//! Takes settled results to the reports: merges repeats, settles disputes with the baseline, and adds reproducers.

use super::against::OtherDriver;
use super::options::Options;
use super::repeats::Repeats;
use super::reproducers::{Reproducer, Reproducers};
use super::test_run::TestRun;
use super::{describe, disputes, rerun};
use crate::exit::Fatal;
use crate::model::{CaseResult, PROBE, Status};
use crate::report::{Record, Reporter, SkipReason};
use crate::runner::{Catalog, Ended, Entry, Environment, KnownHang, Origin, PROBE_RUN, Pass, Runner, Sink, Suite};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::ControlFlow;

/// In cases.
const FIRST_COMPARED_PART: usize = 500;

pub struct Results<'a> {
    options: &'a Options,
    suite: &'a Suite,
    catalog: &'a Catalog,
    pass: Pass,
    environment: &'a Environment,
    pub reporter: &'a mut Reporter,
    /// The cases that have repeats to come, with the reproducer of their first failure.
    unfinished: BTreeMap<String, (Entry, Repeats, Reproducer)>,
    /// The selected cases that come from kernel files, by name.
    in_files: HashMap<String, Entry>,
    /// The results that further tries may yet reconcile with the baseline.
    disputed: Vec<(Entry, Record)>,
    pub other_driver: Option<OtherDriver<'a>>,
    /// The results that wait for their cases to be tried there.
    to_compare: Vec<(Entry, Record)>,
    reproducers: Reproducers<'a>,
}

impl<'a> Results<'a> {
    pub fn new(run: &TestRun<'a>, pass: Pass, environment: &'a Environment, reporter: &'a mut Reporter) -> Self {
        Self {
            options: run.options,
            suite: run.suite,
            catalog: run.catalog,
            other_driver: None,
            to_compare: Vec::new(),
            pass,
            environment,
            reporter,
            unfinished: BTreeMap::new(),
            in_files: HashMap::new(),
            disputed: Vec::new(),
            reproducers: Reproducers::new(run.options, run.options.repro.as_deref(), environment),
        }
    }

    /// Runs the cases that the reports still want.
    pub fn run(&mut self, runner: &mut dyn Runner, mut entries: Vec<Entry>) -> Result<ControlFlow<()>, Fatal> {
        entries.retain(|entry| self.reporter.awaits(&entry.name));
        let in_files = entries.iter().filter(|entry| matches!(entry.origin, Origin::File(_)));
        self.in_files = in_files.map(|entry| (entry.name.clone(), entry.clone())).collect();
        // Failures are compared between parts, so that the first difference comes early.
        let mut size = if self.other_driver.is_some() { FIRST_COMPARED_PART } else { usize::MAX };
        let mut rest = &entries[..];
        loop {
            let part = rest.split_off(..size.min(rest.len())).unwrap_or_default();
            let flow = runner.run(part, self.pass, self)?;
            let flow = self.conclude(runner, flow)?;
            if flow.is_break() || rest.is_empty() {
                return Ok(flow);
            }
            size *= 2;
        }
    }

    /// Reports what is still open after the cases have run, or have been stopped as `flow` says.
    pub fn conclude(&mut self, runner: &mut dyn Runner, mut flow: ControlFlow<()>) -> Result<ControlFlow<()>, Fatal> {
        for (entry, repeats, reproducer) in std::mem::take(&mut self.unfinished).into_values() {
            if repeats.failed > 0 {
                self.reporter.case_ended(self.record(&entry, &repeats.merged(), reproducer))?;
            }
        }
        // After a stop they stay without a result, and so run again when the run is resumed.
        let disputed = std::mem::take(&mut self.disputed);
        if flow.is_continue() {
            let pass = Pass { repeat: 1, ..self.pass };
            flow = disputes::settle(disputed, runner, pass, self.reporter)?;
        }
        if let Some(other) = self.other_driver.as_mut().filter(|_| flow.is_continue()) {
            flow = other.settle(std::mem::take(&mut self.to_compare), self.pass, self.reporter)?;
        }
        if flow.is_continue() || self.options.fail_fast {
            self.reproducers.shorten(self.pass)?;
        }
        Ok(flow)
    }

    /// Reports a failure of the driver as a whole.
    pub fn driver_failed(&mut self, name: &str, result: &CaseResult) -> Result<(), Fatal> {
        let record = if name == PROBE {
            let (entry, trace) =
                (Entry::probe(), self.environment.trace_file(PROBE_RUN).filter(|_| !result.is_flaky()));
            let reproducer = self.reproducers.write(self.reporter, &entry, result, trace.as_deref())?;
            self.record(&entry, result, reproducer)
        } else {
            self.reporter.record_of(name, result)
        };
        self.reporter.case_ended(record).map(drop)
    }

    fn record(&self, entry: &Entry, result: &CaseResult, reproducer: Reproducer) -> Record {
        let mut record = self.reporter.record_of(&entry.name, result);
        if record.status.is_failure() {
            record.harm = Some(record.harm_given(self.catalog.harm_of(&entry.name)));
            (record.rule, record.spec) = describe::rule_of(self.suite, self.catalog, entry);
            record.rerun = rerun::command(self.options, &self.environment.variables, &self.selectors(entry, &record));
        }
        if let Some(file) = reproducer {
            record.add_reproducer(file.as_deref());
        }
        record
    }

    /// The arguments that select a case again, with the neighbours that it fails only beside.
    fn selectors(&self, entry: &Entry, record: &Record) -> Vec<String> {
        if record.neighbours.is_empty() || record.status == Status::Flake {
            return entry.selectors();
        }
        let of_neighbour = |name: &String| self.in_files.get(name).map_or_else(|| vec![name.clone()], Entry::selectors);
        let all: BTreeSet<String> = record.neighbours.iter().flat_map(of_neighbour).chain(entry.selectors()).collect();
        ["-j1".to_owned()].into_iter().chain(all).collect()
    }
}

impl Sink for Results<'_> {
    fn ended(&mut self, Ended { entry, result, trace, .. }: Ended) -> Result<ControlFlow<()>, Fatal> {
        let earlier = self.unfinished.remove(&entry.name);
        let reproducer = match &earlier {
            Some((_, repeats, reproducer)) if repeats.failed > 0 => reproducer.clone(),
            _ => self.reproducers.write(self.reporter, entry, &result, trace)?,
        };
        let stops = self.options.fail_fast && result.has_failed() && self.is_unexpected(entry, &result);
        let repeats = match earlier {
            Some((_, mut repeats, _)) => {
                repeats.add(result);
                repeats
            }
            None => Repeats::new(result),
        };
        if repeats.runs < self.options.repeat && !stops {
            self.unfinished.insert(entry.name.clone(), (entry.clone(), repeats, reproducer));
            return Ok(ControlFlow::Continue(()));
        }
        let record = self.record(entry, &repeats.merged(), reproducer);
        let may_differ = record.status.is_failure() || record.skip == Some(SkipReason::AfterBuild);
        if may_differ && self.other_driver.is_some() {
            self.to_compare.push((entry.clone(), record));
        } else if self.reporter.dispute(&record).is_some() {
            self.disputed.push((entry.clone(), record));
        } else if self.reporter.case_ended(record)? && self.options.fail_fast {
            return Ok(ControlFlow::Break(()));
        }
        Ok(ControlFlow::Continue(()))
    }

    fn needs_retry(&self, entry: &Entry, failure: &CaseResult) -> bool {
        self.is_unexpected(entry, failure) && !self.reporter.is_known_of_release(&entry.name, failure)
    }

    fn is_unexpected(&self, entry: &Entry, failure: &CaseResult) -> bool {
        !self.reporter.expects(&entry.name, failure)
    }

    fn known_hang(&self, entry: &Entry) -> Option<KnownHang> {
        self.reporter.known_hang(&entry.name)
    }

    fn started(&mut self, entry: &Entry) -> Result<(), Fatal> {
        self.reporter.case_started(&entry.name)
    }

    fn set_aside(&mut self, entry: &Entry) -> Result<(), Fatal> {
        self.reporter.case_set_aside(&entry.name)
    }

    fn driver_loaded(&mut self, libraries: Vec<String>) {
        self.reporter.add_driver_files(libraries);
    }
}
