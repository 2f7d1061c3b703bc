//! A case's result as it is stored and shown.

use super::bench::Benchmark;
use super::expected::Expected;
use super::wording;
use crate::model::{CaseResult, Failure, Harm, Inputs, Kind, Note, Picture, Skip, Status, Symptom};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub name: String,
    pub status: Status,
    pub seconds: f64,
    /// For people only; the first line stands alone as a summary.
    pub message: String,
    /// That of the failure that the message starts with.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub kind: Option<Kind>,
    /// That of the same failure.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub harm: Option<Harm>,
    /// The rank of its likely cause, from 1. Only a report knows it, as it depends on all the results.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub group: Option<usize>,
    /// What a failing case's test demands.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub rule: String,
    /// The sections of the specification that say so, each with its link.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub spec: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub against: Option<OnOtherDriver>,
    /// Empty in the files of releases before 0.5.0.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub failures: Vec<Symptom>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub build_failed: bool,
    /// Absent for the usual reason, a capability that the device does not claim.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub skip: Option<SkipReason>,
    /// The result belongs to no selected case but to the driver as a whole, like a crash at teardown.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub whole_driver: bool,
    /// The cases that it failed beside and not without, the nearest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub neighbours: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub retry: Option<Retry>,
    /// Those that the case has exercised.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub extensions: Vec<String>,
    /// See [`CaseResult::uses`].
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub uses: BTreeSet<String>,
    /// The end of what the driver printed while a failing case ran.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub output: String,
    /// A shell command that runs a failing case again.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub rerun: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reproducer: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub picture: Option<Picture>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub piglit_name: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bench: Option<Box<Benchmark>>,
    /// Those that were loaded after the header had been written. Reading a file moves them there.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub driver_files: BTreeMap<String, String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SkipReason {
    Listed,
    AfterBuild,
    Route,
}

/// What the case does on the driver of `--against`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum OnOtherDriver {
    Passes,
    Skips,
    FailsAlike,
    FailsOtherwise,
}

/// A further try, which failed just as the baseline says where the case's own result did not.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Retry {
    #[serde(flatten)]
    pub inputs: Inputs,
    pub status: Status,
    pub failures: Vec<Symptom>,
}

pub fn symptoms_of(result: &CaseResult) -> Vec<Symptom> {
    result.failures.iter().map(Failure::symptom).collect()
}

impl Record {
    pub fn new(name: &str, status: Status, message: impl Into<String>) -> Self {
        Self {
            name: name.to_owned(),
            status,
            seconds: 0.0,
            message: message.into(),
            kind: None,
            harm: None,
            group: None,
            rule: String::new(),
            spec: Vec::new(),
            against: None,
            failures: Vec::new(),
            build_failed: false,
            skip: None,
            whole_driver: false,
            neighbours: Vec::new(),
            retry: None,
            extensions: Vec::new(),
            uses: BTreeSet::new(),
            output: String::new(),
            rerun: String::new(),
            reproducer: None,
            picture: None,
            piglit_name: None,
            bench: None,
            driver_files: BTreeMap::new(),
        }
    }

    /// `leading` is the position of the failure to start with.
    pub fn of(name: &str, result: &CaseResult, leading: usize) -> Self {
        let first = result.failures.get(leading);
        let neighbours = result.notes.iter().find_map(|note| match note {
            Note::Neighbours { built_with, beside, .. } => Some([&built_with[..], beside].concat()),
            _ => None,
        });
        Self {
            seconds: result.seconds,
            kind: first.map(Failure::kind),
            failures: symptoms_of(result),
            build_failed: result.has(Kind::Build),
            skip: match result.skip.as_ref().filter(|_| !result.has_failed()) {
                Some(Skip::Listed) => Some(SkipReason::Listed),
                Some(Skip::AfterBuild(_)) => Some(SkipReason::AfterBuild),
                Some(Skip::Route(_)) => Some(SkipReason::Route),
                Some(Skip::Capability(_)) | None => None,
            },
            neighbours: neighbours.unwrap_or_default(),
            extensions: result.extensions.clone(),
            uses: result.uses.clone(),
            output: result.output.clone(),
            picture: first.and_then(Failure::picture).cloned(),
            ..Self::new(name, result.status(), wording::message(result, leading))
        }
    }

    /// `file` is absent where the recorded calls do not show the failure.
    pub fn add_reproducer(&mut self, file: Option<&Path>) {
        self.reproducer = file.map(|file| file.display().to_string());
        match &self.reproducer {
            _ if !self.status.is_failure() => {}
            Some(file) => self.message += &format!("\nreproducer: {file}"),
            None => self.message += "\nno reproducer: the recorded calls do not show this failure",
        }
    }

    /// The failure that the message starts with.
    pub fn leading_symptom(&self) -> Option<&Symptom> {
        self.failures.iter().find(|symptom| Some(symptom.kind) == self.kind).or(self.failures.first())
    }

    /// Files from before 0.5.0 have only the status, and whether the program was built.
    pub fn leading_kind(&self) -> Kind {
        self.kind.or(self.failures.first().map(|symptom| symptom.kind)).unwrap_or(match self.status {
            Status::Crash => Kind::Crash,
            Status::Timeout => Kind::Hang,
            _ if self.build_failed => Kind::Build,
            _ => Kind::WrongValue,
        })
    }

    /// The harm of its failure, if its test looks for `declared`.
    pub fn harm_given(&self, declared: Harm) -> Harm {
        self.leading_symptom().map_or(declared.of_kind(self.leading_kind()), |symptom| declared.of_failure(symptom))
    }

    /// What these tries of its case on another driver come to. They are alike if they show each of its failures.
    pub fn on_other_driver(&self, tries: &[CaseResult]) -> OnOtherDriver {
        let mut seen = Expected::new(Status::Fail);
        tries.iter().for_each(|other| seen.add(&Self::of(&self.name, other, 0), Inputs::default()));
        // A race shows in one check or another.
        let is_racy = tries.iter().any(|other| other.is_flaky() || !other.has_failed());
        let was_seen = |it: &Symptom| seen.includes(it) || (it.rare || is_racy) && seen.kinds().contains(&it.kind);
        match tries.first().map(CaseResult::status) {
            _ if seen.has_details() && self.status.is_failure() && self.failures.iter().all(was_seen) => {
                OnOtherDriver::FailsAlike
            }
            _ if seen.has_details() => OnOtherDriver::FailsOtherwise,
            Some(Status::Skip) => OnOtherDriver::Skips,
            _ => OnOtherDriver::Passes,
        }
    }

    pub fn is_in_skip_list(&self) -> bool {
        self.skip == Some(SkipReason::Listed)
    }

    /// The names that a list may know the case by.
    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        std::iter::once(self.name.as_str()).chain(self.piglit_name.as_deref())
    }
}
