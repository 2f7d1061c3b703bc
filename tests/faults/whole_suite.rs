//! Runs of the whole suite on all cores, for the slow tests.

use crate::run::Sandbox;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::{env, fs, thread};

/// Names the test driver's baseline. A skip list beside it applies too.
const BASELINE_VARIABLE: &str = "CL_UTEST_TEST_BASELINE";
/// Narrows the slow tests to a selection: arguments of `run_utests`, between spaces.
const SELECTION_VARIABLE: &str = "CL_UTEST_TEST_SELECTION";

#[derive(Deserialize)]
pub struct Case {
    pub name: String,
    pub status: String,
    pub message: String,
    pub reproducer: Option<PathBuf>,
}

pub fn cores() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

pub fn baseline() -> Option<PathBuf> {
    env::var_os(BASELINE_VARIABLE).map(|path| fs::canonicalize(path).expect(BASELINE_VARIABLE))
}

pub fn selection() -> Vec<String> {
    env::var(SELECTION_VARIABLE).unwrap_or_default().split_whitespace().map(str::to_owned).collect()
}

/// The results by name, of a run that came to its end.
pub fn run(sandbox: &Sandbox, selection: &[String], options: &[&str]) -> BTreeMap<String, Case> {
    let mut command = sandbox.command(&[&format!("-j{}", cores()), "--timeout=30"]);
    if let Some(baseline) = baseline() {
        let skips = baseline.with_extension("skips.txt");
        command.arg("--baseline").arg(baseline);
        if skips.exists() {
            command.arg("--skips").arg(skips);
        }
    }
    let finished = sandbox.finished(command.args(options).args(selection).output().unwrap());
    assert!(matches!(finished.code, Some(0 | 1)), "{}", finished.printed);

    let results = fs::read_to_string(sandbox.path("results.jsonl")).unwrap();
    let cases = results.lines().skip(1).map(|line| serde_json::from_str::<Case>(line).unwrap());
    let cases: BTreeMap<_, _> = cases.map(|case| (case.name.clone(), case)).collect();
    let listed = Sandbox::clean().command(&["--list"]).args(selection).output().unwrap();
    assert!(listed.status.success(), "{listed:?}");
    for name in String::from_utf8(listed.stdout).unwrap().lines() {
        assert!(cases.contains_key(name), "{name} has no result:\n{}", finished.printed);
    }
    assert!(cases.values().any(|case| case.status == "pass"), "nothing passed:\n{}", finished.printed);
    cases
}
