//! What is expected of one case, and whether a result is that.

use super::record::Record;
use super::terminal::one_line;
use crate::model::{Harm, Inputs, Kind, Status, Symptom, status_name};
use std::collections::{BTreeMap, BTreeSet};

/// In bytes.
const LONGEST_SIGNATURE: usize = 200;

/// The turns in which each check failed, by the kind and the signature of its failure.
pub type FailedChecks = BTreeMap<(Kind, String), BTreeSet<u32>>;

#[derive(Clone, Debug, PartialEq)]
pub struct Expected {
    pub status: Status,
    /// By the inputs that they were seen with. A flake has kinds only, and an entry from before 0.5.0 has nothing.
    pub failures: BTreeMap<Inputs, FailedChecks>,
    /// The kinds in which the case has failed, but never on every try.
    pub rare: BTreeSet<Kind>,
    /// It is the ordinary case's entry, for a case on a route, where another call can be the one that fails a build.
    is_inherited: bool,
}

/// The fields of a line, however a spreadsheet has separated, quoted and padded them.
pub fn fields(line: &str) -> impl Iterator<Item = &str> {
    line.split([',', ';', '\t']).map(|field| field.trim().trim_matches('"').trim()).filter(|field| !field.is_empty())
}

/// All that tells a symptom from others of its kind, less its check's turn. Users' baselines hold this, so no release
/// may spell it otherwise.
fn signature(symptom: &Symptom) -> String {
    let returned = |code| format!("{} returned {}", symptom.call.as_deref().unwrap_or("the call"), status_name(code));
    let signal = |signal| signal_hook::low_level::signal_name(signal).unwrap_or("a signal").to_owned();
    let parts = [
        symptom.check.as_ref().map(|check| check.label.clone()),
        symptom.code.map(returned),
        symptom.signal.map(signal),
    ];
    let mut text = one_line(&Vec::from_iter(parts.into_iter().flatten()).join(": ")).replace('"', "'");
    text.truncate(text.floor_char_boundary(LONGEST_SIGNATURE));
    fields(&text).collect::<Vec<_>>().join(", ")
}

fn turn_of(symptom: &Symptom) -> u32 {
    symptom.check.as_ref().map_or(1, |check| check.turn)
}

/// The status of a case that fails in these kinds on every try.
fn status_of(kinds: &BTreeSet<Kind>) -> Status {
    match kinds.iter().find(|kind| kind.is_fatal()) {
        Some(Kind::Hang) => Status::Timeout,
        Some(_) => Status::Crash,
        None => Status::Fail,
    }
}

/// The status that a result would have without its rare failures. It stays a flake if it has no others.
pub fn steady_status(status: Status, symptoms: &[Symptom]) -> Status {
    let steady: BTreeSet<Kind> = symptoms.iter().filter(|symptom| !symptom.rare).map(|symptom| symptom.kind).collect();
    if status == Status::Flake && !steady.is_empty() { status_of(&steady) } else { status }
}

impl Expected {
    pub fn new(status: Status) -> Self {
        Self { status, failures: BTreeMap::new(), rare: BTreeSet::new(), is_inherited: false }
    }

    pub fn inherited(self) -> Self {
        Self { is_inherited: true, ..self }
    }

    /// Expects just what `record` shows.
    pub fn of(record: &Record, inputs: Inputs) -> Self {
        let mut expected = Self::new(steady_status(record.status, &record.failures));
        expected.add(record, inputs);
        expected
    }

    /// Expects the failures of `record` too.
    pub fn add(&mut self, record: &Record, inputs: Inputs) {
        for symptom in &record.failures {
            if symptom.rare {
                self.rare.extend((!self.includes(symptom)).then_some(symptom.kind));
            } else if self.status == Status::Flake {
                self.add_usual(symptom.kind);
            } else {
                let turns = self.failures.entry(inputs).or_default().entry((symptom.kind, signature(symptom)));
                turns.or_default().insert(turn_of(symptom));
            }
        }
    }

    /// The same as a flake: the kinds stay, and the checks go.
    pub fn into_flake(self) -> Self {
        let mut flake = Self { rare: self.rare.clone(), ..Self::new(Status::Flake) };
        self.usual_kinds().into_iter().for_each(|kind| flake.add_usual(kind));
        flake
    }

    fn add_usual(&mut self, kind: Kind) {
        self.rare.remove(&kind);
        self.failures.entry(Inputs::default()).or_default().insert((kind, String::new()), [1].into());
    }

    /// Whether it was recorded with `--thorough`, or without, as given.
    pub fn has_mode(&self, thorough: bool) -> bool {
        self.failures.keys().any(|inputs| inputs.thorough == thorough)
    }

    /// The part that a run in this mode is judged by. The two modes make different checks under one label.
    pub fn in_mode(&self, thorough: bool) -> Self {
        let mut part = self.clone();
        if self.status != Status::Flake && self.has_mode(true) && self.has_mode(false) {
            part.failures.retain(|inputs, _| inputs.thorough == thorough);
            part.status = if thorough { status_of(&part.usual_kinds()) } else { self.status };
        }
        part
    }

    /// Whether it says more than a status.
    pub fn has_details(&self) -> bool {
        !self.failures.is_empty() || !self.rare.is_empty()
    }

    fn usual_kinds(&self) -> BTreeSet<Kind> {
        self.failures.values().flat_map(|checks| checks.keys()).map(|&(kind, _)| kind).collect()
    }

    pub fn kinds(&self) -> BTreeSet<Kind> {
        &self.usual_kinds() | &self.rare
    }

    /// The worst of its failures, if its test looks for `declared`.
    pub fn harm_given(&self, declared: Harm) -> Option<Harm> {
        self.kinds().into_iter().map(|kind| declared.of_kind(kind)).min()
    }

    /// Whether each symptom is of a kind that has been seen.
    pub fn has_kinds_of(&self, symptoms: &[Symptom]) -> bool {
        let kinds = self.kinds();
        symptoms.iter().all(|symptom| kinds.contains(&symptom.kind))
    }

    pub fn includes(&self, symptom: &Symptom) -> bool {
        let key = (symptom.kind, signature(symptom));
        let is_in = |checks: &FailedChecks| checks.get(&key).is_some_and(|turns| turns.contains(&turn_of(symptom)));
        let is_build = symptom.check.is_none() && symptom.kind == Kind::Build;
        symptom.rare && self.rare.contains(&symptom.kind)
            || (self.status == Status::Flake || self.is_inherited && is_build)
                && self.usual_kinds().contains(&symptom.kind)
            || self.failures.values().any(is_in)
    }

    /// Whether a failure is the expected one. It may fail in fewer checks, since garbage is sometimes right.
    pub fn covers(&self, status: Status, symptoms: &[Symptom]) -> bool {
        let status = if self.has_details() { steady_status(status, symptoms) } else { status };
        let has_status = status.is_failure() && (self.status == status || self.status == Status::Flake);
        has_status && (!self.has_details() || symptoms.iter().all(|symptom| self.includes(symptom)))
    }

    /// As [`covers`](Self::covers), also for a record from before 0.5.0, which tells little more than its status.
    pub fn covers_record(&self, record: &Record) -> bool {
        let may_be = |kind: &Kind| match record.status {
            Status::Crash => *kind == Kind::Crash,
            Status::Timeout => *kind == Kind::Hang,
            Status::Fail => !kind.is_fatal() && (*kind == Kind::Build) == record.build_failed,
            _ => true,
        };
        let is_untyped = record.failures.is_empty() && self.has_details();
        self.covers(record.status, &record.failures) && (!is_untyped || self.kinds().iter().any(may_be))
    }

    /// The inputs with which the failure is most sure to show.
    pub fn telling_inputs(&self, of_run: Inputs) -> Inputs {
        let is_telling = self.status == Status::Flake || self.failures.contains_key(&of_run);
        self.failures.keys().copied().next().filter(|_| !is_telling).unwrap_or(of_run)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Cause, CheckId, Death, Failure};

    #[test]
    fn signatures_are_spelled_as_released_baselines_have_them() {
        let accepted = Cause::ErrorCode { call: None, argument: None, code: 0, expected: vec![-30] };
        let check = Some(CheckId { label: "check 2".into(), turn: 3 });
        let build = Cause::Build { file: "a.cl".into(), options: String::new(), code: -11, log: "error: x".into() };
        let failures = [Failure { check, ..accepted.into() }, build.into(), Cause::Crash(Death::Signal(6)).into()];
        assert_eq!(
            failures.map(|failure| signature(&failure.symptom())),
            ["check 2: the call returned CL_SUCCESS", "clBuildProgram returned CL_BUILD_PROGRAM_FAILURE", "SIGABRT"]
        );
    }
}
