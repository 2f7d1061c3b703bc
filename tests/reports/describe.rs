//! `--describe` leads from every case to its kernel and to the specification.

use crate::folder::Folder;
use std::fs;
use std::path::Path;

fn describe(selection: &str) -> String {
    Folder::new().run(&format!("--describe {selection}")).exits(0).text
}

fn values<'a>(description: &'a str, label: &'a str) -> impl Iterator<Item = &'a str> {
    description.lines().filter_map(move |line| Some(line.trim_start().strip_prefix(label)?.trim_start()))
}

/// Each test's name, and the lines under it.
fn tests(text: &str) -> Vec<(&str, String)> {
    let mut tests: Vec<(&str, String)> = Vec::new();
    for line in text.lines() {
        match line.split(' ').next() {
            Some("") | None => tests.last_mut().unwrap().1 += &format!("{line}\n"),
            Some(name) => tests.push((name, String::new())),
        }
    }
    tests
}

/// The file of `FILE:LINE (NAME)`.
fn read(location: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(location.split(':').next().unwrap())).unwrap()
}

fn line_at(location: &str) -> String {
    let number: usize = location.split([':', ' ']).nth(1).unwrap().parse().unwrap();
    read(location).lines().nth(number - 1).unwrap().to_owned()
}

#[test]
fn every_test_names_its_kernels_and_a_section_of_the_specification() {
    let mut faults = String::new();
    for (name, lines) in tests(&describe("-a")) {
        for description in lines.split("\n\n") {
            let has = |label| values(description, label).next().is_some();
            let has_links = values(description, "Spec:").all(|section| section.contains("<https://"));
            if !has("Kernel:") || !has("Spec:") || !has_links || description.contains("not found)") {
                faults += &format!("{name}\n{description}\n");
            }
        }
    }
    assert!(faults.is_empty(), "a declaration is missing or leads nowhere; see docs/writing-tests.md:\n{faults}");
}

#[test]
fn a_search_for_the_name_of_a_test_finds_its_function_or_its_table() {
    let text = describe("-a");
    let is_unfound = |(name, lines): &(&str, String)| {
        let word = name.split("::").nth(1).unwrap();
        let mut locations = values(lines, "Test:").chain(values(lines, "Table:"));
        // A route's cases are those of a test that is described under its own name too.
        !name.starts_with("generated::seed")
            && !name.starts_with("sequence::seed")
            && !name.starts_with("via::")
            && !locations.any(|location| location.contains(word) || read(location).contains(word))
    };
    let unfound: Vec<&str> = tests(&text).into_iter().filter(is_unfound).map(|(name, _)| name).collect();
    assert!(unfound.is_empty(), "name these on a `Covers:` line of their test: {unfound:?}");
}

#[test]
fn a_case_leads_to_its_own_lines() {
    let line = |case: &str, label| {
        let description = describe(case);
        let locations: Vec<&str> = values(&description, label).collect();
        assert_eq!(locations.len(), 1, "{description}");
        line_at(locations[0])
    };
    let snippet = "compiler::loops::long_body::uniform";
    assert!(line(snippet, "Test:").starts_with("fn loops("));
    assert!(line(snippet, "Table:").contains("Snippet::new(\"long_body\""));
    assert!(line(snippet, "Kernel:").starts_with("kernel void long_body("));
    assert!(line("builtin::mul_hi::int", "Table:").contains("(\"mul_hi\", 2,"));
    assert!(line("subgroup::reduce_add::int::full", "Kernel:").contains("kernel void straight("));
    let in_file = "ndrange::chosen_groups_cover_range::prime";
    assert_eq!(line(in_file, "Test:"), "[test]");
    assert!(line(in_file, "Kernel:").contains("kernel void count_visit("));
}
