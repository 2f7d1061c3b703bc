//! Shows the rule that a test checks: its doc comment, from the sources in the binary.

use super::Suite;
use super::catalog::{Catalog, Entry, Origin};
use super::selection::{by_test, test_of};
use crate::internal::Registration;
use std::fmt::Write;
use std::path::Path;

pub fn cases(suite: &Suite, catalog: &Catalog, entries: &[Entry]) -> String {
    let mut text = String::new();
    for cases in by_test(entries) {
        let _ = match cases[..] {
            [case] => writeln!(text, "{}", case.name),
            _ => writeln!(text, "{} ({} cases)", test_of(&cases[0].name), cases.len()),
        };
        for file in cases.chunk_by(|a, b| a.group == b.group) {
            if let Origin::File(case) = &file[0].origin {
                text.extend(catalog.files.describe(case).iter().map(|line| format!("    {line}\n")));
            }
        }
        let mut tests: Vec<&Registration> =
            cases.iter().filter_map(|case| Some(catalog.registered(&case.name)?.registration)).collect();
        tests.dedup_by_key(|test| test.function);
        for test in tests {
            let doc = source_of(suite, test).map_or(Vec::new(), |source| doc_comment(source, test.function));
            let needs = test.needs.iter().map(|need| format!("Needs {need}."));
            let issue = test.known_issue.iter().map(|issue| format!("Known issue: {issue}"));
            for line in
                doc.into_iter().map(str::to_owned).chain(needs).chain(issue).chain([format!("In {}.", test.file)])
            {
                let _ = writeln!(text, "    {line}");
            }
        }
    }
    text
}

/// `file!()` has leading folders that the embedded paths lack.
fn source_of(suite: &Suite, test: &Registration) -> Option<&'static str> {
    let path = Path::new(test.file);
    let mut tails = (0..path.iter().count()).map(|skip| path.iter().skip(skip).collect::<std::path::PathBuf>());
    tails.find_map(|tail| suite.tests.get_file(tail))?.contents_utf8()
}

fn doc_comment<'a>(source: &'a str, function: &str) -> Vec<&'a str> {
    let above = source.find(&format!("fn {function}(")).map_or("", |start| &source[..start]);
    let whole_lines = above.rsplit_once('\n').map_or("", |(lines, _)| lines);
    let lines = whole_lines.lines().rev().map(str::trim).skip_while(|line| line.starts_with("#["));
    let mut doc: Vec<&str> = lines.map_while(|line| line.strip_prefix("///")).map(str::trim).collect();
    doc.reverse();
    doc
}
