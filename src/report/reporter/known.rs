//! What the runner asks about a result before it is final: whether the baseline knows it, and whether to try again.

use super::Reporter;
use crate::model::{CaseResult, Failure, Inputs, Kind, Status};
use crate::report::expected::Expected;
use crate::report::record::{Record, Retry, symptoms_of};
use crate::report::verdict::is_disputable;
use crate::runner::KnownHang;

impl Reporter {
    fn entry_of(&self, name: &str) -> Option<Expected> {
        self.expectations.listed_for_failure(self.names_of(name))
    }

    /// Whether the baseline lists this very failure.
    pub fn expects(&self, name: &str, result: &CaseResult) -> bool {
        // Only retries can tell whether a flake is a rare one.
        let entry = self.entry_of(name).filter(|entry| entry.status != Status::Flake || entry.has_details());
        entry.is_some_and(|entry| entry.covers(result.status(), &symptoms_of(result)))
    }

    /// Whether the baseline lists a hang of the case.
    pub fn known_hang(&self, name: &str) -> Option<KnownHang> {
        let entry = self.entry_of(name)?;
        match entry.status {
            Status::Timeout => Some(KnownHang::Always),
            _ => (entry.has_details() && entry.kinds().contains(&Kind::Hang)).then_some(KnownHang::Sometimes),
        }
    }

    /// Whether the case is known to end its worker or to fail the build of its program, here or on a release.
    pub fn is_known_to_disrupt(&self, name: &str) -> bool {
        let baseline = self.expectations.baseline.as_ref().or_else(|| self.expectations.relative.as_ref()?.baseline());
        let entry = baseline.and_then(|baseline| baseline.for_failure(self.names_of(name), false));
        entry.is_some_and(|(entry, _)| entry.kinds().iter().any(|&kind| kind.is_fatal() || kind == Kind::Build))
    }

    /// Whether a release of the driver is known to fail the case in just this way.
    pub fn is_known_of_release(&self, name: &str, result: &CaseResult) -> bool {
        let record = Record { failures: symptoms_of(result), ..Record::new(name, result.status(), "") };
        self.expectations.baseline.is_none() && self.expectations.cause_of(&record).is_some()
    }

    /// The position of the failure that matters most: a new one before a known one, and then a crash or a hang first.
    pub fn leading_failure(&self, name: &str, result: &CaseResult) -> usize {
        let entry = self.entry_of(name);
        let is_known = |failure: &Failure| entry.as_ref().is_some_and(|entry| entry.includes(&failure.symptom()));
        let ranked = result.failures.iter().map(|failure| (is_known(failure), !failure.kind().is_fatal()));
        ranked.zip(0..).min().map_or(0, |(_, position)| position)
    }

    pub fn record_of(&self, name: &str, result: &CaseResult) -> Record {
        let piglit_name = self.names_of(name).nth(1).map(Into::into);
        Record { piglit_name, ..Record::of(name, result, self.leading_failure(name, result)) }
    }

    /// If further tries could reconcile an unexpected result with the baseline, the inputs to make them with.
    pub fn dispute(&self, record: &Record) -> Option<Inputs> {
        let entry = self.entry_of(&record.name).filter(|entry| is_disputable(entry, record))?;
        // `--repeat` is there to find flakes, and has found one.
        let repeats = self.run.header.conditions.as_ref().is_some_and(|conditions| conditions.options.repeat > 1);
        let is_open = self.expectations.judge(record).is_unexpected() && !(repeats && record.status == Status::Flake);
        // A try without the sweep would not make the checks in question.
        let inputs = self.run.header.inputs();
        let is_unrecorded = inputs.thorough && !entry.has_mode(true) && entry.status != Status::Flake;
        (is_open && !(is_unrecorded && record.status.is_failure())).then(|| entry.telling_inputs(inputs))
    }

    /// The disputed `record` with what a further try adds to it, if that makes it an expected one.
    pub fn reconcile(&self, record: &Record, retry: &CaseResult, inputs: Inputs) -> Option<Record> {
        let (entry, mut record) = (self.entry_of(&record.name)?, record.clone());
        let (status, failures) = (retry.status(), symptoms_of(retry));
        let news = if entry.status == Status::Flake && (status == Status::Pass || entry.covers(status, &failures)) {
            record.status = Status::Flake;
            record.failures.iter_mut().for_each(|symptom| symptom.rare = true);
            "this did not happen in a further try".to_owned()
        } else if entry.status != Status::Flake && entry.covers(status, &failures) {
            record.retry = Some(Retry { inputs, status, failures });
            format!("in a further try with seed {}, it failed just as the baseline says", inputs.seed)
        } else {
            return None;
        };
        record.message = [record.message.as_str(), &news].join("\n").trim_start().to_owned();
        Some(record)
    }
}
