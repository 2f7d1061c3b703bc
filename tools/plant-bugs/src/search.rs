//! Looks for a case that notices a bug, likeliest cases first.

use crate::suite::{Cases, Outcome};
use anyhow::Result;
use cl_utest_layer::bugs::Bug;
use globset::GlobBuilder;
use std::collections::{HashMap, HashSet};

/// Keeps a command line short, and the clean run no further ahead than the search needs.
const CASES_PER_RUN: usize = 400;

#[derive(Debug, PartialEq)]
pub enum Verdict {
    Noticed { case: String },
    Missed { tried: usize, unbuilt: usize },
}

pub struct Search<C> {
    suite: C,
    names: Vec<String>,
    /// Whether a case passes with no bug planted. Each runs clean once, when a bug first needs it.
    passes_clean: HashMap<String, bool>,
}

/// A flake may be the driver's own, and a bug that breaks the build tests nothing.
fn notices(outcome: &Outcome) -> bool {
    matches!(outcome.status.as_str(), "fail" | "crash" | "timeout") && !outcome.build_failed
}

impl<C: Cases> Search<C> {
    pub fn new(suite: C) -> Result<Self> {
        Ok(Self { names: suite.names()?, suite, passes_clean: HashMap::new() })
    }

    pub fn plant(&mut self, bug: &Bug) -> Result<Verdict> {
        let (mut tried, mut unbuilt) = (0, 0);
        for names in self.stages(bug)?.iter().flat_map(|stage| stage.chunks(CASES_PER_RUN)) {
            let mut pending = self.passing_clean(names)?;
            // The first run can stop at a failure that does not count; the second takes what it left.
            for fail_fast in [true, false] {
                if pending.is_empty() {
                    break;
                }
                for outcome in self.suite.run(&pending, Some(bug.name), fail_fast)? {
                    // A result of the driver as a whole, such as `driver::teardown`, is no case's.
                    let Some(index) = pending.iter().position(|name| *name == outcome.name) else { continue };
                    if notices(&outcome) {
                        return Ok(Verdict::Noticed { case: outcome.name });
                    }
                    pending.remove(index);
                    tried += 1;
                    unbuilt += usize::from(outcome.build_failed);
                }
            }
        }
        Ok(Verdict::Missed { tried, unbuilt })
    }

    /// The cases of the bug's families: those of each hint in turn, then the rest.
    fn stages(&self, bug: &Bug) -> Result<Vec<Vec<String>>> {
        let in_family = |name: &&String| name.split("::").next().is_some_and(|family| bug.families.contains(&family));
        let mut seen = HashSet::new();
        let mut stages = Vec::new();
        for hint in bug.hints.iter().map(String::as_str).chain(["*"]) {
            let glob = GlobBuilder::new(hint).case_insensitive(true).build()?.compile_matcher();
            let matching = self.names.iter().filter(in_family).filter(|name| glob.is_match(format!("{name}::")));
            stages.push(matching.filter(|name| seen.insert(*name)).cloned().collect());
        }
        Ok(stages)
    }

    fn passing_clean<'a>(&mut self, names: &'a [String]) -> Result<Vec<&'a str>> {
        let names = names.iter().map(String::as_str);
        let unknown: Vec<_> = names.clone().filter(|name| !self.passes_clean.contains_key(*name)).collect();
        if !unknown.is_empty() {
            let outcomes = self.suite.run(&unknown, None, false)?;
            self.passes_clean.extend(outcomes.into_iter().map(|outcome| (outcome.name, outcome.status == "pass")));
        }
        Ok(names.filter(|name| self.passes_clean.get(*name) == Some(&true)).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use cl_utest_layer::bugs::Kind;

    /// Each case's name, its status when clean, and its status with the bug.
    struct Table(&'static [(&'static str, &'static str, &'static str)]);

    impl Cases for Table {
        fn names(&self) -> Result<Vec<String>> {
            Ok(self.0.iter().map(|row| row.0.to_owned()).collect())
        }

        fn run(&self, names: &[&str], bug: Option<&str>, fail_fast: bool) -> Result<Vec<Outcome>> {
            let mut outcomes = Vec::new();
            for &(name, clean, planted) in self.0.iter().filter(|row| names.contains(&row.0)) {
                let status = if bug.is_some() { planted } else { clean };
                let build_failed = status == "unbuilt";
                outcomes.push(Outcome { name: name.into(), status: status.replace("unbuilt", "fail"), build_failed });
                if fail_fast && status != "pass" {
                    break;
                }
            }
            Ok(outcomes)
        }
    }

    fn verdict(table: Table) -> Verdict {
        let bug = Bug { name: "bug", families: vec!["a"], hints: vec!["*::likely::*".into()], kind: Kind::Api(|| ()) };
        Search::new(table).unwrap().plant(&bug).unwrap()
    }

    #[test]
    fn only_a_new_failure_of_a_built_program_counts() {
        let table = Table(&[
            ("a::broken", "fail", "fail"),
            ("a::skipped", "skip", "fail"),
            ("a::unbuilt", "pass", "unbuilt"),
            ("a::flaky", "pass", "flake"),
            ("b::elsewhere", "pass", "fail"),
        ]);
        assert_eq!(verdict(table), Verdict::Missed { tried: 2, unbuilt: 1 });
    }

    #[test]
    fn a_build_failure_does_not_hide_a_later_case() {
        let table = Table(&[("a::first", "pass", "unbuilt"), ("a::second", "pass", "crash")]);
        assert_eq!(verdict(table), Verdict::Noticed { case: "a::second".into() });
    }

    #[test]
    fn hinted_cases_go_first() {
        let table = Table(&[("a::first", "pass", "fail"), ("a::likely", "pass", "fail")]);
        assert_eq!(verdict(table), Verdict::Noticed { case: "a::likely".into() });
    }
}
