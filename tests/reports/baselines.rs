//! Baselines, skip lists and flake lists.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};

use serde_json::json;

use crate::folder::{Folder, record};

#[test]
fn each_kind_of_unexpected_result_is_told_apart() {
    let folder = Folder::new();
    for (entry, status, kind) in [
        ("", "fail", "new failure"),
        ("a,Pass", "crash", "new failure"),
        ("a,Skip", "timeout", "new failure"),
        ("a,Fail", "crash", "changed failure"),
        ("a,Crash", "timeout", "changed failure"),
        ("a,Fail", "pass", "unexpected pass"),
        ("", "flake", "unlisted flake"),
        ("a,Fail", "flake", "unlisted flake"),
        ("a,Fail", "skip", "newly skipped"),
        ("a,Pass", "skip", "newly skipped"),
    ] {
        folder.write("base.csv", entry);
        folder.results("run.json", &format!("a={status} b=pass"));
        let outcome = folder.run("--report run.json --baseline base.csv").exits(1);
        outcome.says(&format!("{kind} (1):")).ends("1 passed, 1 failed, 0 skipped");
    }
}

#[test]
fn expected_failures_are_green_but_not_passes() {
    let folder = Folder::new();
    folder.write("base.csv", "a,Fail\nb,Crash\nc,Timeout\nd,Flake\ne,Flake\nf,Skip\n");
    folder.results("run.json", "a=fail b=crash c=timeout d=fail e=pass f=skip");
    let outcome = folder.run("--report run.json --baseline base.csv").exits(0);
    outcome.says("known failure (3)").says("known flake (1)").ends("1 passed, 0 failed, 1 skipped");
}

#[test]
fn entries_without_a_result_are_reported_with_their_line() {
    let folder = Folder::new();
    folder.write("base.csv", "# cause\nA,Fail\n");
    folder.results("run.json", "a=pass");
    folder.run("--report run.json --baseline base.csv").exits(0).says("base.csv:2: A");
}

#[test]
fn baselines_read_the_same_however_they_were_saved() {
    let folder = Folder::new();
    folder.results("run.json", "f::a=fail f::b=crash");
    let utf16 = "\u{feff}f::a,Fail\r\nf::b,Crash\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        "\u{feff}f::a,Fail\r\nf::b,Crash",
        "# cause\rf::a,Fail\rf::b,Crash\r",
        "\n  f::a , FAIL  # cause, with a comma\n\n\tf::b,crash\nf::b,Crash\n",
        "name;status\n\"# cause, quoted\";\n\"f::a\";\"Fail\"\n;\nf::b;Crash\n",
        "f::a,ExpectedFail,0.25\nf::b,UnexpectedImprovement(Crash),1e-3\n",
    ];
    for bytes in texts.map(Vec::from).into_iter().chain([utf16]) {
        folder.write("base.csv", bytes);
        folder.run("--report run.json --baseline base.csv").exits(0).says("known failure (2)");
    }
}

#[test]
fn a_bad_line_is_refused_with_its_place() {
    let folder = Folder::new();
    folder.results("run.json", "a=pass");
    for (option, text, cause) in [
        ("baseline", "# cause\na,Broken\n", "\"Broken\" is not a status"),
        ("baseline", "\na Fail\n", "expected `name,Status`"),
        ("baseline", "a,Fail\na,Crash\n", "a is Crash here but Fail on line 1"),
        ("write-baseline", "\nnot a baseline\n", "expected `name,Status`"),
        ("skips", "fine\n(open\n", "regex parse error"),
        ("flakes", "\n*glob\n", "regex parse error"),
    ] {
        folder.write("list", text);
        folder.run(&format!("--report run.json --{option} list")).exits(2).says(&format!("list:2: {cause}"));
        assert_eq!(folder.read("list"), text);
    }
}

#[test]
fn lists_hold_regular_expressions() {
    let folder = Folder::new();
    folder.results("run.json", "f::race1=flake f::race2=crash f::race3=pass f::slow=timeout g::f::slow=fail");
    folder.write("flakes", "\u{feff}# races\r\n race\\d \r\n\r\n");
    folder.write("skips", "^f::slow$ # minutes\n");
    let outcome = folder.run("--report run.json --flakes flakes --skips skips").exits(1);
    outcome.says("known flake (2)").says("1  in the skip list").ends("1 passed, 1 failed, 1 skipped");
}

#[test]
fn what_used_to_run_may_be_required_to_run() {
    let folder = Folder::new();
    folder.results("before.json", "a=pass b=skip c=pass d=pass");
    folder.results("run.json", "a=skip b=skip c=pass d=skip");
    folder.write("skips", "d");
    folder.run("--report run.json").exits(0);
    let outcome = folder.run("--report run.json --require-ran before.json --skips skips").exits(1);
    outcome.says("newly skipped (1):\n  SKIP    a\n").ends("1 passed, 1 failed, 2 skipped");
}

#[test]
fn rewriting_keeps_comments_and_what_did_not_run() {
    let folder = Folder::new();
    let before = "# One cause.\nsame,Fail\nfixed,Fail\nunselected,Crash\n\n# Another.\nchanged,Fail  # note\nracy,Flake\nlisted,Fail\n";
    folder.write("base.csv", before);
    folder.write("skips", "listed");
    folder.write("flakes", "wobbly");
    folder
        .results("run.json", "z=fail same=fail fixed=pass changed=crash racy=pass listed=pass wobbly=fail new=timeout");
    let lists = "--report run.json --skips skips --flakes flakes";
    let after = "# One cause.\nsame,Fail\nunselected,Crash\n\n# Another.\n# note\nchanged,Crash\nracy,Flake\nlisted,Fail\n\n\
                 # Cause not yet recorded. Harm: wrong result; z\nz,Fail\n\n\
                 # Cause not yet recorded. Harm: crash or hang; new\nnew,Timeout\n";

    folder.run(&format!("{lists} --baseline base.csv --write-baseline copy.csv")).exits(1);
    assert_eq!([folder.read("base.csv"), folder.read("copy.csv")], [before, after]);
    for exit in [1, 0] {
        folder.run(&format!("{lists} --baseline base.csv --write-baseline base.csv")).exits(exit);
        assert_eq!(folder.read("base.csv"), after);
    }
}

#[test]
fn rewriting_replaces_the_file_behind_a_link_in_one_step() {
    let folder = Folder::new();
    folder.results("run.json", "a=crash");
    folder.write("real.csv", "a,Fail\r\n");
    fs::set_permissions(folder.path("real.csv"), Permissions::from_mode(0o640)).unwrap();
    symlink("real.csv", folder.path("link.csv")).unwrap();
    fs::hard_link(folder.path("real.csv"), folder.path("old.csv")).unwrap();

    folder.run("--report run.json --write-baseline link.csv").exits(1);
    assert_eq!([folder.read("real.csv"), folder.read("old.csv")], ["a,Crash\r\n", "a,Fail\r\n"]);
    assert_eq!(fs::metadata(folder.path("real.csv")).unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn a_name_cannot_smuggle_an_entry_into_a_baseline() {
    let folder = Folder::new();
    folder.results_with("run.json", json!({}), &[record("other,Crash\na", "fail")]);
    folder.run("--report run.json --write-baseline base.csv").exits(2).says("cannot hold the name");
    assert!(!folder.path("base.csv").exists());
}
