//! Generated kernels are found to fail, shrunk, and saved as files that fail in the same way.

use crate::run::{Finished, Sandbox, assert_mentions};
use std::fs;

/// Leaves out what the drivers that run these tests get wrong by themselves.
const PLAIN: &str = "--without=barriers,sub-groups,collectives,structs,switches,unoptimised,calls,integers,arrays";
/// Likewise, with every type.
const TYPED: &str =
    "--without=barriers,sub-groups,collectives,structs,switches,unoptimised,calls,loops,arrays,builtins";

/// The path and the text of the only file that a run has saved.
fn finding(sandbox: &Sandbox) -> (String, String) {
    let paths: Vec<_> = sandbox.path("findings").read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    assert_eq!(paths.len(), 1, "{paths:?}");
    (paths[0].to_str().unwrap().to_owned(), fs::read_to_string(&paths[0]).unwrap())
}

fn statuses(finished: &Finished) -> Vec<&str> {
    finished.records.iter().map(|record| record.status.as_str()).collect()
}

#[test]
fn a_sound_driver_has_no_findings_and_a_name_runs_its_case_again() {
    let sandbox = Sandbox::clean();
    let finished = sandbox.run(&[], &["--generate=5", "--seed=9", PLAIN]);
    assert_eq!((finished.code, statuses(&finished)), (Some(0), vec!["pass"; 5]), "{}", finished.printed);
    assert!(!sandbox.path("findings").exists());
    let name = finished.records[4].name.as_str();
    assert!(name.starts_with("generated::seed9::4::v2::no_"), "{name}");
    sandbox.run(&[name], &[]).expect(0, &[(name, "pass")]);
}

#[test]
fn wrong_values_become_one_small_file_that_passes_once_the_driver_is_fixed() {
    let mut sandbox = Sandbox::with_fault("nothing", "launch:generated");
    let finished = sandbox.run(&[], &["--generate=3", PLAIN]);
    assert_eq!((finished.code, statuses(&finished)), (Some(1), vec!["fail"; 3]), "{}", finished.printed);
    assert_mentions(&finished.printed, "Finding 1: wrong value");
    assert_mentions(&finished.printed, "2 more failed the same way");

    let (path, text) = finding(&sandbox);
    assert!(text.split_once("!*/").unwrap().1.trim().lines().count() <= 5, "{text}");
    assert_eq!(statuses(&sandbox.run(&[&path], &[])), ["fail"]);
    sandbox.cure();
    assert_eq!(statuses(&sandbox.run(&[&path], &[])), ["pass"]);
}

#[test]
fn kernels_of_other_types_are_saved_with_their_values() {
    let mut sandbox = Sandbox::with_fault("nothing", "launch:generated");
    sandbox.run(&[], &["--generate=6", "--shrink-for=0.000001", TYPED]);
    let saved =
        sandbox.path("findings").read_dir().unwrap().map(|entry| fs::read_to_string(entry.unwrap().path()).unwrap());
    assert_mentions(&saved.collect::<String>(), "buffer float[");
    sandbox.cure();
    let finished = sandbox.run(&["findings"], &[]);
    assert_eq!(finished.code, Some(0), "{}", finished.printed);
}

#[test]
fn a_crash_is_saved_with_what_causes_it() {
    let sandbox = Sandbox::with_fault("abort", "build:out0");
    let finished = sandbox.run(&[], &["--generate=1", "--shrink-for=2", PLAIN]);
    assert_mentions(&finished.printed, "Finding 1: crash (injected fault: Abort)");
    assert_eq!(statuses(&sandbox.run(&[&finding(&sandbox).0], &[])), ["crash"]);
}

#[test]
fn a_time_budget_runs_at_least_one_round() {
    let sandbox = Sandbox::clean();
    let finished = sandbox.run(&[], &["--generate-for=0.001", PLAIN]);
    assert_eq!((finished.code, statuses(&finished)), (Some(0), vec!["pass"; 32]), "{}", finished.printed);
    sandbox.report(&["results.jsonl"]).says(0, "32 passed");
}

#[test]
fn a_time_budget_keeps_to_the_skip_list() {
    let sandbox = Sandbox::with_fault("abort", "build:generated");
    fs::write(sandbox.path("skips"), "^generated\n").unwrap();
    let finished = sandbox.run(&[], &["--generate-for=100", "--skips=skips"]);
    assert_eq!((finished.code, statuses(&finished)), (Some(125), vec!["skip"; 64]), "{}", finished.printed);
    assert_eq!(sandbox.firings(), [0; 0]);
    assert!(!fs::read_to_string(sandbox.path("results.jsonl")).unwrap().contains("whole_driver"));
}

#[test]
fn wrong_usage_is_refused() {
    for options in
        [&["--generate=0"][..], &["--generate=1", "--without=luck"], &["--without=loops"], &["--generate=1", "barrier"]]
    {
        Sandbox::clean().run(&[], options).expect(2, &[]);
    }
}
