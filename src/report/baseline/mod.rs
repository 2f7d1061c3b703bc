//! Baselines: deqp-runner's `name,Status` lines, with `#` comments and `#@` comments that say what was recorded.

mod device;
mod line;
mod rewrite;

pub use device::RecordedDevice;
pub use rewrite::write;

use super::expected::Expected;
use super::files::error_at;
use super::record::Record;
use crate::exit::Fatal;
use crate::model::{Route, Status};
use crate::text::read_text;
use line::{Detail, Line};
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

#[derive(Default)]
pub struct Baseline {
    pub path: PathBuf,
    text: String,
    entries: HashMap<String, Entry>,
    /// The cases that may skip, though they are listed or the device's capabilities do not explain it.
    accepted_skips: HashSet<String>,
    pub device: RecordedDevice,
}

struct Entry {
    expected: Expected,
    line: usize,
}

impl Baseline {
    pub fn read(path: &Path) -> Result<Self, Fatal> {
        let text = read_text(path)?;
        let mut baseline = Self { path: path.to_owned(), ..Self::default() };
        let mut details = Vec::new();
        for (content, number) in text.lines().zip(1..) {
            let refuse = |cause: String| error_at(path, number, cause);
            match Line::parse(content).map_err(refuse)? {
                Line::Blank | Line::Comment(_) => {}
                Line::Entry { name, status, .. } => baseline.add_entry(name, status, number).map_err(refuse)?,
                Line::Device { key, value } => baseline.device.read(key, &value).map_err(refuse)?,
                Line::Detail { name, detail } => details.push((name, detail, number)),
            }
        }
        // A detail may stand anywhere, as in a file that has been sorted.
        for (name, detail, number) in details {
            match (detail, baseline.entries.get_mut(name)) {
                (Ok(Detail::Skip), _) => _ = baseline.accepted_skips.insert(name.to_owned()),
                (Ok(Detail::Rare(kind)), Some(entry)) => _ = entry.expected.rare.insert(kind),
                (Ok(Detail::Failure { inputs, kind, signature, turns }), Some(entry)) => {
                    entry
                        .expected
                        .failures
                        .entry(inputs)
                        .or_default()
                        .entry((kind, signature))
                        .or_default()
                        .extend(turns);
                }
                (Err(cause), Some(_)) => return Err(error_at(path, number, cause)),
                // Its entry has been deleted, or it is somebody's comment.
                (_, None) => {}
            }
        }
        Ok(Self { text, ..baseline })
    }

    fn add_entry(&mut self, name: &str, status: Status, line: usize) -> Result<(), String> {
        let first = self.entries.entry(name.to_owned()).or_insert(Entry { expected: Expected::new(status), line });
        match first.expected.status {
            earlier if earlier == status => Ok(()),
            earlier => Err(format!("{name} is {status:?} here but {earlier:?} on line {}", first.line)),
        }
    }

    /// The entry under the first of these names that has one.
    pub fn entry<'a>(&self, mut names: impl Iterator<Item = &'a str>) -> Option<(&'a str, &Expected)> {
        names.find_map(|name| Some((name, &self.entries.get(name)?.expected)))
    }

    pub fn accepts_skip(&self, record: &Record) -> bool {
        let is_listed_so = self.entry(record.names()).is_some_and(|(_, expected)| expected.status == Status::Skip);
        is_listed_so
            || record.names().chain(record.names().map(Route::ordinary)).any(|name| self.accepted_skips.contains(name))
    }

    pub fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }

    /// How many entries accept any failure of their status.
    pub fn entries_without_details(&self) -> usize {
        self.entries
            .values()
            .filter(|entry| entry.expected.status.is_failure() && !entry.expected.has_details())
            .count()
    }

    /// The lines and names of the entries that `known` does not know, in the file's order.
    pub fn unknown_entries(&self, known: &dyn Fn(&str) -> bool) -> Vec<(usize, &str)> {
        let unknown = self.entries.iter().filter(|(name, _)| !known(name));
        let mut found: Vec<_> = unknown.map(|(name, entry)| (entry.line, name.as_str())).collect();
        found.sort_unstable();
        found
    }
}
