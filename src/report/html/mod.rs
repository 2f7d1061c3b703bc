//! One self-contained page. The results travel in it as JSON, which its script only ever shows as text.

use std::borrow::Cow;
use std::io::{self, Write};

use serde::Serialize;

use super::compare::{Change, side_by_side};
use super::conclusion::Conclusion;
use super::record::Record;
use super::terminal::{details, one_line};
use super::verdict::{FirstRun, Verdict};
use crate::model::{Header, Picture, Status};

#[derive(Serialize)]
struct Page<'a> {
    runs: Vec<Column<'a>>,
    cases: Vec<Row<'a>>,
}

#[derive(Serialize)]
struct Column<'a> {
    /// Less its conditions, which the page does not show.
    #[serde(flatten)]
    header: Header,
    sources: &'a [String],
    gaps: Vec<String>,
}

#[derive(Serialize)]
struct Row<'a> {
    name: Cow<'a, str>,
    cells: Vec<Cell<'a>>,
}

#[derive(Default, Serialize)]
struct Cell<'a> {
    /// Absent where the run has no result for the case.
    status: Option<Status>,
    milliseconds: u64,
    #[serde(skip_serializing_if = "String::is_empty")]
    details: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    picture: Option<&'a Picture>,
    #[serde(skip_serializing_if = "Option::is_none")]
    verdict: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    unexpected: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    change: Option<&'static str>,
}

pub fn write(conclusion: &Conclusion, out: &mut dyn Write) -> io::Result<()> {
    let runs: Vec<_> = conclusion.others.iter().chain([conclusion.run]).collect();
    let mut columns: Vec<_> = runs
        .iter()
        .map(|run| Column {
            header: Header { conditions: None, ..run.header.clone() },
            sources: &run.sources,
            gaps: run.gaps(),
        })
        .collect();
    let losses = conclusion.losses().into_iter().map(|(label, lines)| format!("{label}: {}", lines.join(", ")));
    columns[conclusion.others.len()].gaps = conclusion.gaps().into_iter().chain(losses).collect();
    let firsts: Vec<_> = runs[1..].iter().map(|run| FirstRun::new(runs[0], &run.header)).collect();
    let rows = side_by_side(&runs)
        .into_iter()
        .map(|(name, records)| Row { name: one_line(name), cells: cells(conclusion, &firsts, &records) });
    let page = Page { runs: columns, cases: rows.collect() };
    // With no `<` left, nothing in the data can end its script element.
    let data = serde_json::to_string(&page)?.replace('<', "\\u003c");
    write!(
        out,
        include_str!("page.html"),
        style = include_str!("page.css"),
        data = data,
        picture = include_str!("picture.js"),
        script = include_str!("page.js"),
    )
}

fn cells<'a>(conclusion: &Conclusion, firsts: &[FirstRun], records: &[Option<&'a Record>]) -> Vec<Cell<'a>> {
    let mut cells: Vec<_> = records.iter().map(|record| record.map(cell).unwrap_or_default()).collect();
    for ((cell, &record), first) in cells.iter_mut().zip(records).skip(1).zip(firsts) {
        cell.change = Change::between(records[0], record, first).map(Change::label);
    }
    let last = records.len() - 1;
    if let Some(verdict) = records[last].map(|record| conclusion.expectations.judge(record)) {
        cells[last].unexpected = verdict.is_unexpected();
        cells[last].verdict = (!matches!(verdict, Verdict::Passed | Verdict::Skipped)).then(|| verdict.describe());
    }
    cells
}

fn cell(record: &Record) -> Cell<'_> {
    Cell {
        status: Some(record.status),
        milliseconds: (record.seconds * 1e3).round() as u64,
        details: details(record),
        picture: record.picture.as_ref(),
        ..Cell::default()
    }
}
