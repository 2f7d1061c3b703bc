//! Keeps the manual's list of what is not covered complete, by OpenCL's headers and the drivers' extensions.
//!
//! A name counts as covered if the suite's code has it. Whether a case runs on a device is for that run's summary to say.

use regex::bytes::RegexBuilder;
use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use walkdir::WalkDir;

const HEADERS: &str = "/usr/include/CL";
/// These name every function or extension, and test none of them.
const MERE_LISTS: [&str; 4] = [
    "src/cl/functions/table.rs",
    "utests/extension/functions.rs",
    "utests/extension/lists.rs",
    "utests/extension/macros.rs",
];

fn found(pattern: &str, text: &str) -> BTreeSet<String> {
    let pattern = RegexBuilder::new(pattern).unicode(false).multi_line(true).build().unwrap();
    pattern.captures_iter(text.as_bytes()).map(|groups| String::from_utf8_lossy(&groups[1]).into_owned()).collect()
}

fn read(path: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path))
        .unwrap_or_else(|error| panic!("{path}: {error}"))
}

/// The files of a folder, one after another.
fn text_under(folder: &str) -> String {
    let files = WalkDir::new(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).into_iter().map(Result::unwrap);
    let files =
        files.filter(|file| file.file_type().is_file() && !MERE_LISTS.iter().any(|list| file.path().ends_with(list)));
    files.map(|file| fs::read_to_string(file.path()).unwrap()).collect()
}

/// The words of the code in these folders, without its comments.
fn words_under(folders: &[&str]) -> BTreeSet<String> {
    let text: String = folders.iter().map(|folder| text_under(folder)).collect();
    let code: Vec<&str> = text.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    found(r"\b((?:cl|CL_)\w+)", &code.join("\n"))
}

/// Each of `names` is either covered or listed. An entry that ends in `*` stands for a vendor's other extensions.
#[track_caller]
fn assert_accounted_for(names: &BTreeSet<String>, covered: &BTreeSet<String>) {
    assert!(names.len() > 50, "the headers have changed their form: {names:?}");
    let manual = read("docs/coverage.md");
    let listed = found(r"`(\w+\*?)`", manual.split_once("### By name").expect("the manual has the list").1);
    let is_listed = |name: &String| {
        listed.contains(name)
            || listed.iter().filter_map(|entry| entry.strip_suffix('*')).any(|it| name.starts_with(it))
    };
    let missing: Vec<_> = names.difference(covered).filter(|name| !is_listed(name)).collect();
    let stale: Vec<_> = names.intersection(covered).filter(|name| listed.contains(*name)).collect();
    assert!(missing.is_empty() && stale.is_empty(), "in docs/coverage.md, add {missing:?} and remove {stale:?}");
}

#[test]
fn every_core_function_is_called_or_listed() {
    let mut functions = found(r"^(cl[A-Z]\w+)\(", &read(&format!("{HEADERS}/cl.h")));
    functions.extend(found(r"fn (cl\w+)\(", &read(MERE_LISTS[0])));
    assert_accounted_for(&functions, &words_under(&["utests", "src/cl"]));
}

#[test]
fn every_core_error_code_is_expected_or_listed() {
    let mut codes = found(r"^#define (CL_\w+) +-\d+$", &read(&format!("{HEADERS}/cl.h")));
    // That one is the status of a build.
    codes.remove("CL_BUILD_IN_PROGRESS");
    assert_accounted_for(&codes, &words_under(&["utests"]));
}

#[test]
fn every_extension_is_tested_or_listed() {
    let mut extensions = found(r"^#define (cl_\w+) +1$", &text_under(HEADERS));
    let baselines = text_under("baselines");
    let capabilities: Vec<&str> = baselines.lines().filter(|line| line.starts_with("#@ capabilities:")).collect();
    extensions.extend(found(r" (cl_\w+)", &capabilities.join("\n")));
    assert_accounted_for(&extensions, &words_under(&["utests"]));
}
