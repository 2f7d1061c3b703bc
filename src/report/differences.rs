//! Says how two runs differ in what they were, which decides whether their results may be put together.

use super::driver_files;
use crate::model::variables::{self, Role};
use crate::model::{Conditions, Header};
use std::collections::BTreeSet;
use std::fmt::Debug;

#[derive(Default)]
struct Phrases(Vec<String>);

impl Phrases {
    fn compare<T: PartialEq + Debug>(&mut self, what: &str, a: T, b: T) {
        if a != b {
            self.0.push(format!("{what} ({a:?}, then {b:?})"));
        }
    }
}

/// In the driver. The device's name is left out: the machines of a CI fleet differ in their CPU.
pub fn in_driver(a: &Header, b: &Header) -> Vec<String> {
    let mut phrases = Phrases::default();
    // A driver that did not load has said nothing about itself.
    if [a, b].iter().any(|header| header.conditions.is_some() && header.capabilities().is_none()) {
        return phrases.0;
    }
    phrases.compare("the driver", &a.driver, &b.driver);
    if let Some((a, b)) = a.conditions.as_ref().zip(b.conditions.as_ref()).filter(|_| phrases.0.is_empty()) {
        let files = driver_files::differing(a, b);
        phrases.0.extend((!files.is_empty()).then(|| format!("the driver's build ({})", files.join(", "))));
    }
    phrases.0
}

/// In the suite, the options and the variables. The time limit is left out, as it changes no check.
pub fn in_settings(a: &Header, b: &Header) -> Vec<String> {
    let mut phrases = Phrases::default();
    phrases.compare("--seed", a.seed, b.seed);
    let suite = |header: &Header| header.conditions.as_ref().map_or("before 0.5.0".into(), |it| it.suite.clone());
    phrases.compare("the suite", suite(a), suite(b));
    let Some((a, b)) = a.conditions.as_ref().zip(b.conditions.as_ref()) else { return phrases.0 };
    phrases.compare("--thorough", a.options.thorough, b.options.thorough);
    phrases.compare("--build-options", &a.options.build_options, &b.options.build_options);
    phrases.compare("--isolate", a.options.isolate, b.options.isolate);
    phrases.compare("--share-programs", a.options.share_programs, b.options.share_programs);
    let [against_a, against_b] = [a, b].map(|it| it.options.against.as_deref().unwrap_or_default());
    phrases.compare("--against", against_a, against_b);
    phrases.compare("--repeat", a.options.repeat, b.options.repeat);
    let [version_a, version_b] = [a, b].map(|it| it.options.spirv.version.map_or("newest".into(), |it| it.to_string()));
    phrases.compare("--spirv-version", version_a, version_b);
    phrases.compare("--spirv-optimise", a.options.spirv.optimised, b.options.spirv.optimised);
    let [wrapper_a, wrapper_b] = [a, b].map(|it| it.options.wrapper.as_deref().unwrap_or_default());
    phrases.compare("--wrapper", wrapper_a, wrapper_b);
    let [a, b] = [a, b].map(|it| variables::with_role(&it.variables, Role::Configures));
    for name in a.keys().chain(b.keys()).collect::<BTreeSet<_>>() {
        let [a, b] = [&a, &b].map(|values| values.get(name).copied().unwrap_or("unset"));
        phrases.compare(name, a, b);
    }
    phrases.0
}

pub fn in_selection(a: &Header, b: &Header) -> Option<String> {
    let (a, b) = a.conditions.as_ref().zip(b.conditions.as_ref())?;
    if a.selection.names == b.selection.names {
        return (a.selection.sources != b.selection.sources).then(|| "the text of the tests or their kernels".into());
    }
    let typed = |it: &Conditions| {
        Some(it.selection.arguments.join(" ")).filter(|text| !text.is_empty()).unwrap_or("all".into())
    };
    Some(format!("the selected cases ({}, then {})", typed(a), typed(b)))
}

/// All that keeps two runs from being parts of one.
pub fn in_all(a: &Header, b: &Header) -> Vec<String> {
    [in_driver(a, b), in_settings(a, b), Vec::from_iter(in_selection(a, b))].concat()
}
