//! One line of a baseline, read and written.

use super::device::KEYS;
use crate::model::{DEFAULT_SEED, Inputs, Kind, Status};
use crate::report::expected::{Expected, fields};
use crate::text::without_comment;
use std::collections::BTreeSet;

/// Starts a line that is a comment to deqp-runner, and data to us.
pub const MARK: &str = "#@";

pub enum Line<'a> {
    Blank,
    /// From its `#` on.
    Comment(&'a str),
    /// `word` is the status as it was spelled.
    Entry {
        name: &'a str,
        status: Status,
        word: &'a str,
        comment: &'a str,
    },
    /// An error in a detail counts only if its name has an entry.
    Detail {
        name: &'a str,
        detail: Result<Detail, String>,
    },
    Device {
        key: &'static str,
        value: String,
    },
}

pub enum Detail {
    Failure { inputs: Inputs, kind: Kind, signature: String, turns: BTreeSet<u32> },
    Rare(Kind),
    Skip,
}

impl<'a> Line<'a> {
    pub fn parse(line: &'a str) -> Result<Self, String> {
        if let Some(marked) = line.trim().trim_start_matches('"').strip_prefix(MARK) {
            return Ok(Self::marked(marked).unwrap_or(Self::Comment(line.trim().trim_start_matches('"'))));
        }
        let content = without_comment(line);
        let comment = line.trim_start()[content.len()..].trim();
        match fields(content).collect::<Vec<_>>()[..] {
            [] if comment.is_empty() => Ok(Self::Blank),
            [] => Ok(Self::Comment(comment)),
            [first, ..] if first.starts_with('#') => Ok(Self::Comment(line.trim().trim_matches(['"', ',', ';']))),
            [_, heading, ..] if heading.eq_ignore_ascii_case("status") => Ok(Self::Blank),
            // deqp-runner's own results have the seconds in a third field.
            [name, word, ref rest @ ..] if rest.iter().all(|field| field.parse::<f64>().is_ok()) => {
                let choices = "Fail, Crash, Timeout, Flake, Skip or Pass";
                let status = parse_status(word).ok_or_else(|| format!("{word:?} is not a status; use {choices}"))?;
                Ok(Self::Entry { name, status, word, comment })
            }
            _ => Err(format!("expected `name,Status`, found {content:?}")),
        }
    }

    fn marked(text: &'a str) -> Option<Self> {
        let mut parts = fields(text);
        let first = parts.next()?;
        if let Some((word, start)) = first.split_once(": ").or_else(|| Some((first.strip_suffix(':')?, "")))
            && let Some(key) = KEYS.into_iter().find(|key| key.eq_ignore_ascii_case(word.trim()))
        {
            let value = [start.trim()].into_iter().chain(parts).collect::<Vec<_>>().join(", ");
            return Some(Self::Device { key, value });
        }
        let words = parts.next().unwrap_or_default();
        Some(Self::Detail { name: first, detail: Detail::parse(words, &parts.collect::<Vec<_>>().join(", ")) })
    }
}

impl Detail {
    fn parse(words: &str, rest: &str) -> Result<Self, String> {
        let (mut inputs, mut kind, mut is_rare) = (Inputs::default(), None, false);
        for word in words.to_ascii_lowercase().split_whitespace() {
            match word.strip_prefix("seed=").and_then(|seed| seed.parse().ok()) {
                Some(seed) => inputs.seed = seed,
                None if word == "skip" => return Ok(Self::Skip),
                None if word == "rare" => is_rare = true,
                None if word == "thorough" => inputs.thorough = true,
                None => {
                    kind = Some(Kind::ALL.into_iter().find(|kind| kind.name() == word).ok_or_else(|| no_kind(word))?)
                }
            }
        }
        let kind = kind.ok_or_else(|| no_kind(words))?;
        let (signature, turns) = split_turns(rest).unwrap_or((rest, [1].into()));
        Ok(if is_rare { Self::Rare(kind) } else { Self::Failure { inputs, kind, signature: signature.into(), turns } })
    }
}

fn no_kind(word: &str) -> String {
    format!("{word:?} is not a kind of failure; use {}", Kind::ALL.map(Kind::name).join(", "))
}

/// Takes `[#1 #3]` off the end.
fn split_turns(text: &str) -> Option<(&str, BTreeSet<u32>)> {
    let (signature, turns) = text.strip_suffix(']')?.rsplit_once("[#")?;
    let turns = turns.split_whitespace().map(|turn| turn.trim_start_matches('#').parse().ok());
    Some((signature.trim_end(), turns.collect::<Option<_>>()?))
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

/// Whether an entry for `name` would be read back as that name and nothing else.
pub fn can_hold(name: &str) -> bool {
    !name.contains(char::is_control)
        && matches!(Line::parse(&format!("{name},Fail")), Ok(Line::Entry { name: read, .. }) if read == name)
}

/// An entry's line and those of its details. `word` is kept if it is one that only deqp-runner tells apart.
pub fn entry_lines(name: &str, expected: &Expected, word: &str) -> Vec<String> {
    let is_kept = ["ExpectedFail", "KnownFlake", "Missing", "Warn"].contains(&word)
        && parse_status(word) == Some(expected.status);
    let mut lines = vec![if is_kept { format!("{name},{word}") } else { format!("{name},{:?}", expected.status) }];
    for (inputs, checks) in &expected.failures {
        let seed = if inputs.seed == DEFAULT_SEED { String::new() } else { format!(" seed={}", inputs.seed) };
        let thorough = if inputs.thorough { " thorough" } else { "" };
        for ((kind, signature), turns) in checks {
            let mut rest = signature.clone();
            if !turns.iter().eq(&[1]) || split_turns(signature).is_some() {
                rest += &format!(" [{}]", turns.iter().map(|turn| format!("#{turn}")).collect::<Vec<_>>().join(" "));
            }
            let rest = if rest.is_empty() { rest } else { format!(", {}", rest.trim_start()) };
            lines.push(format!("{MARK} {name}, {}{seed}{thorough}{rest}", kind.name()));
        }
    }
    lines.extend(expected.rare.iter().map(|kind| format!("{MARK} {name}, rare {}", kind.name())));
    lines
}

pub fn skip_line(name: &str) -> String {
    format!("{MARK} {name}, skip")
}
