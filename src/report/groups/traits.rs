//! What cases can have in common, and how many of those that have it pass.

use crate::model::{Route, Status, Type};
use crate::report::record::Record;
use crate::runner::selection::test_of;
use fnv::{FnvHashMap, FnvHashSet};

pub const UNOPTIMISED: &str = "-cl-opt-disable";

/// Of two that tell as much, the earlier is the clearer to read.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Trait<'a> {
    Route(&'a str),
    /// A segment of the name, after the family.
    Segment(&'a str),
    WideType,
    FloatingType,
    Extension(&'a str),
    Uses(&'a str),
    /// A part of a segment, or all of it.
    Word(&'a str),
    /// Every case has it.
    Any,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Scope<'a> {
    Suite,
    Family(&'a str),
    Test(&'a str),
}

/// The cases of a scope that have a trait.
pub type Rule<'a> = (Scope<'a>, Trait<'a>);

pub struct Case<'a> {
    pub record: &'a Record,
    pub family: &'a str,
    pub test: &'a str,
    /// Sorted.
    pub traits: Vec<Trait<'a>>,
}

impl<'a> Case<'a> {
    pub fn of(record: &'a Record) -> Self {
        let name = Route::ordinary(&record.name);
        let mut traits = vec![Trait::Any];
        traits.extend(record.name.strip_suffix(name).and_then(|prefix| prefix.split("::").nth(1)).map(Trait::Route));
        for segment in name.split("::").skip(1) {
            traits.push(Trait::Segment(segment));
            traits.extend(segment.split('_').filter(|word| word.len() > 2).map(Trait::Word));
            if let Some(element) = Type::ALL.into_iter().find(|element| element.name() == segment) {
                traits.extend((element.size() == 8).then_some(Trait::WideType));
                traits.extend(element.is_float().then_some(Trait::FloatingType));
            }
        }
        traits.extend(record.extensions.iter().map(|name| Trait::Extension(name)));
        traits.extend(record.uses.iter().map(|name| Trait::Uses(name)));
        traits.sort_unstable();
        traits.dedup();
        Self { record, family: crate::family_of(name), test: test_of(name), traits }
    }

    pub fn has(&self, wanted: Trait) -> bool {
        self.traits.binary_search(&wanted).is_ok()
    }

    /// Its name less the last parameter.
    pub fn stem(&self) -> &'a str {
        self.record.name.rsplit_once("::").unwrap_or_default().0
    }

    pub fn rules(&self) -> impl Iterator<Item = Rule<'a>> {
        let scopes = [Scope::Suite, Scope::Family(self.family), Scope::Test(self.test)];
        self.traits.iter().flat_map(move |&it| scopes.map(|scope| (scope, it)))
    }
}

#[derive(Default)]
pub struct Passes<'a> {
    by_rule: FnvHashMap<Rule<'a>, usize>,
    /// The stems of those that were built without optimisation.
    pub unoptimised: FnvHashSet<&'a str>,
}

impl<'a> Passes<'a> {
    /// Counts for the rules that one of `failures` meets.
    pub fn count<'c>(records: impl Iterator<Item = &'a Record>, failures: impl Iterator<Item = &'c Case<'a>>) -> Self
    where
        'a: 'c,
    {
        let by_rule: FnvHashMap<_, _> = failures.flat_map(Case::rules).map(|rule| (rule, 0)).collect();
        let mut passes = Self { by_rule, ..Self::default() };
        let is_needed = !passes.by_rule.is_empty();
        for case in records.filter(|record| is_needed && record.status == Status::Pass).map(Case::of) {
            case.rules().for_each(|rule| _ = passes.by_rule.get_mut(&rule).map(|count| *count += 1));
            passes.unoptimised.extend(case.has(Trait::Uses(UNOPTIMISED)).then(|| case.stem()));
        }
        passes
    }

    /// Whether some passing case does not meet the rule. Otherwise it sets the failures apart from nothing.
    pub fn has_exception_to(&self, rule: Rule<'a>) -> bool {
        self.meeting(rule) < self.meeting((Scope::Suite, Trait::Any))
    }

    pub fn meeting(&self, rule: Rule<'a>) -> usize {
        self.by_rule.get(&rule).copied().unwrap_or(0)
    }
}
