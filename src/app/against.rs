//! `--against`: tries on another driver what has failed on this one.

use super::options::Options;
use crate::exit::Fatal;
use crate::model::{CaseResult, Status};
use crate::report::{OnOtherDriver, Record, Reporter, wording};
use crate::runner::{Ended, Entry, Environment, Identity, Pass, Runner, Sink, Supervisor, try_out};
use std::ops::ControlFlow;

/// A race that both drivers have must not be taken for a difference.
const TRIES: usize = 5;
const TRIES_OF_A_FLAKE: usize = 30;
/// With more differences than this, further tries could not make the run green.
const MOST_TRIED_AGAIN: usize = 64;

pub struct OtherDriver<'a> {
    supervisor: Supervisor<'a>,
    pub identity: Identity,
}

/// A result, and what its case has done on the other driver so far.
struct Trial {
    entry: Entry,
    record: Record,
    tries: Vec<CaseResult>,
}

struct Round<'a> {
    trials: &'a mut [Trial],
    reporter: &'a Reporter,
}

impl Sink for Round<'_> {
    fn ended(&mut self, Ended { position, result, .. }: Ended) -> Result<ControlFlow<()>, Fatal> {
        self.trials[position].tries.push(result);
        Ok(ControlFlow::Continue(()))
    }

    /// A crash that a neighbour has caused must not excuse anything.
    fn needs_retry(&self, entry: &Entry, failure: &CaseResult) -> bool {
        failure.fatal_failure().is_some() && !self.reporter.is_known_of_release(&entry.name, failure)
    }
}

impl<'a> OtherDriver<'a> {
    /// Refuses a driver that runs no kernel, since it would excuse every failure.
    pub fn connect(options: &Options, environment: &'a Environment) -> Result<Self, Fatal> {
        let refuse = |reason: &str| Fatal::usage(format!("--against: {reason}"));
        let (probe, pass) = ([Entry::probe()], Pass { repeat: 1, ..options.pass(&Identity::default()) });
        let mut supervisor = Supervisor::new(options.limits(), environment)?;
        let identity = supervisor.connect(&probe, pass).map_err(|fatal| refuse(&fatal.message))?;
        match try_out(&mut supervisor, &probe, pass)?.remove(0) {
            Some(result) if result.has_failed() => {
                Err(refuse(&format!("that driver fails the simplest kernel: {}", wording::message(&result, 0))))
            }
            Some(_) => Ok(Self { supervisor, identity }),
            None => Err(refuse("that driver does not load")),
        }
    }

    /// Reports each record with what its case does on the other driver. Breaks if the run is to stop.
    pub fn settle(
        &mut self,
        held: Vec<(Entry, Record)>,
        pass: Pass,
        reporter: &mut Reporter,
    ) -> Result<ControlFlow<()>, Fatal> {
        let mut open: Vec<_> = held.into_iter().map(|(entry, record)| Trial { entry, record, tries: vec![] }).collect();
        open.sort_by(|a, b| a.entry.group.cmp(&b.entry.group));
        let (once, mut has_failed) = (Pass { repeat: 1, stops_if_broken: false, fails_fast: false, ..pass }, false);
        while !open.is_empty() {
            let entries: Vec<Entry> = open.iter().map(|trial| trial.entry.clone()).collect();
            if self.supervisor.run(&entries, once, &mut Round { trials: &mut open, reporter })?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
            open.iter_mut().for_each(|trial| trial.record.against = Some(trial.record.on_other_driver(&trial.tries)));
            let are_few = open.iter().filter(|trial| trial.deserves_another_try()).count() <= MOST_TRIED_AGAIN;
            for trial in open.extract_if(.., |trial| !(are_few && trial.deserves_another_try())) {
                has_failed |= reporter.case_ended(trial.record)?;
            }
        }
        Ok(if has_failed && pass.fails_fast { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    }
}

impl Trial {
    fn deserves_another_try(&self) -> bool {
        let most = if self.record.status == Status::Flake { TRIES_OF_A_FLAKE } else { TRIES };
        matches!(self.record.against, Some(OnOtherDriver::Passes | OnOtherDriver::FailsOtherwise))
            && self.record.status.is_failure()
            && self.tries.len() < most
    }
}
