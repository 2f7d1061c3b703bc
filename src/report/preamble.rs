//! What is said before the first result: where the expectations do not fit the run.

use super::baseline::RecordedDevice;
use super::conclusion::print_list;
use super::terminal::{one_line, print};
use super::verdict::Expectations;
use crate::model::{Header, Route};
use clap::ValueEnum;
use std::collections::HashSet;

/// The cases that a list may name.
pub struct KnownCases<'a> {
    /// Whether some run could give a result of this name.
    pub could_have: &'a dyn Fn(&str) -> bool,
    pub names: &'a dyn Fn() -> Vec<String>,
}

/// `selected` has each name of the run's own cases. `lack` says what the lines that fit no case do not do.
pub fn print_misfits(
    expectations: &Expectations,
    header: &Header,
    selected: &HashSet<&str>,
    known: &KnownCases,
    lack: &str,
    verbose: bool,
) {
    let is_known = |name: &str| selected.contains(name) || (known.could_have)(name);
    let list =
        |what: &str, lines: Vec<String>| print_list(&format!("{what} that {lack}"), &lines, lines.len(), verbose);
    if let Some(baseline) = &expectations.baseline {
        let path = baseline.path.display();
        let differences = RecordedDevice::of(header).map(|now| baseline.device.differences(&now)).unwrap_or_default();
        if !differences.is_empty() {
            print(&one_line(&format!("note: {path} was recorded on {}", differences.join("; "))));
        }
        if let count @ 1.. = baseline.entries_without_details() {
            let advice = "accept any failure of their status; --write-baseline records how they fail";
            print(&one_line(&format!("note: in {path}, entries with no `#@` line ({count}) {advice}")));
        }
        if baseline.device.capabilities.is_none() && header.capabilities().is_some() && !baseline.is_blank() {
            print(&one_line(&format!(
                "note: {path} records no capabilities, so cannot show a lost one; --write-baseline does"
            )));
        }
        let unknown = baseline.unknown_entries(&is_known);
        list("baseline entries", unknown.into_iter().map(|(line, name)| format!("{path}:{line}: {name}")).collect());
    }
    if !expectations.skips.is_empty() || !expectations.flakes.is_empty() {
        let others = (known.names)();
        let by_route = Route::value_variants().iter().flat_map(|route| others.iter().map(|name| route.qualify(name)));
        let names = others.iter().cloned().chain(selected.iter().map(|&name| name.into())).chain(by_route);
        list("skip lines", expectations.skips.unmatched(names.clone()));
        list("flake lines", expectations.flakes.unmatched(names));
    }
}
