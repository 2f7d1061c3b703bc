//! Turns the recorded calls of a failing case into a standalone C program, and into shorter forms of it.

mod arguments;
mod body;
mod calls;
mod code;
mod helpers;
mod images;
mod kernel_file;
mod reduce;
mod render;
mod spelling;
mod variables;
mod writer;

use crate::exit::Fatal;
use crate::model::Status;
use crate::model::trace::{self, Action, Script, Step};
use crate::report::Record;
use body::Body;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// Leaves room for the rest of a file name within the usual limit of 255 bytes.
const LONGEST_STEM: usize = 200;

/// What a reproducer is to show.
pub struct Subject<'a> {
    pub record: &'a Record,
    /// The position of the failure among the case's, in the order in which they happened.
    pub failure: usize,
    pub device: &'a str,
    pub variables: &'a BTreeMap<String, String>,
    pub timeout: Duration,
}

/// One form of a reproducer.
pub struct Form(Body);

/// Writes nothing if the trace does not show the failure.
pub fn write(folder: &Path, trace: &Path, subject: &Subject) -> Result<Option<PathBuf>, Fatal> {
    Form::recorded(trace, subject)?.map(|whole| whole.unconfirmed(subject).write(folder, subject)).transpose()
}

impl Form {
    /// All that the case did up to its failure; none if the trace does not show that.
    pub fn recorded(trace: &Path, subject: &Subject) -> Result<Option<Self>, Fatal> {
        let lines = std::fs::read(trace).map_err(|error| Fatal::file(trace, error))?;
        Ok(Body::from_steps(leading_to(subject.failure, trace::parse(&lines)), subject.record.status).map(Self))
    }

    /// What to write without having tried it.
    pub fn unconfirmed(&self, subject: &Subject) -> Self {
        Self(reduce::unconfirmed(&self.0, subject.record.status == Status::Fail))
    }

    /// Forms that pass on a right driver if this one does, the shortest first. They may have lost the failure.
    pub fn shorter(&self) -> Vec<Self> {
        reduce::forms(&self.0).into_iter().map(Self).collect()
    }

    pub fn script(&self) -> &Script {
        &self.0.script
    }

    /// Writes the C program.
    pub fn write(&self, folder: &Path, subject: &Subject) -> Result<PathBuf, Fatal> {
        let path = folder.join(file_name(&subject.record.name));
        std::fs::write(&path, render::program(&self.0, subject)).map_err(|error| Fatal::file(&path, error))?;
        Ok(path)
    }

    /// The text of a kernel file that does the same, if there can be one. It may have lost the failure.
    pub fn kernel_file(&self, subject: &Subject) -> Option<String> {
        kernel_file::text(&self.0, &render::remarks(&self.0, subject))
    }
}

/// The steps up to one failure. The checks that failed before it are left out, as if they had passed.
fn leading_to(failure: usize, steps: Vec<Step>) -> Vec<Step> {
    let mut kept: Vec<Step> = Vec::new();
    for step in steps {
        match step.action {
            Action::Failed(position) if position == failure => break,
            Action::Failed(_) => {
                kept.iter_mut().rfind(|earlier| earlier.thread == step.thread).into_iter().for_each(count_as_passed);
            }
            _ => kept.push(step),
        }
    }
    kept
}

fn count_as_passed(step: &mut Step) {
    match step.action {
        Action::Mismatch(memory, _) => step.action = Action::Passed(memory),
        Action::RuleBroken => step.action = Action::Passed(None),
        _ => {}
    }
}

fn file_name(case: &str) -> String {
    let stem = case.replace("::", ".").replace(|c: char| !c.is_ascii_alphanumeric() && !"_.+-".contains(c), "_");
    if stem.len() > LONGEST_STEM {
        format!("{}.{:x}.c", &stem[..LONGEST_STEM], crate::stable_hash(case))
    } else {
        stem + ".c"
    }
}
