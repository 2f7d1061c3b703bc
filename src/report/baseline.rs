//! Baselines: deqp-runner's `name,Status` lines, with `#` comments.

use std::collections::{BTreeMap, HashMap};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::files::error_at;
use super::record::Status;
use crate::exit::Fatal;
use crate::text::{read_text, without_comment};

/// Keeps new entries from reading as part of the block above them.
const NEW_ENTRIES_HEADING: &str = "# Cause not yet recorded.";

#[derive(Default)]
pub struct Baseline {
    pub path: PathBuf,
    text: String,
    entries: HashMap<String, Entry>,
}

struct Entry {
    status: Status,
    line: usize,
}

impl Baseline {
    pub fn read(path: &Path) -> Result<Self, Fatal> {
        Self::parse(path, read_text(path)?)
    }

    fn parse(path: &Path, text: String) -> Result<Self, Fatal> {
        let mut entries = HashMap::new();
        for (content, line) in text.lines().zip(1..) {
            let Some((name, status)) = parse_line(content).map_err(|cause| error_at(path, line, cause))? else {
                continue;
            };
            let first: &Entry = entries.entry(name.to_owned()).or_insert(Entry { status, line });
            if first.status != status {
                let cause = format!("{name} is {status:?} here but {:?} on line {}", first.status, first.line);
                return Err(error_at(path, line, cause));
            }
        }
        Ok(Self { path: path.to_owned(), text, entries })
    }

    pub fn status(&self, name: &str) -> Option<Status> {
        self.entries.get(name).map(|entry| entry.status)
    }

    /// The lines and names of the entries that `known` does not know, in the file's order.
    pub fn strangers(&self, known: &dyn Fn(&str) -> bool) -> Vec<(usize, &str)> {
        let unknown = self.entries.iter().filter(|(name, _)| !known(name));
        let mut found: Vec<_> = unknown.map(|(name, entry)| (entry.line, name.as_str())).collect();
        found.sort_unstable();
        found
    }

    /// Writes this baseline again so that it expects `results`; every other line stays as it is.
    pub fn rewrite(&self, results: &BTreeMap<&str, Status>, out: &mut dyn Write) -> io::Result<()> {
        let newline = if self.text.contains("\r\n") { "\r\n" } else { "\n" };
        let mut last_comment = "";
        let mut after_blank = true;
        for line in self.text.lines() {
            let entry = parse_line(line).ok().flatten();
            match entry.and_then(|(name, before)| Some((name, before, *results.get(name)?))) {
                // One steady run does not show that a flake has gone.
                Some((name, before, now)) if now != before && before != Status::Flake => {
                    if !now.is_failure() {
                        continue;
                    }
                    let comment = line.trim_start()[without_comment(line).len()..].trim_end();
                    write!(out, "{name},{now:?}{comment}{newline}")?;
                }
                _ => write!(out, "{line}{newline}")?,
            }
            after_blank = line.trim().is_empty();
            if line.trim_start().starts_with('#') {
                last_comment = line.trim();
            }
        }

        let is_new = |name: &str, status: Status| status.is_failure() && !self.entries.contains_key(name);
        let mut new = results.iter().filter(|&(name, &status)| is_new(name, status)).peekable();
        if new.peek().is_some() && last_comment != NEW_ENTRIES_HEADING {
            write!(out, "{}{NEW_ENTRIES_HEADING}{newline}", if after_blank { "" } else { newline })?;
        }
        new.try_for_each(|(name, status)| write!(out, "{name},{status:?}{newline}"))
    }
}

/// Whether an entry for `name` would be read back as that name and nothing else.
pub fn can_hold(name: &str) -> bool {
    !name.contains(char::is_control) && parse_line(&format!("{name},Fail")) == Ok(Some((name, Status::Fail)))
}

fn parse_line(line: &str) -> Result<Option<(&str, Status)>, String> {
    let content = without_comment(line);
    // Spreadsheets choose their own separator, quote fields and pad rows.
    let fields = content.split([',', ';', '\t']).map(|field| field.trim().trim_matches('"').trim());
    match fields.filter(|field| !field.is_empty()).collect::<Vec<_>>()[..] {
        [] => Ok(None),
        [first, ..] if first.starts_with('#') => Ok(None),
        [_, heading, ..] if heading.eq_ignore_ascii_case("status") => Ok(None),
        // deqp-runner's own results have the seconds in a third field.
        [name, word, ref rest @ ..] if rest.iter().all(|field| field.parse::<f64>().is_ok()) => {
            let choices = "Fail, Crash, Timeout, Flake, Skip or Pass";
            let status = parse_status(word).ok_or_else(|| format!("{word:?} is not a status; use {choices}"))?;
            Ok(Some((name, status)))
        }
        _ => Err(format!("expected `name,Status`, found {content:?}")),
    }
}

fn parse_status(word: &str) -> Option<Status> {
    let word = word.to_ascii_lowercase();
    let improved_to = word.strip_prefix("unexpectedimprovement(").and_then(|rest| rest.strip_suffix(')'));
    Some(match improved_to.unwrap_or(&word) {
        "pass" | "warn" | "unexpectedpass" => Status::Pass,
        "fail" | "expectedfail" => Status::Fail,
        "skip" => Status::Skip,
        "crash" | "missing" => Status::Crash,
        "timeout" => Status::Timeout,
        "flake" | "knownflake" => Status::Flake,
        _ => return None,
    })
}
