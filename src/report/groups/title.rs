//! Says where a group's cases fail, and what they have that their passing siblings lack.

use super::traits::{Case, Passes, Rule, Scope, Trait, UNOPTIMISED};
use std::collections::BTreeSet;

const TESTS_NAMED: usize = 2;
const TRAITS_NAMED: usize = 2;

/// `rule` is what has joined cases of several tests.
pub fn of<'a>(cases: &[&Case<'a>], rule: Option<Rule<'a>>, passes: &Passes<'a>) -> String {
    let tests = Vec::from_iter(cases.iter().map(|case| case.test).collect::<BTreeSet<_>>());
    let mut title = match tests.split_at_checked(TESTS_NAMED) {
        Some((named, more @ [_, _, ..])) => format!("{} and {} more tests", named.join(", "), more.len()),
        _ => tests.join(", "),
    };
    let siblings_with = |it| tests.iter().map(|&test| passes.meeting((Scope::Test(test), it))).sum::<usize>();
    let siblings = siblings_with(Trait::Any);
    let shared = cases[0].traits.iter().filter(|&&it| cases.iter().all(|case| case.has(it)));
    // A case that fails stops early, and so tells less by what it has used than by its name.
    let is_telling = |&(count, it): &(usize, Trait)| match it {
        Trait::Uses(_) | Trait::Word(_) => 4 * count < siblings && cases.len() > 2,
        _ => count < siblings,
    };
    let mut telling: Vec<_> = shared.map(|&it| (siblings_with(it), it)).filter(is_telling).collect();
    telling.sort_unstable();
    // Traits that as many siblings have are likely to say the same.
    telling.dedup_by_key(|&mut (count, _)| count);
    telling.truncate(if matches!(telling[..], [(0, _), ..]) { 1 } else { TRAITS_NAMED });

    if let Some((_, joining)) = rule.filter(|&(_, it)| it != Trait::Any && telling.iter().all(|told| told.1 != it)) {
        title += &format!("; all {}", phrase(joining));
    }
    if !telling.is_empty() {
        title += &format!("; only {}", telling.iter().map(|&(_, it)| phrase(it)).collect::<Vec<_>>().join(" and "));
    }
    if cases.iter().all(|case| !case.has(Trait::Uses(UNOPTIMISED)) && passes.unoptimised.contains(case.stem())) {
        title += &format!("; passes with {UNOPTIMISED}");
    }
    title
}

fn phrase(shared: Trait) -> String {
    match shared {
        Trait::Route(route) => format!("by the {route} route"),
        Trait::Segment(segment) => format!("with ::{segment}"),
        Trait::WideType => "with 64-bit types".into(),
        Trait::FloatingType => "with floating-point types".into(),
        Trait::Extension(name) | Trait::Uses(name) => format!("using {name}"),
        Trait::Word(word) => format!("with *{word}* in the name"),
        Trait::Any => String::new(),
    }
}
