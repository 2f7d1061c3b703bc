//! What runs a list of cases, and where their results go.

use super::catalog::Entry;
use crate::exit::Fatal;
use crate::model::{CaseResult, Inputs, Isolation};
use std::ops::ControlFlow;
use std::path::Path;

/// How a list of cases is run.
#[derive(Clone, Copy)]
pub struct Pass {
    pub inputs: Inputs,
    pub repeat: u16,
    pub isolation: Isolation,
    /// Whether the cases of a batch share programs and kernels, besides their process.
    pub shares_programs: bool,
    /// Whether a failure is to be confirmed before more cases run.
    pub fails_fast: bool,
    /// Whether to give up on a driver that is broken throughout.
    pub stops_if_broken: bool,
}

pub trait Runner {
    /// Gives each entry's result to the sink. Breaks if it was stopped before the last.
    fn run(&mut self, entries: &[Entry], pass: Pass, sink: &mut dyn Sink) -> Result<ControlFlow<()>, Fatal>;
}

/// One run of a case that has come to its result.
pub struct Ended<'a> {
    /// The entry's, in the list that was given.
    pub position: usize,
    pub entry: &'a Entry,
    pub result: CaseResult,
    /// The calls that gave this result, if they were recorded.
    pub trace: Option<&'a Path>,
}

/// When a case is known to hang.
#[derive(Clone, Copy)]
pub enum KnownHang {
    Always,
    Sometimes,
}

pub trait Sink {
    /// Breaking stops the run.
    fn ended(&mut self, ended: Ended) -> Result<ControlFlow<()>, Fatal>;

    /// Whether a failure beside other cases has to be seen alone before it counts.
    fn needs_retry(&self, entry: &Entry, failure: &CaseResult) -> bool;

    /// Whether a failure will count against the run, and so is a reason to ask whether the driver works at all.
    fn is_unexpected(&self, entry: &Entry, failure: &CaseResult) -> bool {
        self.needs_retry(entry, failure)
    }

    /// Whether a hang of this case would be no news, and so need not be waited out.
    fn known_hang(&self, _entry: &Entry) -> Option<KnownHang> {
        None
    }

    fn started(&mut self, _entry: &Entry) -> Result<(), Fatal> {
        Ok(())
    }

    /// The case is no longer running, though its result may be yet to come.
    fn set_aside(&mut self, _entry: &Entry) -> Result<(), Fatal> {
        Ok(())
    }

    /// The driver has brought these libraries into a worker.
    fn driver_loaded(&mut self, _libraries: Vec<String>) {}
}

/// Keeps each case's first failure, or else its result, with no retry: that would cost a new worker.
struct FirstResults(Vec<Option<CaseResult>>);

impl Sink for FirstResults {
    fn ended(&mut self, ended: Ended) -> Result<ControlFlow<()>, Fatal> {
        let kept = &mut self.0[ended.position];
        if !kept.as_ref().is_some_and(CaseResult::has_failed) {
            *kept = Some(ended.result);
        }
        Ok(ControlFlow::Continue(()))
    }

    fn needs_retry(&self, _: &Entry, _: &CaseResult) -> bool {
        false
    }
}

/// Runs cases for the runner's own purposes. A case has no result if the run was stopped before it.
pub fn try_out(runner: &mut dyn Runner, entries: &[Entry], pass: Pass) -> Result<Vec<Option<CaseResult>>, Fatal> {
    let mut results = FirstResults(vec![None; entries.len()]);
    let _ = runner.run(entries, Pass { stops_if_broken: false, ..pass }, &mut results)?;
    Ok(results.0)
}
