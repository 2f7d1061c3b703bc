//! Sequences of calls are found to fail, shrunk, and saved as C programs.

use crate::run::{Sandbox, assert_mentions};
use std::fs;

/// Leaves out what is slow, and what the drivers that run these tests get wrong by themselves.
const PLAIN: &str = "--without=maps,images,programs,contexts,command-buffers,invalid-calls,threads";

#[test]
fn a_sound_driver_has_no_findings_and_a_name_runs_its_sequence_again() {
    let sandbox = Sandbox::clean();
    let finished = sandbox.run(&[], &["--generate-calls=20", "--seed=9", PLAIN]);
    assert_eq!((finished.code, finished.records.len()), (Some(0), 20), "{}", finished.printed);
    assert!(!sandbox.path("findings").exists());
    let name = finished.records[4].name.as_str();
    assert!(name.starts_with("sequence::seed9::4::no_"), "{name}");
    sandbox.run(&[name], &[]).expect(0, &[(name, "pass")]);
}

#[test]
fn launches_that_do_nothing_become_a_short_program() {
    let sandbox = Sandbox::with_fault("nothing", "launch:sequence_add");
    let finished = sandbox.run(&[], &["--generate-calls=12", PLAIN]);
    assert_eq!(finished.code, Some(1), "{}", finished.printed);
    assert_mentions(&finished.printed, "Finding 1: ");
    for file in sandbox.path("findings").read_dir().unwrap() {
        let text = fs::read_to_string(file.unwrap().path()).unwrap();
        assert_mentions(&text, "Shrunk from sequence::seed1::");
        assert_eq!(text.matches("clEnqueueNDRangeKernel(").count(), 1, "{text}");
    }
}

#[test]
fn a_time_budget_runs_at_least_one_round() {
    let finished = Sandbox::clean().run(&[], &["--generate-calls-for=0.001", PLAIN, "--without=launches"]);
    assert_eq!((finished.code, finished.records.len()), (Some(0), 128), "{}", finished.printed);
}

#[test]
fn wrong_usage_is_refused() {
    for other in ["--without=loops", "--generate=1", "--via=binary", "barrier"] {
        Sandbox::clean().run(&[], &["--generate-calls=1", other]).expect(2, &[]);
    }
    Sandbox::clean().run(&[], &["--generate=1", "--without=maps"]).expect(2, &[]);
}
