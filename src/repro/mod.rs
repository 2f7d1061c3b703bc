//! Turns the recorded calls of a failing case into a standalone C program.

mod body;
mod helpers;
mod render;
mod slice;
mod spelling;
mod writer;

use crate::exit::Fatal;
use crate::model::trace::{self, Action, Step};
use crate::report::Record;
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

/// Writes nothing if the trace does not show the failure.
pub fn write(folder: &Path, trace: &Path, subject: &Subject) -> Result<Option<PathBuf>, Fatal> {
    let lines = std::fs::read(trace).map_err(|error| Fatal::file(trace, error))?;
    let steps = trace::parse(&lines);
    let path = folder.join(file_name(&subject.record.name));
    let Some(program) = render::program(leading_to(subject.failure, steps), subject) else { return Ok(None) };
    std::fs::write(&path, program).map_err(|error| Fatal::file(&path, error))?;
    Ok(Some(path))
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
