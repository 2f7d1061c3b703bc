//! `--resume`: what an unfinished run may hand on to this one.

use super::record::Record;
use super::results::Run;
use super::{differences, driver_files};
use crate::exit::Fatal;
use crate::model::{Header, TEARDOWN};
use crate::text::read_text;
use std::path::Path;

/// The run in `path`, unless there is nothing to go on with. A finished run says nothing about today's driver.
pub fn unfinished(path: &Path) -> Result<Option<Run>, Fatal> {
    let run = if path.is_file() { Run::parse(path, &read_text(path)?)? } else { None };
    let has_loaded = |run: &Run| run.header.conditions.is_none() || run.header.capabilities().is_some();
    Ok(run.filter(|run| run.shortfall() > 0 && has_loaded(run)))
}

/// The results that still hold, or why none does. `now` learns of the driver's files that only the earlier run has met.
pub fn inherit(earlier: Run, now: &mut Header) -> Result<Vec<Record>, String> {
    let before = &earlier.header;
    if now.conditions.is_some() && now.capabilities().is_none() {
        return Err("the driver does not load".into());
    }
    if let Some((before, now)) = before.conditions.as_ref().zip(now.conditions.as_mut()) {
        for path in before.driver_files.keys().chain(before.later_driver_files.keys()) {
            let name = driver_files::name_of(path);
            if !now.driver_files.keys().any(|loaded| driver_files::name_of(loaded) == name) {
                now.later_driver_files.insert(path.clone(), driver_files::hash(path));
            }
        }
    }
    let mut differences = differences::in_all(before, now);
    differences
        .extend((before.device != now.device).then(|| format!("the device ({}, then {})", before.device, now.device)));
    differences.extend((before.capabilities() != now.capabilities()).then(|| "the device's capabilities".to_owned()));
    differences.extend((before.shard != now.shard).then(|| "--shard".to_owned()));
    if !differences.is_empty() {
        return Err(format!("the runs differ in {}; remove the file to start afresh", differences.join(" and ")));
    }
    // What kept the other cases from running comes back if it still holds, and today's skip list decides anew.
    let was_given_up = earlier.given_up().is_some();
    let is_obstacle = |record: &Record| was_given_up && record.whole_driver && record.name != TEARDOWN;
    Ok(earlier.records.into_iter().filter(|record| !record.is_in_skip_list() && !is_obstacle(record)).collect())
}
