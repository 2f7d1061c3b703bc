//! Sharing programs and kernels must only save time.

use crate::run::Sandbox;
use crate::whole_suite::{self, Case};
use std::collections::BTreeSet;
use std::fs;

fn flakes(baseline: &str) -> BTreeSet<&str> {
    let entries = baseline.lines().filter_map(|line| line.split('#').next()?.rsplit_once(','));
    entries.filter(|(_, status)| status.trim() == "Flake").map(|(name, _)| name.trim()).collect()
}

fn describe(case: Option<&Case>) -> String {
    case.map_or("no result".into(), |case| format!("{} {}", case.status, case.message.lines().next().unwrap_or("")))
}

#[test]
#[ignore = "runs the whole suite twice"]
fn slow_each_case_ends_the_same_with_programs_of_its_own() {
    let run = |options| whole_suite::run(&Sandbox::clean(), &whole_suite::selection(), options);
    let (shared, alone) = (run(&[]), run(&["--isolate=program"]));
    let baseline = whole_suite::baseline().map(|path| fs::read_to_string(path).unwrap()).unwrap_or_default();
    let names: BTreeSet<&str> = shared.keys().chain(alone.keys()).map(String::as_str).collect();
    let mut differences = String::new();
    for &name in names.difference(&flakes(&baseline)) {
        let (shared, alone) = (shared.get(name), alone.get(name));
        if shared.map(|case| &case.status) != alone.map(|case| &case.status) {
            differences += &format!("{name}\n  shared: {}\n  alone:  {}\n", describe(shared), describe(alone));
        }
    }
    assert!(differences.is_empty(), "{differences}");
}

#[test]
fn only_a_listed_flake_is_excused() {
    assert_eq!(flakes("a,Fail\n# b,Flake\nc,Flake # a race\nd,Crash # once,Flake\n"), ["c"].into());
}
