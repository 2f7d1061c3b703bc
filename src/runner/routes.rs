//! Sorts what the user has asked for by route.

use super::Suite;
use super::selection::Request;
use crate::model::{Route, VIA};
use crate::text;
use std::collections::{BTreeMap, HashSet};

/// What is asked of one route, in the cases' ordinary names.
#[derive(Default)]
pub struct Wish {
    pub texts: Vec<String>,
    /// All of the suite, or of the files that were given.
    pub takes_all: bool,
    /// No case but these.
    pub failed: Option<HashSet<String>>,
}

/// `via::ROUTE::NAME` asks for NAME by that route, and any other text for the routes of `--via`. `via` and `via::ROUTE`
/// ask for the suite's sample, which the default run has too.
pub fn wishes(suite: &Suite, request: &Request, texts: &[&String], is_default: bool) -> BTreeMap<Option<Route>, Wish> {
    let mut given: Vec<Option<Route>> = request.via.iter().copied().map(Some).collect();
    if given.is_empty() {
        let of_failures = request.failed.into_iter().flatten().map(|name| Route::split(name).0);
        given.extend(of_failures.chain([None]));
    }
    given.sort_unstable();
    given.dedup();
    let mut wishes: BTreeMap<Option<Route>, Wish> = BTreeMap::new();
    let mut named: Vec<&str> = texts.iter().map(|text| text.as_str()).collect();
    named.extend((is_default && !suite.route_sample.is_empty()).then_some(VIA));
    let sample = text::decode(suite.route_sample.as_bytes());
    for text in named.into_iter().flat_map(|text| sample_of(&sample, text, request.quick)) {
        let (route, name) = Route::split(text.trim());
        for route in route.map_or(given.clone(), |route| vec![Some(route)]) {
            wishes.entry(route).or_default().texts.push(if name == text.trim() { text } else { name }.to_owned());
        }
    }
    if texts.is_empty() {
        given.into_iter().for_each(|route| wishes.entry(route).or_default().takes_all = true);
    }
    for (route, wish) in &mut wishes {
        // With `--via`, what failed on the ordinary route is tried on the others.
        let is_meant =
            |its: Option<Route>| its == *route || its.is_none() && route.is_some_and(|it| request.via.contains(&it));
        wish.failed = request.failed.map(|failed| {
            let split = failed.iter().map(|name| Route::split(name));
            split.filter(|&(its, _)| is_meant(its)).map(|(_, name)| name.to_owned()).collect()
        });
    }
    wishes
}

/// The lines of the sample that `text` stands for, or else `text` itself. A quick run has the first of each route.
fn sample_of<'a>(sample: &'a str, text: &'a str, is_quick: bool) -> Vec<&'a str> {
    let start = format!("{}::", text.trim().trim_end_matches(':'));
    let mut lines: Vec<&str> = sample.lines().map(text::without_comment).collect();
    lines.retain(|line| line.starts_with(&start) && start.matches("::").count() <= 2);
    if is_quick {
        lines.dedup_by_key(|line| Route::split(line).0);
    }
    if lines.is_empty() { vec![text] } else { lines }
}
