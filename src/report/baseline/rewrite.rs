//! `--write-baseline`: makes a baseline expect a run's results, and leaves the rest of it as it is.

use super::line::{self, Detail, Line};
use super::{Baseline, NO_CAUSE, RecordedDevice};
use crate::exit::Fatal;
use crate::model::{Inputs, Route, Status};
use crate::report::expected::{Expected, steady_status};
use crate::report::files;
use crate::report::groups::Group;
use crate::report::record::{Record, SkipReason};
use crate::report::results::Run;
use crate::report::terminal::one_line;
use crate::report::verdict::{Expectations, is_reconciled, lost_capabilities};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

const SKIPS_HEADING: &str = "# Skips that the device's capabilities do not explain.";

/// Writes the baseline, and gives a line for each change.
pub fn write(path: &Path, run: &Run, expectations: &Expectations, groups: &[Group]) -> Result<Vec<String>, Fatal> {
    // Other shards may be writing it too, and it may have been edited during the run.
    let _turn = files::Turn::wait_for(path);
    let existing = path.is_file().then(|| Baseline::read(path)).transpose()?;
    let empty = Baseline::default();
    let mut draft = Draft::from(existing.as_ref().or(expectations.baseline.as_ref()).unwrap_or(&empty));
    draft.record_device(RecordedDevice::of(&run.header));
    let mut records: Vec<&Record> = run.records.iter().collect();
    records.retain(|record| !record.is_in_skip_list() && !expectations.flakes.matches_any(record.names()));
    // What a route's case needs depends on the entry of its ordinary case.
    records.sort_unstable_by_key(|record| (Route::split(&record.name).0, &record.name));
    for record in records {
        draft.record(record, run.header.inputs()).map_err(|cause| Fatal::file(path, cause))?;
    }
    let newline = if draft.before.text.contains("\r\n") { "\r\n" } else { "\n" };
    files::replace(path, |out| draft.lines(groups).iter().try_for_each(|line| write!(out, "{line}{newline}")))?;
    Ok(draft.changes)
}

struct Draft<'a> {
    before: &'a Baseline,
    entries: BTreeMap<&'a str, Expected>,
    accepted_skips: BTreeSet<&'a str>,
    device: RecordedDevice,
    changes: Vec<String>,
}

impl<'a> From<&'a Baseline> for Draft<'a> {
    fn from(before: &'a Baseline) -> Self {
        Self {
            before,
            entries: before.entries.iter().map(|(name, entry)| (name.as_str(), entry.expected.clone())).collect(),
            accepted_skips: before.accepted_skips.iter().map(String::as_str).collect(),
            device: before.device.clone(),
            changes: Vec::new(),
        }
    }
}

/// What to expect of a listed case after this result; nothing, if its entry is to go.
fn updated(before: &Expected, record: &Record, inputs: Inputs) -> Option<Expected> {
    let (mut entry, part) = (before.clone(), before.in_mode(inputs.thorough));
    match (before.status, steady_status(record.status, &record.failures)) {
        // One steady run does not show that a flake has gone.
        (Status::Flake, _) => {}
        _ if is_reconciled(&part, record) => {}
        (Status::Pass, Status::Pass) => {}
        (_, Status::Pass) => return None,
        (_, Status::Flake) => entry = entry.into_flake(),
        // A sweep leaves what was recorded without it.
        _ if inputs.thorough && before.has_mode(false) && !record.failures.is_empty() => {
            entry
                .failures
                .retain(|recorded, _| !recorded.thorough || part.covers_record(record) && *recorded != inputs);
        }
        _ if !part.covers_record(record) || !before.has_details() => return Some(Expected::of(record, inputs)),
        // Fewer checks fail than with these inputs before, and the others may not fail again unnoticed.
        _ if !record.failures.is_empty() && entry.failures.remove(&inputs).is_some() => {}
        _ => return Some(entry),
    }
    entry.add(record, inputs);
    Some(entry)
}

impl<'a> Draft<'a> {
    fn record_device(&mut self, now: Option<RecordedDevice>) {
        let Some(now) = now else { return };
        self.changes.extend(self.device.differences(&now).iter().map(|was| format!("device   it was for {was}")));
        if let Some((then, now)) = self.device.capabilities.as_ref().zip(now.capabilities.as_ref()) {
            self.changes.extend(lost_capabilities(then, now).iter().map(|lost| format!("lost     {lost}")));
            self.changes.extend(now.lost_in(then).iter().map(|(name, ..)| format!("gained   {name}")));
        }
        self.device = now;
    }

    fn record(&mut self, record: &'a Record, inputs: Inputs) -> Result<(), String> {
        let (name, before) = self.before.entry(record.names()).unzip();
        let name = name.unwrap_or(&record.name);
        let needs_a_line = match (record.status, before) {
            (Status::Skip, Some(before)) => before.status != Status::Skip,
            (_, None) if self.is_explained_by_ordinary_case(record, inputs) => false,
            (Status::Skip, None) => record.skip == Some(SkipReason::AfterBuild),
            (status, _) => status.is_failure(),
        };
        if needs_a_line && !line::can_hold(name) {
            return Err(format!("a baseline cannot hold the name {name:?}"));
        }
        if record.status == Status::Skip {
            if needs_a_line && self.accepted_skips.insert(name) {
                self.changes.push(format!("skips    {name}"));
            }
            return Ok(());
        }
        if self.accepted_skips.remove(name) {
            self.changes.push(format!("runs     {name}"));
        }
        let after = match before {
            Some(before) => updated(before, record, inputs),
            None => needs_a_line.then(|| Expected::of(record, inputs)),
        };
        let shown = |expected: &Expected| format!("{name},{:?}", expected.status);
        self.changes.extend(match (before, &after) {
            (None, Some(after)) => Some(format!("added    {}", shown(after))),
            (Some(before), None) => Some(format!("removed  {}", shown(before))),
            (Some(before), Some(after)) if before != after => Some(format!("changed  {}", shown(after))),
            _ => None,
        });
        match after {
            Some(after) => self.entries.insert(name, after),
            None => self.entries.remove(name),
        };
        Ok(())
    }

    /// Whether a case by another route ends just as it is listed to on the ordinary one.
    fn is_explained_by_ordinary_case(&self, record: &Record, inputs: Inputs) -> bool {
        record.names().filter_map(|name| Route::split(name).0.and(Some(Route::ordinary(name)))).any(|name| {
            let entry = self.entries.get(name).map(|entry| entry.in_mode(inputs.thorough).inherited());
            match record.status {
                Status::Skip => self.accepted_skips.contains(name),
                _ => entry.is_some_and(|entry| entry.covers_record(record) || is_reconciled(&entry, record)),
            }
        })
    }

    /// Every line is one that deqp-runner reads, whatever the old file had.
    fn lines(&self, groups: &[Group]) -> Vec<String> {
        let (mut entries, mut skips, mut device) =
            (self.entries.clone(), self.accepted_skips.clone(), self.device.lines());
        let mut lines = Vec::new();
        for text in self.before.text.lines() {
            match Line::parse(text).unwrap_or(Line::Blank) {
                Line::Blank => lines.push(String::new()),
                Line::Comment(comment) => lines.push(comment.to_owned()),
                Line::Device { .. } => lines.append(&mut device),
                Line::Entry { name, word, comment, .. } => {
                    if self.entries.contains_key(name) && !comment.is_empty() {
                        lines.push(comment.to_owned());
                    }
                    let Some(expected) = entries.remove(name) else { continue };
                    lines.extend(line::entry_lines(name, &expected, word));
                    lines.extend(skips.remove(name).then(|| line::skip_line(name)));
                }
                Line::Detail { name, detail: Ok(Detail::Skip) } if !entries.contains_key(name) => {
                    lines.extend(skips.remove(name).then(|| line::skip_line(name)));
                }
                Line::Detail { detail: Ok(_), .. } => {}
                Line::Detail { detail: Err(_), .. } => lines.push(text.trim().trim_start_matches('"').to_owned()),
            }
        }
        if !device.is_empty() {
            // Below the file's title, which is a comment with a blank line after it.
            let title = lines.iter().take_while(|line| line.starts_with('#')).count();
            let position = if title > 0 && lines.get(title).is_some_and(String::is_empty) { title + 1 } else { 0 };
            lines.splice(position..position, device.into_iter().chain([String::new()]));
        }
        add_under(&mut lines, SKIPS_HEADING, skips.into_iter().map(line::skip_line).collect());
        for group in groups {
            let new = group.members.iter().filter_map(|member| entries.remove_entry(&*member.name));
            let new = BTreeMap::from_iter(new);
            let new = new.iter().flat_map(|(name, expected)| line::entry_lines(name, expected, ""));
            add_under(&mut lines, &heading_of(group), new.collect());
        }
        let new = entries.iter().flat_map(|(name, expected)| line::entry_lines(name, expected, ""));
        add_under(&mut lines, &format!("# {NO_CAUSE}"), new.collect());
        lines
    }
}

fn heading_of(group: &Group) -> String {
    let words = match &group.cause {
        Some(cause) => cause.text.to_string(),
        None => format!("{NO_CAUSE} Harm: {}; {}", group.harm.label(), group.title),
    };
    format!("# {}", one_line(&words))
}

/// Adds lines at the end of the block under `heading`, which is made if there is none.
fn add_under(lines: &mut Vec<String>, heading: &str, new: Vec<String>) {
    if new.is_empty() {
        return;
    }
    let start = lines.iter().rposition(|line| line == heading).unwrap_or_else(|| {
        lines.extend(lines.last().is_some_and(|last| !last.is_empty()).then(String::new));
        lines.push(heading.to_owned());
        lines.len() - 1
    });
    let is_in_block = |line: &&String| !line.is_empty() && (!line.starts_with('#') || line.starts_with(line::MARK));
    let end = start + 1 + lines[start + 1..].iter().take_while(is_in_block).count();
    lines.splice(end..end, new);
}
