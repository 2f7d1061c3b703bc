//! The sample that `--quick` runs.

use super::catalog::Entry;
use super::selection::by_test;
use crate::exit::Fatal;
use crate::{family_of, text};
use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use std::collections::HashSet;

pub struct QuickList {
    listed: GlobSet,
    /// The lines that begin with `!`.
    excepted: GlobSet,
}

impl QuickList {
    pub fn parse(list: &str) -> Result<Self, Fatal> {
        let (mut listed, mut excepted, list) = (GlobSet::builder(), GlobSet::builder(), text::decode(list.as_bytes()));
        for (number, line) in (1..).zip(list.lines().map(text::without_comment)).filter(|(_, line)| !line.is_empty()) {
            let (globs, line) = line.strip_prefix('!').map_or((&mut listed, line), |rest| (&mut excepted, rest.trim()));
            let glob = GlobBuilder::new(line).empty_alternates(true).build();
            globs.add(glob.map_err(|error| Fatal::usage(format!("the quick list, line {number}: {error}")))?);
        }
        let built =
            |globs: GlobSetBuilder| globs.build().map_err(|error| Fatal::usage(format!("the quick list: {error}")));
        Ok(Self { listed: built(listed)?, excepted: built(excepted)? })
    }

    /// The entries that are listed, and of each family with none, one case of each test.
    pub fn sample<'a>(&self, entries: &[&'a Entry]) -> Vec<&'a Entry> {
        let is_listed = |entry: &&Entry| self.listed.is_match(&entry.name) && !self.excepted.is_match(&entry.name);
        let mut chosen: Vec<&Entry> = entries.iter().copied().filter(is_listed).collect();
        let covered: HashSet<&str> = chosen.iter().map(|entry| family_of(&entry.name)).collect();
        for cases in by_test(entries.iter().copied().filter(|entry| !covered.contains(family_of(&entry.name)))) {
            // The same one every time, but not always the first type or shape.
            chosen.extend(cases.into_iter().min_by_key(|case| crate::stable_hash(&case.name).swap_bytes()));
        }
        chosen
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runner::Origin;

    fn sampled(list: &str) -> Result<Vec<String>, String> {
        let names = ["a::x::int", "a::x::int::partial", "a::y::int", "b::x::int", "b::x::long", "b::y"];
        let entries = names.map(|name| Entry { name: name.into(), group: String::new(), origin: Origin::Registered });
        let chosen = QuickList::parse(list).map_err(|fatal| fatal.message)?.sample(&entries.each_ref());
        Ok(chosen.into_iter().map(|entry| entry.name.clone()).collect())
    }

    #[test]
    fn a_family_that_is_not_listed_gives_one_case_of_each_test() {
        let names = sampled("\u{feff}# comment\r\n\r\n a::*::int # whole names\r\n").unwrap();
        assert_eq!(names[..2], ["a::x::int", "a::y::int"]);
        assert!(names.len() == 4 && names[2].starts_with("b::x") && names[3] == "b::y", "{names:?}");
    }

    #[test]
    fn an_exception_holds_wherever_it_stands() {
        assert_eq!(sampled("! *::x::*\na::*\nb::*").unwrap(), ["a::y::int", "b::y"]);
    }

    #[test]
    fn a_bad_glob_is_refused_with_its_line() {
        assert!(sampled("a::*\nb::{x").unwrap_err().contains("line 2"));
    }
}
