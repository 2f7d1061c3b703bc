//! A test's own mistakes must not turn its case green.

use serde_json::Value;
use std::process::Command;

/// Each case, its status, and words of its message.
const VERDICTS: [[&str; 3]; 8] = [
    ["checks_nothing", "fail", "without checking anything"],
    ["drops_a_mismatch", "fail", "4 of 4 uint values differ"],
    ["drops_an_overrun::then_passes", "fail", "out of bounds"],
    ["drops_an_overrun::then_fails", "fail", "out of bounds"],
    ["skips_after_a_failure", "fail", "the answer: expected 2, got 1"],
    ["panics_after_a_check", "fail", "panicked: on purpose"],
    ["with_a_map_and_a_sub_device", "pass", ""],
    ["without_a_mistake", "pass", ""],
];

#[test]
fn each_mistake_fails_its_own_case_with_its_first_failure() {
    for mode in ["-j1", "--in-process"] {
        let folder = tempfile::tempdir().unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_careless-suite"));
        if let Some(driver) = std::env::var_os("CL_UTEST_TEST_DRIVER") {
            command.arg("--driver").arg(driver);
        }
        let output = command.current_dir(&folder).args([mode, "--json=results.jsonl"]).output().unwrap();
        assert_eq!(output.status.code(), Some(1), "{mode}: {}", String::from_utf8_lossy(&output.stderr));

        let results = std::fs::read_to_string(folder.path().join("results.jsonl")).unwrap();
        let records: Vec<Value> = results.lines().skip(1).map(|line| serde_json::from_str(line).unwrap()).collect();
        assert_eq!(records.len(), VERDICTS.len(), "{mode}: {results}");
        for [name, status, words] in VERDICTS {
            let record = records.iter().find(|record| record["name"] == format!("careless::{name}")).expect(name);
            assert_eq!(record["status"], status, "{mode}: {record}");
            assert!(record["message"].as_str().unwrap().contains(words), "{mode}: {record}");
        }
    }
}
