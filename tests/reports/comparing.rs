//! Reading result files, merging shards and comparing runs.

use serde_json::json;

use crate::folder::{Folder, record, records};

fn shard(folder: &Folder, file: &str, index: u32, words: &str) {
    folder.results_with(file, json!({"shard": [index, 2]}), &records(words));
}

#[test]
fn shards_merge_in_any_order() {
    let folder = Folder::new();
    shard(&folder, "1.json", 1, "a=pass b=skip");
    folder.results_with("2.json", json!({"shard": [2, 2], "device": "Another toy"}), &records("c=pass"));
    let totals = "2 passed, 0 failed, 1 skipped";
    folder.run("--report 2.json 1.json --json all.json").exits(0).says("Another toy and Toy").ends(totals);
    folder.run("--report all.json").exits(0).ends(totals);
}

#[test]
fn every_shard_may_report_the_same_crash_at_teardown() {
    let folder = Folder::new();
    let mut teardown = record("driver::teardown", "crash");
    teardown["whole_driver"] = json!(true);
    folder.write("base.csv", "driver::teardown,Crash");
    folder.results_with("1.json", json!({"shard": [1, 2], "cases": 1}), &[record("a", "pass"), teardown.clone()]);
    for (cases, exit) in [(1, 0), (2, 1)] {
        folder.results_with(
            "2.json",
            json!({"shard": [2, 2], "cases": cases}),
            &[record("b", "pass"), teardown.clone()],
        );
        folder.run("--report 1.json 2.json --baseline base.csv").exits(exit).says("known failure (1)");
    }
}

#[test]
fn a_missing_shard_is_noticed_even_after_merging() {
    let folder = Folder::new();
    shard(&folder, "1.json", 1, "a=pass");
    folder.run("--report 1.json --json all.json --junit all.xml").exits(1).says("shard 2 is missing");
    assert!(folder.read("all.xml").contains("<error message=\"shard 2 is missing\""));
    for arguments in ["--report all.json", "--report 1.json 1.json"] {
        folder.run(arguments).exits(1).says("shard 2 is missing");
    }
}

#[test]
fn shards_of_different_runs_do_not_complete_each_other() {
    let folder = Folder::new();
    shard(&folder, "1.json", 1, "a=pass");
    for other in
        [json!({"shard": [2, 2], "seed": 8}), json!({"shard": [2, 2], "driver": "Toy 2"}), json!({"shard": [2, 3]})]
    {
        folder.results_with("2.json", other, &records("b=pass"));
        folder.run("--report 1.json 2.json").exits(1).says("shard 1 is missing").says("shard 2 is missing");
    }
    shard(&folder, "2.json", 2, "a=pass");
    folder.run("--report 1.json 2.json").exits(2).says("both have \"a\"");
}

#[test]
fn a_file_cut_short_is_read_but_never_green() {
    let folder = Folder::new();
    folder.results("whole.json", "a=pass bé=pass");
    let whole = folder.read("whole.json");
    let last_line = whole.trim_end().rfind('\n').unwrap() + 1;
    for length in last_line..whole.len() - 1 {
        folder.write("cut.json", [&whole.as_bytes()[..length], &vec![0; length % 2]].concat());
        let outcome = folder.run("--report cut.json").exits(1);
        outcome.says("1 of 2 selected cases have no result").ends("1 passed, 1 failed, 0 skipped");
    }
    folder.run("--report cut.json whole.json").exits(1).says("Incomplete: in cut.json");
}

#[test]
fn a_damaged_file_is_refused_with_its_line() {
    let folder = Folder::new();
    folder.results("good.json", "a=pass b=pass");
    let good = folder.read("good.json");
    for (text, complaint) in [
        (good.replacen("pass", "fine", 1), "bad.json:2: not a result"),
        (good.replace("\"b\"", "\"a\""), "bad.json:3: a second result"),
        (good.repeat(2), "bad.json:4: a second header"),
        (good.replace("\"version\":1", "\"version\":2"), "bad.json:1: the format is version 2"),
        ("a,Fail\n".to_owned(), "bad.json:1: not the header"),
        (String::new(), "bad.json: is empty"),
    ] {
        folder.write("bad.json", text);
        folder.run("--report bad.json").exits(2).says(complaint);
    }
}

#[test]
fn runs_are_set_side_by_side() {
    let folder = Folder::new();
    let timed = |words, seconds: [f64; 3]| {
        let mut all = records(words);
        for (name, seconds) in ["slow", "jittery", "long"].into_iter().zip(seconds) {
            all.push(json!({"name": name, "status": "pass", "seconds": seconds, "message": ""}));
        }
        all
    };
    folder.results_with("old.json", json!({}), &timed("a=pass b=fail c=pass d=fail e=fail f=pass", [0.5, 0.01, 10.0]));
    folder.results_with("new.json", json!({}), &timed("a=crash b=pass c=skip d=fail e=crash g=pass", [5.0, 0.5, 12.0]));
    let changes = "newly failing (1):\n  a  Pass -> Crash  why a\n\
                   fails differently (1):\n  e  Fail -> Crash  why e\n\
                   fixed (1):\n  b  Fail -> Pass  why b\n\
                   newly skipped (1):\n  c  Pass -> Skip  why c\n\
                   newly run (1):\n  g  absent -> Pass  why g\n\
                   no longer there (1):\n  f  Pass -> absent\n\
                   much slower (1):\n  slow  5.00 s, was 0.50 s\n";
    folder.run("--report old.json new.json").exits(1).says(changes).ends("5 passed, 2 failed, 1 skipped");
}

#[test]
fn a_comparison_is_green_when_nothing_got_worse() {
    let folder = Folder::new();
    for (file, index, words) in
        [("old1", 1, "a=fail"), ("old2", 2, "b=fail"), ("new1", 1, "a=fail"), ("new2", 2, "b=pass")]
    {
        shard(&folder, file, index, words);
    }
    folder.run("--report old1 old2 new1 new2").exits(0).says("From old1 + old2 to new1 + new2:\nfixed (1)");
}

#[test]
fn a_hundred_thousand_cases_are_compared_and_rendered() {
    let folder = Folder::new();
    for (file, period) in [("old.json", 20), ("new.json", 10)] {
        let case = |i| record(&format!("f{}::t{i}", i % 7), if i % period == 0 { "fail" } else { "pass" });
        folder.results_with(file, json!({}), &(0..100_000).map(case).collect::<Vec<_>>());
    }
    let outcome = folder.run("--report old.json new.json --html r.html --junit r.xml --write-baseline r.csv").exits(1);
    assert!(outcome.text.lines().count() < 200);
    outcome.ends("90000 passed, 5000 failed, 0 skipped");
    assert_eq!(folder.read("r.xml").matches("<testcase ").count(), 100_000);
    assert_eq!(folder.read("r.html").matches("\"newly failing\"").count(), 5_000);
    assert_eq!(folder.read("r.csv").matches(",Fail\n").count(), 10_000);
}
