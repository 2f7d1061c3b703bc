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
use crate::model::{KnownDriver, Route, Status};
use crate::text::{decode, read_text};
use line::{Detail, Line};
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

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
    cause: Option<Rc<str>>,
}

/// Starts the comment above new entries, which tells what they share but not why they fail.
const NO_CAUSE: &str = "Cause not yet recorded.";

/// The comment lines above a block of entries.
#[derive(Default)]
struct Heading {
    words: String,
    /// Made at the block's first entry.
    cause: Option<Option<Rc<str>>>,
}

impl Heading {
    fn add(&mut self, comment: &str) {
        if self.cause.is_some() {
            *self = Self::default();
        }
        // A spreadsheet pads each line to the width of the table.
        self.words.extend([comment.trim_start_matches('#').trim_end_matches([',', ';', '\t']).trim(), " "]);
    }

    fn cause(&mut self) -> Option<Rc<str>> {
        let words = Some(self.words.trim()).filter(|words| !words.is_empty() && !words.starts_with(NO_CAUSE));
        self.cause.get_or_insert_with(|| words.map(Into::into)).clone()
    }
}

impl Baseline {
    pub fn read(path: &Path) -> Result<Self, Fatal> {
        Self::parse(path, read_text(path)?)
    }

    pub fn carried(driver: &KnownDriver) -> Result<Self, Fatal> {
        Self::parse(format!("the baseline of {}", driver.title).as_ref(), decode(driver.baseline.as_bytes()))
    }

    /// What a baseline says of the platform and the driver's version, without reading all of it.
    pub fn driver_in(text: &str) -> Option<String> {
        text.lines().find_map(|line| match Line::parse(line) {
            Ok(Line::Device { key: "driver", value }) => Some(value),
            _ => None,
        })
    }

    fn parse(path: &Path, text: String) -> Result<Self, Fatal> {
        let mut baseline = Self { path: path.to_owned(), ..Self::default() };
        let (mut details, mut heading) = (Vec::new(), Heading::default());
        for (content, number) in text.lines().zip(1..) {
            let refuse = |cause: String| error_at(path, number, cause);
            match Line::parse(content).map_err(refuse)? {
                Line::Blank => heading = Heading::default(),
                Line::Comment(comment) => heading.add(comment),
                Line::Entry { name, status, comment, .. } => {
                    let mut own = Heading::default();
                    own.add(comment);
                    let cause = own.cause().or(heading.cause());
                    baseline
                        .add_entry(name, Entry { expected: Expected::new(status), line: number, cause })
                        .map_err(refuse)?;
                }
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

    fn add_entry(&mut self, name: &str, entry: Entry) -> Result<(), String> {
        let status = entry.expected.status;
        let first = self.entries.entry(name.to_owned()).or_insert(entry);
        match first.expected.status {
            earlier if earlier == status => Ok(()),
            earlier => Err(format!("{name} is {status:?} here but {earlier:?} on line {}", first.line)),
        }
    }

    /// The entry under the first of these names that has one.
    pub fn entry<'a>(&self, mut names: impl Iterator<Item = &'a str>) -> Option<(&'a str, &Expected)> {
        names.find_map(|name| Some((name, &self.entries.get(name)?.expected)))
    }

    /// The entry that a failure is judged by. One by another route may also be the bug that the case is known to have
    /// on the ordinary route; whether that bug shows there too is not known, so a pass is no news.
    pub fn for_failure<'a>(
        &self,
        names: impl Iterator<Item = &'a str> + Clone,
        is_thorough: bool,
    ) -> Option<(Expected, Option<Rc<str>>)> {
        let found = |name: &str| self.entries.get(name).map(|it| (it.expected.in_mode(is_thorough), it.cause.clone()));
        let inherited = |name| found(Route::ordinary(name)).map(|(expected, cause)| (expected.inherited(), cause));
        names.clone().find_map(found).or_else(|| names.clone().find_map(inherited))
    }

    /// Each entry that has a cause, in the file's order.
    pub fn causes(&self) -> Vec<(&str, &Expected, &str)> {
        let mut entries = Vec::from_iter(&self.entries);
        entries.sort_unstable_by_key(|(_, entry)| entry.line);
        entries.into_iter().filter_map(|(name, it)| Some((&**name, &it.expected, it.cause.as_deref()?))).collect()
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
