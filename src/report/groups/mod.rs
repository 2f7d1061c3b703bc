//! Sorts failures into groups by their likely cause, and ranks the groups. No verdict depends on a group.

mod likeness;
mod sorting;
mod title;
mod traits;

use super::known::KnownCause;
use super::record::Record;
use super::verdict::Judged;
use crate::model::Harm;
use likeness::Likeness;
use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use traits::{Case, Passes, Rule};

pub struct Group<'a> {
    /// From 1.
    pub rank: usize,
    /// The worst of its members'.
    pub harm: Harm,
    /// The first is the example.
    pub members: Vec<&'a Record>,
    /// Where they fail, and what sets them apart from the cases that pass.
    pub title: String,
    pub cause: Option<KnownCause>,
    pub is_unexpected: bool,
}

/// What failures must agree in to be of one group.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Key<'a> {
    Known(&'a KnownCause),
    Unexplained(Likeness<'a>),
}

impl<'a> Group<'a> {
    /// With no rank and no cause yet.
    fn of(cases: &[&Case<'a>], rule: Option<Rule<'a>>, is_unexpected: bool, passes: &Passes<'a>) -> Self {
        let mut members: Vec<&Record> = cases.iter().map(|case| case.record).collect();
        members.sort_by_key(|it| (harm_of(it), it.reproducer.is_none(), it.status, it.name.len(), &it.name));
        let title = title::of(cases, rule, passes);
        Self { rank: 0, harm: harm_of(members[0]), members, title, cause: None, is_unexpected }
    }

    pub fn heading(&self) -> String {
        let (size, words) = (self.members.len(), self.cause.as_ref().map_or(self.title.clone(), ToString::to_string));
        format!("{}, {size} case{}: {words}", self.harm.label(), if size == 1 { "" } else { "s" })
    }
}

fn harm_of(record: &Record) -> Harm {
    record.harm.unwrap_or_else(|| record.harm_given(Harm::default()))
}

/// The unexpected come first, of those the ones with no known cause, and of those the most harmful.
pub fn of<'a>(judged: &'a [Judged<'a>]) -> Vec<Group<'a>> {
    let mut alike: BTreeMap<(bool, Key), Vec<Case>> = BTreeMap::new();
    for Judged { record, verdict, cause } in judged.iter().filter(|case| case.record.status.is_failure()) {
        let key = cause.as_ref().map_or_else(|| Key::Unexplained(Likeness::of(record)), Key::Known);
        alike.entry((verdict.is_unexpected(), key)).or_default().push(Case::of(record));
    }
    let passes = Passes::count(judged.iter().map(|case| case.record), alike.values().flatten());
    let mut groups = Vec::new();
    let mut by_rule: BTreeMap<(bool, Rule), Vec<&Case>> = BTreeMap::new();
    for (&(is_unexpected, ref key), cases) in &alike {
        let likeness = match key {
            Key::Unexplained(likeness) => likeness,
            &Key::Known(cause) => {
                let group = Group::of(&Vec::from_iter(cases), None, is_unexpected, &passes);
                groups.push(Group { cause: Some(cause.clone()), ..group });
                continue;
            }
        };
        for (rule, cases) in sorting::into_parts(cases, likeness, &passes) {
            match rule.filter(|_| likeness.is_vague()) {
                Some(rule) => by_rule.entry((is_unexpected, rule)).or_default().extend(cases),
                None => groups.push(Group::of(&cases, rule, is_unexpected, &passes)),
            }
        }
    }
    groups.extend(by_rule.iter().map(|(&(is_unexpected, rule), it)| Group::of(it, Some(rule), is_unexpected, &passes)));
    groups.sort_by_key(|it| {
        (!it.is_unexpected, it.cause.is_some(), it.harm, Reverse(it.members.len()), it.members[0].name.as_str())
    });
    (1..).zip(&mut groups).for_each(|(rank, group)| group.rank = rank);
    groups
}

/// The group of each failing case.
pub fn by_name<'g, 'a>(groups: &'g [Group<'a>]) -> HashMap<&'a str, &'g Group<'a>> {
    groups.iter().flat_map(|group| group.members.iter().map(move |member| (member.name.as_str(), group))).collect()
}
