//! Divides failures that look alike among their likely causes.
//!
//! The failures of several tests are one part if they meet a rule under which cases tend to fail. The rule that
//! explains most goes first. What no rule explains is divided by test.

use super::likeness::Likeness;
use super::traits::{Case, Passes, Rule, Scope};
use fnv::FnvHashMap;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

/// Of the cases that meet a rule, at least this share must fail.
const LEAST_SHARE: f64 = 0.4;

pub type Part<'c, 'a> = (Option<Rule<'a>>, Vec<&'c Case<'a>>);

pub fn into_parts<'c, 'a>(cases: &'c [Case<'a>], likeness: &Likeness, passes: &Passes<'a>) -> Vec<Part<'c, 'a>> {
    if likeness.is_conclusive {
        return vec![(None, cases.iter().collect())];
    }
    let mut meeting: FnvHashMap<Rule, Vec<usize>> = FnvHashMap::default();
    for (index, case) in cases.iter().enumerate() {
        let across_tests = case.rules().filter(|(scope, _)| !matches!(scope, Scope::Test(_)));
        across_tests.for_each(|rule| meeting.entry(rule).or_default().push(index));
    }
    let mut is_taken = vec![false; cases.len()];
    let mut parts = Vec::new();
    // A rule only loses merit as others take its cases, so a stale merit is an upper bound.
    let mut queue: BinaryHeap<_> = meeting.keys().map(|&rule| (u64::MAX, Reverse(rule))).collect();
    while let Some((stale, Reverse(rule))) = queue.pop() {
        let all = &meeting[&rule];
        let open: Vec<usize> = all.iter().copied().filter(|&index| !is_taken[index]).collect();
        let share = all.len() as f64 / (all.len() + passes.meeting(rule)) as f64;
        let spans_tests = open.iter().any(|&index| cases[index].test != cases[open[0]].test);
        let is_telling = likeness.has_words() || passes.has_exception_to(rule);
        if !spans_tests || !is_telling || share < LEAST_SHARE || 2 * open.len() <= all.len() {
            continue;
        }
        let merit = (1e3 * open.len() as f64 * share * share) as u64;
        if merit < stale {
            queue.push((merit, Reverse(rule)));
            continue;
        }
        open.iter().for_each(|&index| is_taken[index] = true);
        parts.push((Some(rule), open.iter().map(|&index| &cases[index]).collect()));
    }
    let mut by_test: BTreeMap<&str, Vec<&Case>> = BTreeMap::new();
    for (case, _) in cases.iter().zip(is_taken).filter(|&(_, is_taken)| !is_taken) {
        by_test.entry(case.test).or_default().push(case);
    }
    parts.extend(by_test.into_values().map(|cases| (None, cases)));
    parts
}
