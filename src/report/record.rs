//! A case's result as it is stored and shown.

use super::bench::Benchmark;
use super::wording;
use crate::model::{CaseResult, Failure, Inputs, Kind, Note, Picture, Skip, Status, Symptom};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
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
            failures: Vec::new(),
            build_failed: false,
            skip: None,
            whole_driver: false,
            neighbours: Vec::new(),
            retry: None,
            extensions: Vec::new(),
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

    pub fn is_in_skip_list(&self) -> bool {
        self.skip == Some(SkipReason::Listed)
    }

    /// The names that a list may know the case by.
    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        std::iter::once(self.name.as_str()).chain(self.piglit_name.as_deref())
    }
}
