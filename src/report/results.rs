//! Result files: JSON Lines, a header and then one line for each case.

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::files::error_at;
use super::groups::{self, Group};
use super::record::{Record, SkipReason};
use super::terminal::one_line;
use super::wording::IN_SKIP_LIST;
use crate::exit::Fatal;
use crate::model::{Header, LOADING, PROBE, Status};
use crate::text::{read_text, write_line};

/// Goes up when a field changes its meaning; added fields leave it alone.
const VERSION: u32 = 1;

/// The results of one run, or of its shards together.
#[derive(Default, Serialize, Deserialize)]
pub struct Run {
    #[serde(flatten)]
    pub header: Header,
    /// How many cases were selected: a file with fewer records is incomplete.
    #[serde(default)]
    pub cases: usize,
    /// The run was to add cases as it went, and has not come to its end.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub open_ended: bool,
    /// The `K` of each shard that a merge lacked.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub missing_shards: Vec<u32>,
    #[serde(skip)]
    pub records: Vec<Record>,
    /// The files that the results were read from.
    #[serde(skip)]
    pub sources: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    #[serde(flatten)]
    content: T,
}

impl Run {
    pub fn read(path: &Path) -> Result<Self, Fatal> {
        Self::parse(path, &read_text(path)?)?.ok_or_else(|| Fatal::file(path, "is empty, not a --json result file"))
    }

    /// `None` if nothing was written yet.
    pub fn parse(path: &Path, text: &str) -> Result<Option<Self>, Fatal> {
        // After a power cut, blocks that never reached the disk read as zeros.
        let lines = text.trim_end_matches('\0').split_inclusive('\n').zip(1..);
        let mut lines = lines.filter(|(line, _)| !line.trim().is_empty());
        let Some((line, number)) = lines.next() else { return Ok(None) };
        let mut run = Self::parse_header(line).map_err(|cause| error_at(path, number, cause))?;
        run.sources.push(path.display().to_string());

        let mut names = HashSet::new();
        for (line, number) in lines {
            match serde_json::from_str::<Record>(line) {
                Ok(record) if names.insert(record.name.clone()) => run.add_read(record),
                Ok(record) => return Err(error_at(path, number, format!("a second result for {:?}", record.name))),
                // The writer died in the middle of the last line.
                Err(cause) if cause.is_eof() && !line.ends_with('\n') => {}
                Err(_) if Self::parse_header(line).is_ok() => {
                    return Err(error_at(path, number, "a second header; give each run as a file of its own"));
                }
                Err(cause) => return Err(error_at(path, number, format!("not a result: {}", in_line(&cause)))),
            }
        }
        Ok(Some(run))
    }

    fn add_read(&mut self, mut record: Record) {
        match &mut self.header.conditions {
            Some(conditions) => conditions.later_driver_files.append(&mut record.driver_files),
            // The only migration: releases before 0.5.0 marked a listed skip by its message alone.
            None if record.status == Status::Skip && record.message == IN_SKIP_LIST => {
                record.skip = Some(SkipReason::Listed);
            }
            None => {}
        }
        self.records.push(record);
    }

    fn parse_header(line: &str) -> Result<Self, String> {
        let complain = |cause| format!("not the header of a --json result file: {}", in_line(&cause));
        let Versioned { version, content } =
            serde_json::from_str::<Versioned<serde_json::Value>>(line).map_err(complain)?;
        if version != VERSION {
            return Err(format!("the format is version {version}, and this program reads version {VERSION}"));
        }
        serde_json::from_value(content).map_err(complain)
    }

    pub fn write(&self, groups: &[Group], out: &mut dyn Write) -> io::Result<()> {
        write_line(&mut *out, &Versioned { version: VERSION, content: self })?;
        let by_name = groups::by_name(groups);
        self.records.iter().try_for_each(|record| {
            let group = by_name.get(&*record.name).map(|group| group.rank);
            write_line(&mut *out, &Record { group, ..record.clone() })
        })
    }

    /// What to call a run that was read from files.
    pub fn label(&self) -> String {
        one_line(&self.sources.join(" + ")).into_owned()
    }

    /// How many selected cases have no result.
    pub fn shortfall(&self) -> usize {
        self.cases.saturating_sub(self.case_records().count())
    }

    pub fn case_records(&self) -> impl Iterator<Item = &Record> {
        self.records.iter().filter(|record| !record.whole_driver)
    }

    /// Whether `record` says again what an earlier shard or sitting found about the driver as a whole.
    pub fn repeats(&self, record: &Record) -> bool {
        record.whole_driver && self.records.iter().any(|earlier| earlier.name == record.name)
    }

    /// Why the cases without a result were not run, if the driver is the reason.
    pub fn given_up(&self) -> Option<&'static str> {
        let has = |name| {
            self.records
                .iter()
                .any(|record| record.whole_driver && record.name == name && record.status != Status::Flake)
        };
        let reasons = [
            (PROBE, "the driver fails even the simplest kernel (--keep-going runs every case regardless)"),
            (LOADING, "the driver does not load"),
        ];
        // Before 0.5.0, a driver that never loaded left its name empty and its crash in every case.
        let has_cost_cases = self.shortfall() > 0 || self.header.driver.is_empty();
        reasons.into_iter().find(|&(name, _)| has_cost_cases && has(name)).map(|(_, reason)| reason)
    }

    /// One sentence for each way in which the run is incomplete.
    pub fn gaps(&self) -> Vec<String> {
        let mut gaps: Vec<_> = self.missing_shards.iter().map(|shard| format!("shard {shard} is missing")).collect();
        gaps.extend(self.open_ended.then(|| "the run did not come to its end".to_owned()));
        if self.shortfall() > 0 {
            let fate = self.given_up().map_or("have no result".into(), |reason| format!("were not run, as {reason}"));
            gaps.push(format!("{} of {} selected cases {fate}", self.shortfall(), self.cases));
        }
        gaps
    }
}

/// Each line is parsed alone, so the parser's own line number would mislead.
fn in_line(cause: &serde_json::Error) -> String {
    cause.to_string().replace(&format!(" at line {} column ", cause.line()), " at column ")
}
