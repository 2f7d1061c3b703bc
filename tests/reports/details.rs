//! The `#@` lines of a baseline, which say how a case fails.

use crate::folder::{Folder, HOSTILE, record};
use serde_json::{Value, json};

fn failure(name: &str, checks: &[(&str, u32)]) -> Value {
    let symptom =
        |&(label, turn): &(&str, u32)| json!({"kind": "wrong_value", "check": {"label": label, "turn": turn}});
    let mut failure = record(name, "fail");
    failure["failures"] = checks.iter().map(symptom).collect();
    failure
}

fn run_with(folder: &Folder, checks: &[(&str, u32)]) {
    folder.results_with("run.json", json!({"seed": 1}), &[failure("f::a", checks)]);
}

#[test]
fn any_label_comes_back_from_a_baseline_that_deqp_runner_opens() {
    let folder = Folder::new();
    let long = "é, ".repeat(200);
    let labels = ["f(x, y);\t\"z\"", " # x ", "a [#2]", "[#", "", "line\nf::b,Fail", "device: x", HOSTILE, &long];
    run_with(&folder, &labels.map(|label| (label, 1)));
    folder.write(
        "base.csv",
        "\u{feff}name;status\n  # cause\n \n\"f::b\";crash # why\nf::b,Crash\nf::c,ExpectedFail,0.5\n",
    );
    folder.run("--report run.json --write-baseline base.csv").exits(1).says("added    f::a,Fail");
    folder.run("--report run.json --baseline base.csv").exits(0);
    folder.run("--report run.json --write-baseline base.csv").exits(1).says("no change");
    // It takes an empty line, a `#` in the first column, or a name once with a status spelled its way.
    let written = folder.read("base.csv");
    let entries: Vec<_> = written.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).collect();
    assert_eq!(entries, ["f::b,Crash", "f::c,ExpectedFail", "f::a,Fail"]);
    assert!(written.contains("# cause\n") && written.contains("# why\n"), "{written}");
}

#[test]
fn fewer_checks_may_fail_but_no_other_and_rewriting_narrows_the_entry() {
    let folder = Folder::new();
    folder.write("base.csv", "f::a,Fail\n#@ f::a, wrong_value, add(x, y) [#1 #3]\n#@ f::a, wrong_value, sub\n");
    for (checks, exit) in [(("add(x, y)", 3), 0), (("add(x, y)", 2), 1), (("mul", 1), 1), (("sub", 1), 0)] {
        run_with(&folder, &[checks]);
        folder.run("--report run.json --baseline base.csv").exits(exit);
    }
    folder.run("--report run.json --write-baseline base.csv").says("changed  f::a,Fail");
    assert_eq!(folder.read("base.csv"), "f::a,Fail\n#@ f::a, wrong_value, sub\n");
}

#[test]
fn details_hold_however_the_file_was_saved_and_sorted() {
    let folder = Folder::new();
    for text in [
        "#@ f::a, wrong_value, add(x, y)\r\nf::a,Fail\r\n",
        "f::a;Fail;;\n\"#@ f::a\";\" wrong_value\";\" add(x\";\" y)\"\n",
        "f::a,Fail\n   #@  f::a ,WRONG_VALUE,add(x,y)  \n#@ f::gone, wrong_value, mul\n#@ somebody's remark\n",
    ] {
        folder.write("base.csv", text);
        for (label, exit) in [("add(x, y)", 0), ("mul", 1)] {
            run_with(&folder, &[(label, 1)]);
            folder.run("--report run.json --baseline base.csv").exits(exit);
        }
    }
}

#[test]
fn a_mistyped_detail_is_refused_with_its_line() {
    let folder = Folder::new();
    run_with(&folder, &[("add", 1)]);
    folder.write("base.csv", "f::a,Fail\n#@ f::a, wrong value, add\n");
    folder.run("--report run.json --baseline base.csv").exits(2).says("base.csv:2: \"wrong\" is not a kind of failure");
}

#[test]
fn old_entries_and_old_results_keep_their_meaning() {
    let folder = Folder::new();
    run_with(&folder, &[("add", 1)]);
    folder.write("base.csv", "f::a,Fail\n");
    folder.run("--report run.json --baseline base.csv --write-baseline base.csv").exits(0).says("no `#@` line (1)");
    let mut old = record("f::a", "fail");
    for (build_failed, exit) in [(false, 0), (true, 1)] {
        old["build_failed"] = json!(build_failed);
        folder.results_with("old.json", json!({}), &[old.clone()]);
        folder.run("--report old.json --baseline base.csv").exits(exit);
    }
    let listed = json!({"name": "f::a", "status": "skip", "seconds": 0, "message": "in the skip list"});
    folder.results_with("old.json", json!({}), &[listed, record("f::b", "pass")]);
    folder.run("--report old.json --baseline base.csv").exits(0);
}

#[test]
fn a_report_fails_for_a_required_case_that_is_absent() {
    let folder = Folder::new();
    folder.results("a.json", "a=pass b=pass c=skip");
    folder.results("b.json", "a=pass");
    folder.run("--report a.json b.json --require-ran a.json").exits(1).says("no longer run (1):\n  b");
}

#[test]
fn old_results_still_tell_a_failed_build_and_a_driver_that_never_loaded() {
    let folder = Folder::new();
    let (mut unbuilt, mut load) = (record("f::a", "fail"), record("driver::load", "crash"));
    (unbuilt["build_failed"], load["whole_driver"]) = (json!(true), json!(true));
    folder.results("old.json", "f::a=fail");
    folder.results_with("new.json", json!({}), &[unbuilt]);
    folder.run("--report old.json new.json").exits(1).says("fails differently (1)");
    folder.results_with("dead.json", json!({"driver": "", "cases": 1}), &[record("f::a", "crash"), load]);
    folder.run("--report dead.json --write-baseline base.csv").exits(1).says("is not written");
}
