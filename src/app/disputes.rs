//! Gives further tries to a listed case whose result differs from its entry in a way that chance could explain.
//!
//! Garbage is sometimes right, another seed meets a bug in other checks, and a rare crash can come twice in a row.
//! A change in the driver, though, shows in every try with the inputs that the entry was recorded with.

use crate::exit::Fatal;
use crate::model::{CaseResult, Inputs, Isolation};
use crate::report::{Record, Reporter};
use crate::runner::{Ended, Entry, Pass, Runner, Sink};
use std::collections::BTreeMap;
use std::ops::ControlFlow;

const TRIES: usize = 4;

/// One more try of each case.
struct Round<'a> {
    /// Taken once they are settled.
    records: Vec<Option<Record>>,
    reporter: &'a mut Reporter,
    inputs: Inputs,
}

impl Sink for Round<'_> {
    fn ended(&mut self, Ended { position, result, .. }: Ended) -> Result<ControlFlow<()>, Fatal> {
        let slot = &mut self.records[position];
        if let Some(record) = slot.as_ref().and_then(|record| self.reporter.reconcile(record, &result, self.inputs)) {
            *slot = None;
            self.reporter.case_ended(record)?;
        }
        Ok(ControlFlow::Continue(()))
    }

    fn needs_retry(&self, _: &Entry, _: &CaseResult) -> bool {
        false
    }

    fn started(&mut self, entry: &Entry) -> Result<(), Fatal> {
        self.reporter.case_started(&entry.name)
    }

    fn set_aside(&mut self, entry: &Entry) -> Result<(), Fatal> {
        self.reporter.case_set_aside(&entry.name)
    }
}

/// Reports each record: reconciled with the baseline, or after the last try as it was.
pub fn settle(
    disputed: Vec<(Entry, Record)>,
    runner: &mut dyn Runner,
    pass: Pass,
    reporter: &mut Reporter,
) -> Result<ControlFlow<()>, Fatal> {
    let mut by_inputs: BTreeMap<Inputs, Vec<(Entry, Record)>> = BTreeMap::new();
    for (entry, record) in disputed {
        by_inputs.entry(reporter.dispute(&record).unwrap_or(pass.inputs)).or_default().push((entry, record));
    }
    for (inputs, mut open) in by_inputs {
        open.sort_by(|a, b| a.0.group.cmp(&b.0.group));
        for number in 1..=TRIES {
            // A fix can dispute hundreds of entries, so only one try has the process to itself. It costs most, and so is the last.
            let isolation =
                if number == TRIES && open.len() <= TRIES * TRIES { Isolation::Process } else { pass.isolation };
            let (entries, records): (Vec<_>, Vec<_>) = open.into_iter().map(|(it, record)| (it, Some(record))).unzip();
            let mut round = Round { records, reporter, inputs };
            if runner.run(&entries, Pass { inputs, isolation, ..pass }, &mut round)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
            open = entries.into_iter().zip(round.records).filter_map(|(it, record)| Some((it, record?))).collect();
        }
        for (_, record) in open {
            reporter.case_ended(record)?;
        }
    }
    Ok(ControlFlow::Continue(()))
}
