//! Turns the recorded calls of a failing case into a standalone C program.

mod render;
mod slice;

use crate::cl::trace::Step;
use crate::exit::Fatal;
use crate::report::Record;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// Leaves room for the rest of a file name within the usual limit of 255 bytes.
const LONGEST_STEM: usize = 200;

/// Writes nothing if the trace does not show the failure.
pub fn write(
    folder: &Path,
    trace: &Path,
    record: &Record,
    timeout: Duration,
    device: &str,
) -> Result<Option<PathBuf>, Fatal> {
    let lines = std::fs::read(trace).map_err(|error| Fatal::file(trace, error))?;
    // A crash can tear the last line.
    let steps: Vec<Step> = serde_json::Deserializer::from_slice(&lines).into_iter().map_while(Result::ok).collect();
    let path = folder.join(file_name(&record.name));
    let Some(program) = render::program(steps, record, timeout, device) else { return Ok(None) };
    std::fs::write(&path, program).map_err(|error| Fatal::file(&path, error))?;
    Ok(Some(path))
}

fn file_name(case: &str) -> String {
    let stem = case.replace("::", ".").replace(|c: char| !c.is_ascii_alphanumeric() && !"_.+-".contains(c), "_");
    if stem.len() > LONGEST_STEM {
        format!("{}.{:x}.c", &stem[..LONGEST_STEM], crate::stable_hash(case))
    } else {
        stem + ".c"
    }
}
