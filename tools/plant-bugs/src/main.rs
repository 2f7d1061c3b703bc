//! Plants bugs in a driver, one at a time, and counts how many the suite notices.

mod search;
mod suite;

use anyhow::{Result, bail};
use cl_utest_layer::bugs::{Bug, catalogue};
use clap::Parser;
use globset::Glob;
use search::{Search, Verdict};
use std::num::NonZeroUsize;
use std::process::ExitCode;
use suite::{Suite, SuiteOptions};

/// Plants bugs in an OpenCL driver, one at a time, and counts how many the suite notices.
///
/// Exit status: 0 all were noticed; 1 one was missed; 2 the measurement could not be made.
#[derive(Parser)]
struct Options {
    /// Bugs to plant, by name, glob or family [default: all]
    #[arg(value_name = "BUG")]
    bugs: Vec<String>,
    /// Plant only N bugs, evenly spread over the selection
    #[arg(long, value_name = "N")]
    sample: Option<NonZeroUsize>,
    /// Print each bug's name and families, and plant nothing
    #[arg(short, long)]
    list: bool,
    #[command(flatten)]
    suite: SuiteOptions,
}

fn select(patterns: &[String]) -> Result<Vec<Bug>> {
    let mut bugs = catalogue();
    let globs = patterns.iter().map(|text| Ok(Glob::new(text)?.compile_matcher())).collect::<Result<Vec<_>>>()?;
    let selects = |glob: &globset::GlobMatcher, bug: &Bug| glob.is_match(bug.name) || glob.is_match(bug.families[0]);
    if let Some(unknown) = globs.iter().find(|glob| !bugs.iter().any(|bug| selects(glob, bug))) {
        bail!("no bug matches {}; --list prints them", unknown.glob());
    }
    bugs.retain(|bug| globs.is_empty() || globs.iter().any(|glob| selects(glob, bug)));
    Ok(bugs)
}

/// `count` items at even distances, or all if there are fewer.
fn spread<T>(items: &[T], count: usize) -> Vec<&T> {
    let count = count.min(items.len());
    (0..count).map(|i| &items[i * items.len() / count]).collect()
}

fn run(options: Options) -> Result<ExitCode> {
    let mut selected = select(&options.bugs)?;
    if options.suite.sequences.is_some() {
        selected.iter_mut().for_each(|bug| bug.families = vec!["sequence"]);
    }
    let bugs = spread(&selected, options.sample.map_or(usize::MAX, NonZeroUsize::get));
    if options.list {
        bugs.iter().for_each(|bug| println!("{} ({})", bug.name, bug.families.join(", ")));
        return Ok(ExitCode::SUCCESS);
    }
    let mut search = Search::new(Suite::new(options.suite)?)?;
    let mut noticed = 0;
    for bug in &bugs {
        match search.plant(bug)? {
            Verdict::Noticed { case } => {
                noticed += 1;
                println!("noticed {} by {case}", bug.name);
            }
            Verdict::Missed { tried, unbuilt } => {
                let families = bug.families.join(", ");
                println!("MISSED  {} by {tried} cases of {families}, of which {unbuilt} did not build", bug.name);
            }
        }
    }
    println!("{noticed} of {} noticed", bugs.len());
    Ok(ExitCode::from(u8::from(noticed < bugs.len())))
}

fn main() -> ExitCode {
    run(Options::parse()).unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::from(2)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sample_spans_the_selection() {
        assert_eq!(spread(&[0, 1, 2, 3, 4, 5], 3), [&0, &2, &4]);
        assert_eq!(spread(&[0, 1], 3), [&0, &1]);
    }

    #[test]
    fn an_unknown_bug_is_refused() {
        assert!(select(&["atomic".to_owned(), "no-such-bug".to_owned()]).is_err());
    }

    #[test]
    fn every_hint_is_a_glob() {
        for hint in catalogue().iter().flat_map(|bug| &bug.hints) {
            assert!(Glob::new(hint).is_ok(), "{hint}");
        }
    }
}
