//! Makes one result of the runs that `--repeat` gives a case.

use crate::model::{CaseResult, Cause, Failure, Kind, Note, Status};

pub struct Repeats {
    /// The first failure, with what later ones add to it; or else the first result.
    shown: CaseResult,
    first_status: Status,
    /// The kinds that every run has failed in.
    steady_kinds: Vec<Kind>,
    pub runs: u16,
    pub failed: u16,
    agree: bool,
}

impl Repeats {
    pub fn new(first: CaseResult) -> Self {
        Self {
            first_status: first.status(),
            steady_kinds: first.failures.iter().map(Failure::kind).collect(),
            runs: 1,
            failed: first.has_failed().into(),
            agree: true,
            shown: first,
        }
    }

    pub fn add(&mut self, mut result: CaseResult) {
        self.agree &= result.status() == self.first_status;
        self.steady_kinds.retain(|&kind| result.has(kind));
        self.runs += 1;
        self.failed += u16::from(result.has_failed());
        if self.shown.has_failed() {
            result.failures.retain(|new| !self.shown.failures.iter().any(|known| known.is_like(new)));
            self.shown.failures.append(&mut result.failures);
        } else if result.has_failed() {
            self.shown = result;
        }
    }

    pub fn merged(self) -> CaseResult {
        let Self { mut shown, steady_kinds, runs, failed, agree, .. } = self;
        if agree {
            return shown;
        }
        if !shown.has_failed() {
            shown = Cause::Other("it was skipped in some runs only".into()).into();
        }
        shown.failures.iter_mut().for_each(|failure| failure.is_rare |= !steady_kinds.contains(&failure.kind()));
        shown.noting(Note::Repeats { failed, runs })
    }
}
