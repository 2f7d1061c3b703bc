//! What typical reports print, word for word.

use expect_test::expect_file;
use serde_json::json;

use crate::folder::{Folder, records};

/// Compares the command, its output and its exit status with `tests/snapshots/NAME.txt`.
#[track_caller]
fn snapshot(name: &str, folder: &Folder, arguments: &str) {
    let outcome = folder.run(arguments);
    let transcript = format!("$ run_utests {arguments}\n{}exit status {}\n", outcome.text, outcome.exit);
    expect_file![format!("{}/tests/snapshots/{name}.txt", env!("CARGO_MANIFEST_DIR"))].assert_eq(&transcript);
}

#[test]
fn a_run_with_every_status() {
    let folder = Folder::new();
    let mut results = records("f::a=pass f::b=skip g::e=timeout g::f=flake");
    results.push(json!({
        "name": "f::c", "status": "fail", "seconds": 0.85, "rerun": "run_utests f::c",
        "message": "1 of 4 uint values differ\n[3] work-item (3): expected 6, got 0\nlaunch: global 4, local 4",
    }));
    results.push(json!({
        "name": "g::d", "status": "crash", "seconds": 1.5, "rerun": "run_utests g::d",
        "message": "crashed with SIGABRT (signal 6)", "output": "Assertion failed.\nAborting.",
    }));
    folder.results_with("run.json", json!({}), &results);
    snapshot("report-every-status", &folder, "--report run.json");
}

#[test]
fn a_run_against_a_baseline() {
    let folder = Folder::new();
    folder.results("run.json", "f::fine=pass f::known=fail f::fixed=pass f::new=fail f::worse=crash f::racy=flake");
    folder.write("known.txt", "f::known,Fail\nf::fixed,Fail\nf::worse,Fail\nf::racy,Flake\nf::gone,Crash\n");
    snapshot("report-baseline", &folder, "--report run.json --baseline known.txt");
}

#[test]
fn two_runs_compared() {
    let folder = Folder::new();
    folder.results("old.json", "f::same=pass f::broken=pass f::fixed=fail f::lost=pass f::removed=pass");
    folder.results("new.json", "f::same=pass f::broken=fail f::fixed=pass f::lost=skip f::added=pass");
    snapshot("report-comparison", &folder, "--report old.json new.json");
}

#[test]
fn a_run_that_lacks_a_shard() {
    let folder = Folder::new();
    folder.results_with("first.json", json!({"shard": [1, 2]}), &records("f::a=pass f::b=pass"));
    snapshot("report-missing-shard", &folder, "--report first.json");
}
