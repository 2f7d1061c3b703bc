//! The terminal, JUnit, and outputs that cannot be written.

use serde_json::json;

use crate::folder::{Folder, HOSTILE, record};

#[test]
fn a_failure_is_printed_with_the_drivers_output_and_its_command() {
    let folder = Folder::new();
    let failure = json!({
        "name": "f::a", "status": "crash", "seconds": 1.5, "message": "SIGSEGV\nin the build",
        "output": "oops\r\n\u{1b}[2J0 failed\n", "rerun": "run_utests f::a",
    });
    folder.results_with("run.json", json!({}), &[failure]);
    let block = "CRASH   f::a (1.50 s)\n    SIGSEGV\n    in the build\n    driver output:\n    | oops\n    \
                 | \\u{1b}[2J0 failed\n    rerun: run_utests f::a\n";
    folder.run("--report run.json").exits(1).says(block);
}

#[test]
fn passes_are_listed_only_when_few_or_asked_for() {
    let folder = Folder::new();
    for (cases, option, listed) in [(3, "", 3), (30, "", 0), (30, " -v", 30)] {
        let passes: Vec<_> = (0..cases).map(|i| record(&format!("t{i}"), "pass")).collect();
        folder.results_with("run.json", json!({}), &passes);
        assert_eq!(folder.run(&format!("--report run.json{option}")).exits(0).text.matches("PASS").count(), listed);
    }
}

#[test]
fn skips_are_grouped_by_reason_and_are_no_passes() {
    let folder = Folder::new();
    let skip = |name, reason| json!({"name": name, "status": "skip", "seconds": 0, "message": reason});
    folder.results_with("run.json", json!({}), &[skip("a", "no fp16"), skip("b", "no images"), skip("c", "no images")]);
    let outcome = folder.run("--report run.json").exits(125);
    outcome.says("      2  no images\n      1  no fp16\n").ends("0 passed, 0 failed, 3 skipped");
}

#[test]
fn a_closed_pipe_changes_neither_the_files_nor_the_exit_status() {
    let folder = Folder::new();
    folder.results("run.json", "a=fail");
    let (_, nobody_reads) = std::io::pipe().unwrap();
    let status = folder.command("--report run.json --junit r.xml").stdout(nobody_reads).status().unwrap();
    assert_eq!(status.code(), Some(1));
    assert!(folder.read("r.xml").contains("<failure"));
}

#[test]
fn an_unwritable_output_is_refused_first_and_a_full_disk_is_an_error() {
    let folder = Folder::new();
    folder.results("run.json", "a=fail");
    for option in ["json", "junit", "html", "write-baseline"] {
        for path in ["no/such/folder", ".", "new/"] {
            let outcome =
                folder.run(&format!("--report run.json --{option} {path}")).exits(2).says("cannot be written");
            assert!(!outcome.text.contains("FAIL"), "{}", outcome.text);
        }
        folder.run(&format!("--report run.json --{option} /dev/full")).exits(2).says("No space left");
    }
}

#[test]
fn an_output_never_overwrites_another_options_file() {
    let folder = Folder::new();
    folder.results("run.json", "a=fail");
    folder.write("base.csv", "a,Fail\n");
    for options in ["--html ./run.json", "--baseline base.csv --json base.csv", "--junit out --html out"] {
        folder.run(&format!("--report run.json {options}")).exits(2).says("another option uses this file");
    }
    folder.run("--report run.json --baseline base.csv").exits(0);
}

#[test]
fn junit_fails_only_what_is_unexpected() {
    let folder = Folder::new();
    folder.results("run.json", "f::ok=pass f::known=fail f::fixed=pass g::new=fail g::dead=crash g::absent=skip");
    folder.write("base.csv", "f::known,Fail\nf::fixed,Fail\n");
    folder.run("--report run.json --baseline base.csv --junit r.xml").exits(1);
    let xml = folder.read("r.xml");
    let document = roxmltree::Document::parse(&xml).unwrap();
    let cases = document.descendants().filter(|node| node.has_tag_name("testcase")).map(|case| {
        let outcome = case.first_element_child().map_or("", |child| child.tag_name().name());
        format!("{} {} {outcome}", case.attribute("classname").unwrap(), case.attribute("name").unwrap())
    });
    let expected = [
        "f f::fixed failure",
        "f f::known skipped",
        "f f::ok ",
        "g g::absent skipped",
        "g g::dead error",
        "g g::new failure",
    ];
    assert_eq!(cases.collect::<Vec<_>>(), expected);
    let totals = ["tests", "failures", "errors"].map(|name| document.root_element().attribute(name).unwrap());
    assert_eq!(totals, ["6", "2", "1"]);
}

#[test]
fn hostile_text_stays_text() {
    let folder = Folder::new();
    let mut failure = record(HOSTILE, "fail");
    (failure["output"], failure["rerun"]) = (json!(HOSTILE), json!(HOSTILE));
    let skip = record(&format!("{HOSTILE}\n2"), "skip");
    folder.results_with("run.json", json!({"device": HOSTILE, "driver": HOSTILE}), &[failure, skip]);

    let outcome = folder.run("--report run.json --junit r.xml --html r.html").exits(1);
    assert!(!outcome.text.contains(|c: char| (c.is_control() && c != '\n') || c == '\u{202e}'), "{:?}", outcome.text);
    let xml = folder.read("r.xml");
    let document = roxmltree::Document::parse(&xml).unwrap();
    let failure = document.descendants().find(|node| node.has_tag_name("failure")).unwrap();
    assert!(failure.text().unwrap().starts_with("why </script><img src=x>]]>&amp;\"'\\u{1b}[2J"));
    let page = folder.read("r.html");
    assert_eq!(["</script>", "<img", "<!--"].map(|markup| page.matches(markup).count()), [2, 0, 0]);
}
