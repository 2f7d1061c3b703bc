//! The sample that `--quick` runs.

use super::catalog::Entry;
use super::selection::by_test;
use crate::exit::Fatal;
use globset::{GlobBuilder, GlobSet};
use std::collections::HashSet;

/// The entries that the suite's `list` names, and of each family with none, one case of each test.
pub fn sample(entries: Vec<Entry>, list: &str) -> Result<Vec<Entry>, Fatal> {
    let globs = parse(list)?;
    let names = entries.iter().map(|entry| entry.name.as_str());
    let mut chosen: HashSet<&str> = names.filter(|name| globs.is_match(name)).collect();
    let covered: HashSet<&str> = chosen.iter().map(|name| family(name)).collect();
    for cases in by_test(&entries).into_iter().filter(|cases| !covered.contains(family(&cases[0].name))) {
        // The same one every time, but not always the first type or shape.
        let drawn = cases.into_iter().min_by_key(|case| crate::stable_hash(&case.name).swap_bytes());
        chosen.extend(drawn.map(|case| case.name.as_str()));
    }
    Ok(entries.iter().filter(|entry| chosen.contains(entry.name.as_str())).cloned().collect())
}

fn family(name: &str) -> &str {
    name.split_once("::").map_or(name, |(family, _)| family)
}

fn parse(list: &str) -> Result<GlobSet, Fatal> {
    let mut globs = GlobSet::builder();
    for (number, line) in (1..).zip(list.trim_start_matches('\u{feff}').lines()) {
        let text = line.split('#').next().unwrap_or_default().trim();
        if !text.is_empty() {
            let glob = GlobBuilder::new(text).empty_alternates(true).build();
            globs.add(glob.map_err(|error| Fatal::usage(format!("the quick list, line {number}: {error}")))?);
        }
    }
    globs.build().map_err(|error| Fatal::usage(format!("the quick list: {error}")))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runner::Origin;

    fn sampled(list: &str) -> Result<Vec<String>, String> {
        let names = ["a::x::int", "a::x::int::partial", "a::y::int", "b::x::int", "b::x::long", "b::y"];
        let entries = names.map(|name| Entry { name: name.into(), group: String::new(), origin: Origin::Registered });
        let chosen = sample(entries.into(), list).map_err(|fatal| fatal.message)?;
        Ok(chosen.into_iter().map(|entry| entry.name).collect())
    }

    #[test]
    fn a_family_that_is_not_listed_gives_one_case_of_each_test() {
        let names = sampled("\u{feff}# comment\r\n\r\n a::*::int # whole names\r\n").unwrap();
        assert_eq!(names[..2], ["a::x::int", "a::y::int"]);
        assert!(names.len() == 4 && names[2].starts_with("b::x") && names[3] == "b::y", "{names:?}");
    }

    #[test]
    fn a_bad_glob_is_refused_with_its_line() {
        assert!(sampled("a::*\nb::{x").unwrap_err().contains("line 2"));
    }
}
