//! One self-contained page. The results travel in it as JSON, which its script only ever shows as text.

use std::borrow::Cow;
use std::collections::HashMap;
use std::io::{self, Write};

use serde::Serialize;

use super::compare::{Change, side_by_side};
use super::conclusion::Conclusion;
use super::first_run::FirstRun;
use super::groups::{self, Group};
use super::known::KnownCause;
use super::record::Record;
use super::results::Run;
use super::terminal::{details, one_line};
use super::verdict::{Judged, Verdict};
use crate::model::{Header, Kind, Picture, Status};

#[derive(Serialize)]
struct Page<'a> {
    runs: Vec<Column<'a>>,
    groups: Vec<GroupRow>,
    cases: Vec<Row<'a>>,
}

#[derive(Serialize)]
struct Column<'a> {
    /// Less its conditions, which the page does not show.
    #[serde(flatten)]
    header: Header,
    started: Option<u64>,
    sources: &'a [String],
    gaps: Vec<String>,
}

#[derive(Serialize)]
struct GroupRow {
    rank: usize,
    harm: &'static str,
    size: usize,
    title: String,
    cause: Option<String>,
    unexpected: bool,
}

#[derive(Serialize)]
struct Row<'a> {
    name: Cow<'a, str>,
    /// In the last run.
    #[serde(skip_serializing_if = "Option::is_none")]
    group: Option<usize>,
    cells: Vec<Cell<'a>>,
}

#[derive(Default, Serialize)]
struct Cell<'a> {
    /// Absent where the run has no result for the case.
    status: Option<Status>,
    milliseconds: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    kind: Option<Kind>,
    #[serde(skip_serializing_if = "String::is_empty")]
    details: String,
    #[serde(skip_serializing_if = "str::is_empty")]
    rerun: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    picture: Option<&'a Picture>,
    #[serde(skip_serializing_if = "Option::is_none")]
    verdict: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    unexpected: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    change: Option<&'static str>,
}

pub fn write(conclusion: &Conclusion, groups: &[Group], out: &mut dyn Write) -> io::Result<()> {
    let runs: Vec<_> = conclusion.others.iter().chain([conclusion.run]).collect();
    let mut columns: Vec<_> = runs.iter().map(|run| column(run)).collect();
    let losses = conclusion.losses().into_iter().map(|(label, lines)| format!("{label}: {}", lines.join(", ")));
    columns[conclusion.others.len()].gaps = conclusion.gaps().into_iter().chain(losses).collect();
    let page = Page {
        runs: columns,
        groups: groups.iter().map(group_row).collect(),
        cases: rows(conclusion, &runs, &groups::by_name(groups)),
    };
    // With no `<` left, nothing in the data can end its script element.
    let data = serde_json::to_string(&page)?.replace('<', "\\u003c");
    write!(
        out,
        include_str!("page.html"),
        style = include_str!("page.css"),
        data = data,
        picture = include_str!("picture.js"),
        filters = include_str!("filters.js"),
        script = include_str!("page.js"),
    )
}

fn column(run: &Run) -> Column<'_> {
    Column {
        header: Header { conditions: None, ..run.header.clone() },
        started: run.header.conditions.as_ref().map(|conditions| conditions.started),
        sources: &run.sources,
        gaps: run.gaps(),
    }
}

fn group_row(group: &Group) -> GroupRow {
    GroupRow {
        rank: group.rank,
        harm: group.harm.label(),
        size: group.members.len(),
        title: one_line(&group.title).into_owned(),
        cause: group.cause.as_ref().map(|cause| one_line(&cause.to_string()).into_owned()),
        unexpected: group.is_unexpected,
    }
}

fn rows<'a>(conclusion: &Conclusion, runs: &[&'a Run], groups: &HashMap<&str, &Group>) -> Vec<Row<'a>> {
    // Another vendor's driver has neither fixed a failure nor made it a known one.
    let is_related = |run: &Run| run.header.platform() == runs[0].header.platform();
    let firsts: Vec<_> = runs.iter().map(|run| is_related(run).then(|| FirstRun::new(runs[0], &run.header))).collect();
    let has_verdicts = conclusion.expectations.first_run.is_none() || is_related(conclusion.run);
    let row = |(name, records): (&'a str, Vec<Option<&'a Record>>)| {
        let mut cells = Vec::new();
        for (position, (&record, first)) in records.iter().zip(&firsts).enumerate() {
            let mut cell = match record {
                Some(record) if position + 1 == runs.len() => {
                    last_cell(&conclusion.expectations.judged(record), has_verdicts)
                }
                Some(record) => cell(record, None),
                None => Cell::default(),
            };
            let first = first.as_ref().filter(|_| position > 0);
            cell.change = first.and_then(|first| Change::between(records[0], record, first)).map(Change::label);
            cells.push(cell);
        }
        Row { name: one_line(name), group: groups.get(name).map(|group| group.rank), cells }
    };
    side_by_side(runs).into_iter().map(row).collect()
}

/// Only the last run is judged.
fn last_cell<'a>(judged: &Judged<'a>, has_verdict: bool) -> Cell<'a> {
    let Judged { record, verdict, cause } = judged;
    let is_worth_saying = has_verdict && !matches!(verdict, Verdict::Passed | Verdict::Skipped);
    Cell {
        unexpected: verdict.is_unexpected() || !has_verdict && record.status.is_failure(),
        verdict: is_worth_saying.then(|| verdict.describe()),
        ..cell(record, cause.as_ref())
    }
}

fn cell<'a>(record: &'a Record, cause: Option<&KnownCause>) -> Cell<'a> {
    Cell {
        status: Some(record.status),
        milliseconds: (record.seconds * 1e3).round() as u64,
        kind: record.status.is_failure().then(|| record.leading_kind()),
        details: details(record, cause),
        rerun: &record.rerun,
        picture: record.picture.as_ref(),
        ..Cell::default()
    }
}
