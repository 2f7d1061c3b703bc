//! Makes one result of the runs that `--repeat` gives a case.

use crate::model::{CaseResult, Note, Status};

pub struct Repeats {
    /// The first failure, with what later ones add to it; or else the first result.
    shown: CaseResult,
    first_status: Status,
    pub runs: u16,
    pub failed: u16,
    agree: bool,
}

impl Repeats {
    pub fn new(first: CaseResult) -> Self {
        Self { first_status: first.status(), runs: 1, failed: first.has_failed().into(), agree: true, shown: first }
    }

    pub fn add(&mut self, result: CaseResult) {
        self.agree &= result.status() == self.first_status;
        self.runs += 1;
        self.failed += u16::from(result.has_failed());
        if self.shown.has_failed() {
            self.shown.add_failures(result.failures);
        } else if result.has_failed() {
            self.shown = result;
        }
    }

    pub fn merged(self) -> CaseResult {
        let Self { shown, runs, failed, agree, .. } = self;
        if agree { shown } else { CaseResult { is_flaky: true, ..shown }.noting(Note::Repeats { failed, runs }) }
    }
}
