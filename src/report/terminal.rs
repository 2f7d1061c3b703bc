//! What a run prints while it goes.

use std::borrow::Cow;
use std::fmt::Write as _;
use std::io::{self, Write as _};
use std::time::Duration;

use colored::{Color, Colorize};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::known::KnownCause;
use super::record::{OnOtherDriver, Record};
use super::verdict::{Judged, Verdict};
use crate::model::{Header, Status};

/// With no more cases than this, every one is printed.
const FEW_CASES: usize = 20;
/// Later unexpected results get one line each.
const SHOWN_IN_FULL: usize = 20;

pub struct Terminal {
    /// Draws on standard error, and only if that is a terminal.
    bar: ProgressBar,
    show_all: bool,
    unexpected: usize,
}

impl Terminal {
    pub fn new(verbose: bool, cases: usize) -> Self {
        Self { bar: ProgressBar::hidden(), show_all: verbose || cases <= FEW_CASES, unexpected: 0 }
    }

    pub fn show_progress(&mut self, remaining: usize) {
        let style = ProgressStyle::with_template("{bar:30} {pos}/{len} {elapsed} {prefix}{wide_msg}");
        self.bar = ProgressBar::new(remaining as u64)
            .with_style(style.expect("the template is valid"))
            .with_finish(ProgressFinish::AndClear);
        if !self.bar.is_hidden() {
            // The clock keeps going while a case hangs.
            self.bar.enable_steady_tick(Duration::from_millis(500));
        }
    }

    pub fn case_started(&self, name: &str) {
        if !self.bar.is_hidden() {
            self.bar.set_message(one_line(name).into_owned());
        }
    }

    pub fn case_ended(&mut self, judged: &Judged) {
        let verdict = &judged.verdict;
        if verdict.is_unexpected() {
            self.unexpected += 1;
            self.bar.set_prefix(format!("{} failed  ", self.unexpected));
        }
        // The summary lists these, and one lost extension can make hundreds.
        if verdict.is_unexpected() && *verdict != Verdict::NewlySkipped || self.show_all {
            let in_full = self.show_all || self.unexpected <= SHOWN_IN_FULL;
            self.bar.suspend(|| print(&describe_case(judged, in_full)));
        }
        self.bar.inc(1);
    }

    pub fn say(&self, news: &str) {
        self.bar.suspend(|| print(&one_line(news)));
    }

    pub fn clear_progress(&self) {
        self.bar.finish_and_clear();
    }
}

/// Prints a line. With nobody reading, the run goes on: its files and exit status still count.
pub fn print(text: &str) {
    let _ = writeln!(io::stdout(), "{text}");
}

pub fn describe_header(header: &Header) -> String {
    let Header { device, driver, opencl, seed, shard, .. } = header;
    let shard = shard.map(|[index, count]| format!(", shard {index}/{count}")).unwrap_or_default();
    let driver = if driver.is_empty() { String::new() } else { format!(" ({driver}; {opencl})") };
    one_line(&format!("{device}{driver}, seed {seed}{shard}")).into_owned()
}

pub fn status_word(status: Status) -> String {
    format!("{status:?}").to_uppercase()
}

fn describe_case(judged: &Judged, in_full: bool) -> String {
    let Judged { record, verdict, cause } = judged;
    let colour = match verdict {
        _ if verdict.is_unexpected() => Color::Red,
        Verdict::Passed => Color::Green,
        _ => Color::Yellow,
    };
    let word = format!("{:7}", status_word(record.status)).color(colour).bold();
    let mut text = format!("{word} {}", one_line(&record.name));
    let _ = match verdict {
        Verdict::Skipped => return format!("{text} ({})", headline(&record.message)),
        Verdict::Passed | Verdict::NewFailure => write!(text, " ({:.2} s)", record.seconds),
        _ => write!(text, " ({})", verdict.describe()),
    };
    if !in_full {
        return format!("{text} {}", headline(&record.message));
    }
    for line in details(record, cause.as_ref()).lines() {
        let _ = write!(text, "\n    {line}");
    }
    text
}

/// The message, the driver's output, what is known of the failure and the command that shows it again, safe to print.
pub fn details(record: &Record, cause: Option<&KnownCause>) -> String {
    let mut lines: Vec<_> = record.message.trim_end().lines().map(str::to_owned).collect();
    if !record.output.trim().is_empty() {
        lines.push("driver output:".to_owned());
        lines.extend(record.output.trim_end().lines().map(|line| format!("| {line}")));
    }
    lines.extend(cause.iter().map(|cause| format!("cause: {cause}")));
    lines.extend(record.against.map(|there| {
        let outcome = match there {
            OnOtherDriver::Passes => "passes",
            OnOtherDriver::Skips => "is skipped",
            OnOtherDriver::FailsAlike => "fails like this too",
            OnOtherDriver::FailsOtherwise => "fails, but not like this",
        };
        format!("against: on the other driver it {outcome}")
    }));
    lines.extend((!record.rule.is_empty()).then(|| format!("rule: {}", record.rule)));
    lines.extend(record.spec.iter().map(|section| format!("spec: {section}")));
    if !record.rerun.is_empty() {
        lines.push(format!("rerun: {}", record.rerun));
    }
    lines.iter().map(|line| one_line(line)).collect::<Vec<_>>().join("\n")
}

/// The first line of a message, safe to print.
pub fn headline(message: &str) -> Cow<'_, str> {
    one_line(message.lines().next().unwrap_or_default())
}

/// Spells out the characters that could move the cursor, reorder the text or break an XML parser.
pub fn one_line(text: &str) -> Cow<'_, str> {
    let is_unsafe = |c: char| {
        (c.is_control() && c != '\t')
            || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
    };
    if !text.contains(is_unsafe) {
        return text.into();
    }
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        if is_unsafe(c) { safe.extend(c.escape_default()) } else { safe.push(c) }
    }
    safe.into()
}
