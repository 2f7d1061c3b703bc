//! What is expected of one case, and whether a result is that.

use super::record::Record;
use super::terminal::one_line;
use super::wording;
use crate::model::{Inputs, Kind, Status, Symptom};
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
    /// The kinds in which a flake has failed, but never on every try.
    pub rare: BTreeSet<Kind>,
}

/// The fields of a line, however a spreadsheet has separated, quoted and padded them.
pub fn fields(line: &str) -> impl Iterator<Item = &str> {
    line.split([',', ';', '\t']).map(|field| field.trim().trim_matches('"').trim()).filter(|field| !field.is_empty())
}

/// A symptom's kind and signature, spelled so that they come back the same from a baseline, and its turn.
fn key_of(symptom: &Symptom) -> ((Kind, String), u32) {
    let mut signature = one_line(&wording::signature(symptom)).replace('"', "'");
    signature.truncate(signature.floor_char_boundary(LONGEST_SIGNATURE));
    let signature = fields(&signature).collect::<Vec<_>>().join(", ");
    ((symptom.kind, signature), symptom.check.as_ref().map_or(1, |check| check.turn))
}

impl Expected {
    pub fn new(status: Status) -> Self {
        Self { status, failures: BTreeMap::new(), rare: BTreeSet::new() }
    }

    /// Expects just what `record` shows.
    pub fn of(record: &Record, inputs: Inputs) -> Self {
        let mut expected = Self::new(record.status);
        expected.add(record, inputs);
        expected
    }

    /// Expects the failures of `record` too.
    pub fn add(&mut self, record: &Record, inputs: Inputs) {
        for symptom in &record.failures {
            if self.status != Status::Flake {
                let (key, turn) = key_of(symptom);
                self.failures.entry(inputs).or_default().entry(key).or_default().insert(turn);
            } else if record.status != Status::Flake {
                self.add_usual(symptom.kind);
            } else if !self.usual_kinds().contains(&symptom.kind) {
                self.rare.insert(symptom.kind);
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

    /// Whether each symptom is of a kind that has been seen.
    pub fn has_kinds_of(&self, symptoms: &[Symptom]) -> bool {
        let kinds = self.kinds();
        symptoms.iter().all(|symptom| kinds.contains(&symptom.kind))
    }

    /// Whether a result of this status may show this symptom.
    pub fn includes(&self, status: Status, symptom: &Symptom) -> bool {
        if self.status == Status::Flake {
            return self.usual_kinds().contains(&symptom.kind)
                || status == Status::Flake && self.rare.contains(&symptom.kind);
        }
        let (key, turn) = key_of(symptom);
        self.failures.values().any(|checks| checks.get(&key).is_some_and(|turns| turns.contains(&turn)))
    }

    /// Whether a failure is the expected one. It may fail in fewer checks, since garbage is sometimes right.
    pub fn covers(&self, status: Status, symptoms: &[Symptom]) -> bool {
        let has_status = status.is_failure() && (self.status == status || self.status == Status::Flake);
        has_status && (!self.has_details() || symptoms.iter().all(|symptom| self.includes(status, symptom)))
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
