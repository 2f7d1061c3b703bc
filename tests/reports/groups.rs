//! Likely causes: which failures go together, in what order, and what is known of them.

use expect_test::expect_file;
use serde_json::{Value, json};

use crate::folder::{Folder, HOSTILE, record};

fn failing(name: &str, harm: &str, symptom: Value) -> Value {
    let status = if symptom["kind"] == "crash" { "crash" } else { "fail" };
    json!({"name": name, "status": status, "seconds": 0.1, "message": "m", "harm": harm, "failures": [symptom]})
}

fn wrong(name: &str) -> Value {
    failing(name, "wrong_result", json!({"kind": "wrong_value"}))
}

/// The group of each failing case, in the order of `results`.
fn ranks(folder: &Folder, results: &[Value]) -> Vec<u64> {
    folder.results_with("run.json", json!({}), results);
    folder.run("--report run.json --json out.json").exits(1);
    folder
        .read("out.json")
        .lines()
        .filter_map(|line| serde_json::from_str::<Value>(line).unwrap()["group"].as_u64())
        .collect()
}

/// Three tests of four types, of which the 64-bit ones fail.
fn wide_types_fail() -> Vec<Value> {
    let case = |test, element: &str| match (format!("f::{test}::{element}"), element.ends_with("long")) {
        (name, true) => wrong(&name),
        (name, false) => record(&name, "pass"),
    };
    ["a", "b", "c"].into_iter().flat_map(|test| ["int", "uint", "long", "ulong"].map(|it| case(test, it))).collect()
}

#[test]
fn failures_that_share_what_their_siblings_lack_are_one_group() {
    let (folder, mut results) = (Folder::new(), wide_types_fail());
    results.push(wrong("g::other"));
    assert_eq!(ranks(&folder, &results), [1, 1, 1, 1, 1, 1, 2]);
    folder
        .run("--report run.json --junit r.xml")
        .says("1. wrong result, 6 cases: f::a, f::b, f::c; only with 64-bit types");
    assert_eq!(folder.read("r.xml").matches("group 1: wrong result, 6 cases").count(), 6);
}

#[test]
fn harm_outranks_size() {
    let accepted = json!({"kind": "error_code", "code": 0});
    let results = [
        failing("a::flag::1", "error_code", accepted.clone()),
        failing("a::flag::2", "error_code", accepted),
        failing("b::infinity", "edge_value", json!({"kind": "wrong_value"})),
        failing("c::builds", "refusal", json!({"kind": "build"})),
        failing("d::runs", "crash", json!({"kind": "crash"})),
        wrong("e::adds"),
    ];
    assert_eq!(ranks(&Folder::new(), &results), [5, 5, 4, 3, 2, 1]);
}

#[test]
fn the_words_of_the_driver_part_crashes_and_those_of_a_sanitizer_join_them() {
    let crash = |name, output: &str| {
        let mut crash = failing(name, "crash", json!({"kind": "crash"}));
        crash["output"] = output.into();
        crash
    };
    let report = "==1==ERROR: AddressSanitizer\nSUMMARY: AddressSanitizer: heap-use-after-free a.c:7 in f\n00 fd fd";
    let results = [
        crash("a::b::1", "bad phi at 0x10"),
        crash("a::b::2", "bad phi at 0x20\n1 warning generated."),
        crash("a::b::3", "no exit"),
        crash("c::d", report),
        crash("e::f", report),
        crash("g::h", report),
    ];
    assert_eq!(ranks(&Folder::new(), &results), [2, 2, 3, 1, 1, 1]);
}

#[test]
fn a_failure_that_needs_the_optimiser_says_so() {
    let (folder, mut twin) = (Folder::new(), record("f::a::unoptimised", "pass"));
    twin["uses"] = json!(["-cl-opt-disable"]);
    folder.results_with("run.json", json!({}), &[wrong("f::a::no_options"), twin]);
    folder.run("--report run.json").says("passes with -cl-opt-disable");
}

#[test]
fn what_a_release_is_known_to_fail_is_said_and_not_excused() {
    let folder = Folder::new();
    let known = json!({"kind": "wrong_value", "check": {"label": "check 1", "turn": 1}});
    let results = [
        failing("compiler::macro_default_language", "wrong_result", known),
        failing("x::y", "query", json!({"kind": "wrong_value"})),
    ];
    let run = |driver: &str, arguments: &str| {
        folder.results_with("run.json", json!({"driver": driver}), &results);
        folder.run(format!("--report run.json {arguments}").trim()).exits(1)
    };
    let cause = "2. wrong result, 1 case: as on PoCL 7.1: Without -cl-std the language is 3.0";
    let hint = "This is PoCL 7.1, which is known to fail 1 of these cases; add `--accept-known pocl-7.1`";
    run("Portable Computing Language 7.1", "")
        .says("1. query")
        .says(cause)
        .says(hint)
        .ends("0 passed, 2 failed, 0 skipped");
    assert!(!run("Portable Computing Language 8.0-pre", "").says(cause).text.contains("This is"));
    assert!(!run("Another 7.1", "").text.contains("PoCL"));
    run("Portable Computing Language 7.1", "--accept-known POCL-7.1")
        .says("causes of the known failures (1):\n  wrong result, 1 case: Without -cl-std")
        .ends("0 passed, 1 failed, 0 skipped");
    folder.run("--report run.json --accept-known pocl-9").exits(2).says("it has pocl-7.1, pocl-6.0");
}

#[test]
fn new_entries_go_under_their_groups_and_a_written_cause_is_shown() {
    let (folder, mut results) = (Folder::new(), wide_types_fail());
    results.push(wrong("g::other"));
    folder.results_with("run.json", json!({}), &results);
    folder.run("--report run.json --write-baseline b.txt");
    let heading = "# Cause not yet recorded. Harm: wrong result; g::other";
    assert!(folder.read("b.txt").contains(&format!("\n\n{heading}\ng::other,Fail\n")), "{}", folder.read("b.txt"));
    assert!(!folder.run("--report run.json --baseline b.txt").exits(0).text.contains("cause"));
    folder.write("b.txt", folder.read("b.txt").replace(heading, "# It adds\n# wrongly.").replace('\n', "\r\n"));
    folder.run("--report run.json --baseline b.txt").exits(0).says("cause: It adds wrongly.");
}

#[test]
fn a_long_list_ends_in_one_screen_of_plain_text() {
    let folder = Folder::new();
    let results: Vec<Value> = (0..300).map(|number| wrong(&format!("f{number}::{HOSTILE}"))).collect();
    folder.results_with("run.json", json!({}), &results);
    let text = folder.run("--report run.json").exits(1).says("and 290 more, listed above: 290 wrong result").text;
    assert!(text.split_once("the new and harmful first").unwrap().1.lines().count() <= 24);
    assert!(!text.contains(['\u{1b}', '\0']));
}

#[test]
fn the_manual_lists_the_causes_in_the_baselines() {
    let page = Folder::new().run("--list-known").exits(0).text;
    expect_file![concat!(env!("CARGO_MANIFEST_DIR"), "/docs/driver-bugs.md")].assert_eq(&page);
}

#[test]
fn harm_selects_the_cases_that_can_show_it() {
    let listed =
        |harm: &str| Folder::new().run(&format!("--list --harm {harm} tanh::float clCreateBuffer")).exits(0).text;
    let [edge, error, crash] = ["edge_value", "ERROR_CODE", "crash"].map(listed);
    assert_eq!(edge, "builtin::tanh::float::special\n");
    assert!(error.contains("clCreateBuffer::error::") && !error.contains("tanh"), "{error}");
    assert!(crash.contains("builtin::tanh::float\n") && !crash.contains("::error::"), "{crash}");
}
