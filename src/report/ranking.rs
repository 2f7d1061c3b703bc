//! The end of the summary: the likely causes, so that the last screen says what to fix first.

use super::groups::Group;
use super::terminal::{headline, one_line, print};
use colored::Colorize;
use std::collections::BTreeMap;

/// Each takes two lines, or three with a reproducer.
const ON_LAST_SCREEN: usize = 10;
const MOST_FURTHER: usize = 300;
const FURTHER_OF_TOO_MANY: usize = 10;
const KNOWN_SHOWN: usize = 5;
/// In characters.
const LINE_WIDTH: usize = 160;

pub fn print_ranked(groups: &[Group], verbose: bool) {
    let (unexpected, known) = groups.split_at(groups.partition_point(|group| group.is_unexpected));
    let known: Vec<&Group> = known.iter().filter(|group| group.cause.is_some()).collect();
    if !known.is_empty() {
        let shown = if verbose { known.len() } else { known.len().min(KNOWN_SHOWN) };
        print(&format!("causes of the known failures ({}):", known.len()).bold().to_string());
        known[..shown].iter().for_each(|group| print_line(&format!("  {}", group.heading())));
        if shown < known.len() {
            print(&format!("  and {} more; -v lists them all", known.len() - shown));
        }
    }
    let (first, further) = unexpected.split_at(unexpected.len().min(ON_LAST_SCREEN));
    let shown = if verbose || further.len() <= MOST_FURTHER { further.len() } else { FURTHER_OF_TOO_MANY };
    print_examples(&format!("further likely causes ({}):", further.len()), &further[..shown]);
    print_examples(&format!("likely causes, the new and harmful first ({}):", unexpected.len()), first);
    let mut counts = BTreeMap::new();
    further.iter().for_each(|group| *counts.entry(group.harm).or_insert(0) += 1);
    let counts: Vec<String> = counts.iter().map(|(harm, count)| format!("{count} {}", harm.label())).collect();
    if !further.is_empty() {
        let place = if shown == further.len() { "listed above" } else { "which -v lists" };
        print(&format!("     and {} more, {place}: {}", further.len(), counts.join(", ")));
    }
}

fn print_examples(title: &str, groups: &[Group]) {
    if !groups.is_empty() {
        print(&title.bold().to_string());
    }
    for group in groups {
        let example = group.members[0];
        print_line(&format!("{:3}. {}", group.rank, group.heading()));
        print_line(&format!("     {}: {}", example.name, headline(&example.message)));
        example.reproducer.iter().for_each(|file| print(&format!("     reproducer: {}", one_line(file))));
    }
}

fn print_line(line: &str) {
    let line = one_line(line);
    match line.char_indices().nth(LINE_WIDTH) {
        Some((end, _)) => print(&format!("{}...", &line[..end])),
        None => print(&line),
    }
}
