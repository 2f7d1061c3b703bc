//! One self-contained page, with no script, that plots each benchmark's interval and samples.

use super::samples::Series;
use super::statistics::TOLERANCE;
use super::{Comparison, against, ranked, wording};
use crate::report::Record;
use crate::report::results::Run;
use crate::report::terminal::{details, one_line};
use std::io::{self, Write};

const WIDTH: f64 = 220.0;
const MARGIN: f64 = 16.0;
/// Both plots reach this factor to each side, on a logarithmic axis. What lies beyond is drawn at the edge,
/// and a ratio there as an arrow.
const REACH: f64 = 2.0;
const TICKS: [f64; 5] = [0.5, 0.7, 1.0, 1.4, 2.0];

pub fn write(runs: &[Run], out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">")?;
    writeln!(out, "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">")?;
    writeln!(out, "<title>Benchmarks</title>\n<style>\n{}</style>\n<h1>Benchmarks</h1>", include_str!("page.css"))?;
    runs.iter().try_for_each(|run| write_run(run, out))
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

fn write_run(run: &Run, out: &mut dyn Write) -> io::Result<()> {
    let is_compared = against(run).is_some();
    writeln!(out, "<h2>{}</h2>", wording::summary(run))?;
    let gaps = run.gaps().into_iter().map(|gap| format!("Incomplete: {gap}"));
    let lines =
        [run.label()].into_iter().chain(wording::drivers(run)).chain(gaps).chain(is_compared.then(wording::legend));
    for line in lines.filter(|line| !line.is_empty()) {
        writeln!(out, "<p>{}</p>", escaped(&line))?;
    }
    let axis = plot(TICKS.map(|tick| format!(r#"<text x="{:.1}" y="16">{tick}</text>"#, x_of(tick))).concat());
    write!(out, "<table>\n<tr><th>Benchmark<th>Clock")?;
    if is_compared {
        write!(out, "<th class=number>Old<th class=number>New<th>Verdict<th>Ratio<th>Ratio and interval{axis}")?;
        writeln!(out, "<th>Samples, <span class=old>old</span> and <span class=new>new</span>{axis}")?;
    } else {
        writeln!(out, "<th class=number>Result<th>Times over the typical one{axis}")?;
    }
    ranked(run).into_iter().try_for_each(|record| write_row(run, record, out))?;
    writeln!(out, "</table>")
}

fn write_row(run: &Run, record: &Record, out: &mut dyn Write) -> io::Result<()> {
    let (name, outcome) = (escaped(&one_line(&record.name)), wording::outcome(run, record));
    let Some(series) = record.series() else {
        let class = if record.has_newly_failed() { "slower" } else { "absent" };
        return writeln!(
            out,
            "<tr class={class}><td>{name}<td colspan=7><b>{outcome}</b><pre>{}</pre>",
            escaped(&details(record, None))
        );
    };
    let class = record.comparison().map_or("measured", |comparison| wording::verdict(comparison.verdict));
    write!(out, "<tr class={class}><td>{name}<td>{}", wording::clock(series))?;
    let new = wording::result(Some(record));
    if against(run).is_none() {
        return writeln!(
            out,
            "<td class=number>{new}<td>{}",
            plot(grid() + &dots(series, series.typical(), "new", 11))
        );
    }
    let old = record.against();
    write!(out, "<td class=number>{}<td class=number>{new}<td><b>{outcome}</b>", wording::result(old))?;
    let Some((comparison, old)) = record.comparison().zip(old.and_then(Record::series)) else {
        return writeln!(out, "<td colspan=3>");
    };
    let samples = dots(old, old.typical(), "old", 7) + &dots(series, old.typical(), "new", 15);
    write!(out, "<td>{:.2} <small>{}</small>", comparison.ratio, wording::interval(comparison))?;
    writeln!(out, "<td>{}<td>{}", plot(grid() + &interval(comparison)), plot(grid() + &samples))
}

fn x_of(ratio: f64) -> f64 {
    WIDTH / 2.0 + (WIDTH / 2.0 - MARGIN) * ratio.log(REACH).clamp(-1.05, 1.05)
}

fn plot(shapes: String) -> String {
    format!(r#"<svg width="{WIDTH}" height="22">{shapes}</svg>"#)
}

fn grid() -> String {
    let (left, right) = (x_of(1.0 / TOLERANCE), x_of(TOLERANCE));
    let lines = TICKS.map(|tick| format!("M{:.1} 0v22", x_of(tick))).concat();
    format!(r#"<rect x="{left:.1}" width="{:.1}" height="22"/><path class="grid" d="{lines}"/>"#, right - left)
}

fn interval(comparison: Comparison) -> String {
    let bar = comparison
        .interval
        .map(|[low, high]| format!(r#"<path class="bar" d="M{:.1} 11H{:.1}"/>"#, x_of(low), x_of(high)));
    let x = x_of(comparison.ratio);
    let mark = match comparison.ratio.log(REACH) {
        -1.0..=1.0 => format!(r#"<circle class="ratio" cx="{x:.1}" cy="11" r="3.5"/>"#),
        beyond => format!(r#"<path class="ratio" d="M{x:.1} 6v10l{} -5z"/>"#, 9.0 * beyond.signum()),
    };
    bar.unwrap_or_default() + &mark
}

fn dots(series: &Series, reference: f64, class: &str, y: u32) -> String {
    let dot = |&seconds: &f64| {
        let (x, figure) = (x_of(seconds / reference), wording::figure(series.unit, seconds));
        format!(r#"<circle class="{class}" cx="{x:.1}" cy="{y}" r="2.5"><title>{figure}</title></circle>"#)
    };
    series.samples.iter().map(dot).collect()
}
