//! Finds the test description in a file, and cuts it into sections of `key: value` lines.

use super::words::quote;
use super::{Malformed, at};

const OPEN: &str = "/*!";
const CLOSE: &str = "!*/";

pub const NO_TEST: &str = "there is no test in this file; describe one in a comment like this:

/*!
[config]
kernel_name: add_one

[test]
name: four items
global_size: 4 0 0
arg_in:  0 buffer int[4] 1 2 3 4
arg_out: 0 buffer int[4] 2 3 4 5
!*/";

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Config,
    Test,
    Source,
    Binary,
}

pub struct Section {
    pub kind: Kind,
    pub line: usize,
    pub settings: Vec<Setting>,
    /// The text of a program section.
    pub text: String,
}

pub struct Setting {
    pub line: usize,
    /// In lower case.
    pub key: String,
    pub value: String,
}

fn without_comment(line: &str) -> &str {
    line.split('#').next().unwrap_or_default().trim()
}

fn section_kind(line: &str) -> Option<Kind> {
    let name = without_comment(line.trim_start().strip_prefix('[')?).strip_suffix(']')?.to_ascii_lowercase();
    match name.split_whitespace().collect::<Vec<_>>()[..] {
        ["config"] => Some(Kind::Config),
        ["test"] => Some(Kind::Test),
        ["program", "source"] => Some(Kind::Source),
        ["program", "binary"] => Some(Kind::Binary),
        _ => None,
    }
}

/// The index of the first line that opens a section, even behind the marks of a comment.
fn first_section(text: &str) -> Option<usize> {
    text.lines().position(|line| section_kind(line.trim_start_matches(['/', '*', '!', ' ', '\t'])).is_some())
}

/// Whether OpenCL C source means to describe tests, however badly.
pub fn is_attempted(source: &str) -> bool {
    first_section(source).is_some() || source.split_once(OPEN).is_some_and(|(_, rest)| rest.contains(CLOSE))
}

/// The sections in the `/*! … !*/` comment of OpenCL C source.
pub fn in_comment(source: &str) -> Result<Vec<Section>, Malformed> {
    let line_of = |offset: usize| source[..offset].matches('\n').count() + 1;
    let stray = |from: usize, to: usize| match first_section(&source[from..to]) {
        Some(index) => Err(at(line_of(from) + index)("sections belong in one comment, between /*! and !*/")),
        None => Ok(()),
    };
    let comment = source.match_indices(CLOSE).find_map(|(end, _)| {
        // An ordinary comment may end in `!*/` too.
        let earlier_end = source[..end].rfind("*/").map_or(0, |offset| offset + 2);
        Some((earlier_end + source[earlier_end..end].find(OPEN)? + OPEN.len(), end))
    });
    let Some((start, end)) = comment else {
        return stray(0, source.len()).and(Err(at(1)(NO_TEST)));
    };
    stray(0, start)?;
    stray(end, source.len())?;
    sections(&source[start..end], line_of(start))
}

pub fn sections(text: &str, first_line: usize) -> Result<Vec<Section>, Malformed> {
    let mut sections: Vec<Section> = Vec::new();
    let mut continued = false;
    let mut after_gap = false;
    for (line, whole) in (first_line..).zip(text.split_inclusive('\n')) {
        if let Some(kind) = section_kind(whole) {
            sections.push(Section { kind, line, settings: Vec::new(), text: String::new() });
            continued = false;
            continue;
        }
        let section = match sections.last_mut() {
            Some(section) if matches!(section.kind, Kind::Source | Kind::Binary) => {
                section.text.push_str(whole);
                continue;
            }
            section => section,
        };
        let content = without_comment(whole);
        if content.is_empty() {
            after_gap = true;
            continue;
        }
        // A `\` too many, before a blank line, must not swallow the next key.
        let joins = continued && !(after_gap && content.contains(':'));
        (continued, after_gap) = (content.ends_with('\\'), false);
        let content = content.strip_suffix('\\').unwrap_or(content);
        if content.starts_with('[') && !joins {
            let known = "[config], [test], [program source] or [program binary]";
            return Err(at(line)(format!("unknown section {}; expected {known}", quote(content))));
        }
        let section = section.ok_or_else(|| at(line)(format!("{} comes before [config]", quote(content))))?;
        match section.settings.last_mut() {
            Some(setting) if joins => setting.value.extend([" ", content]),
            _ => {
                let (key, value) = content
                    .split_once(':')
                    .ok_or_else(|| at(line)(format!("expected `key: value`, found {}", quote(content))))?;
                section.settings.push(Setting { line, key: key.trim().to_ascii_lowercase(), value: value.into() });
            }
        }
    }
    Ok(sections)
}
