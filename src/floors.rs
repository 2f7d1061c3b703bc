//! Keeps each floor from using one above it, also through a name that the crate's root passes on.

use regex::bytes::RegexBuilder;
use std::collections::HashMap;
use std::path::Path;
use walkdir::WalkDir;

/// The top-level modules of each floor, from the ground up.
const FLOORS: [&[&str]; 7] = [
    &["model", "exit", "text"],
    &["cl"],
    &["case", "source"],
    &["kernel_file", "generate", "sequence", "shrink"],
    &["runner"],
    &["report", "repro"],
    &["app"],
];

fn floor_of(module: &str) -> Option<usize> {
    FLOORS.iter().position(|modules| modules.contains(&module))
}

/// The groups of each match, in code without its comments.
fn matches(pattern: &str, code: &str) -> Vec<Vec<String>> {
    let code: Vec<&str> = code.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    let (pattern, code) = (RegexBuilder::new(pattern).unicode(false).build().unwrap(), code.join("\n"));
    let text = |group: regex::bytes::Match| String::from_utf8_lossy(group.as_bytes()).into_owned();
    pattern.captures_iter(code.as_bytes()).map(|found| found.iter().skip(1).flatten().map(text).collect()).collect()
}

/// The first segment of each path that starts at the root, in a file `depth` modules below it.
fn uses_from_root(code: &str, depth: usize) -> Vec<String> {
    let root = format!(r"(?:[^$]\bcrate::|[^:](?:super::){{{depth}}})(\w+|\{{[^;]*;)");
    let first_segments = |paths: &str| matches(r"(?:^|[{,])\s*(\w+)", &without_inner_lists(paths)).concat();
    matches(&root, code).concat().iter().flat_map(|paths| first_segments(paths)).collect()
}

fn without_inner_lists(paths: &str) -> String {
    let mut depth = 0;
    let is_outer = |c: &char| {
        depth += i32::from(*c == '{') - i32::from(*c == '}');
        depth <= 1
    };
    paths.chars().filter(is_outer).collect()
}

#[test]
fn paths_from_the_root_are_found_however_they_are_written() {
    let code =
        "\nuse crate::{Test, cl::{a, b},\n call};\n// crate::no\nf(super::super::app::g(), super::no, $crate::no);";
    assert_eq!(uses_from_root(code, 2), ["Test", "cl", "call", "app"]);
}

#[test]
fn no_floor_uses_one_above_it() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut files = Vec::new();
    for path in WalkDir::new(&root).into_iter().map(|entry| entry.unwrap().into_path()) {
        let inner = path.strip_prefix(&root).unwrap().with_extension("");
        let modules: Vec<String> =
            inner.iter().map(|it| it.to_string_lossy().into()).filter(|it| it != "mod").collect();
        if path.extension().is_some_and(|it| it == "rs") && !["lib", "floors"].contains(&modules[0].as_str()) {
            files.push((modules, std::fs::read_to_string(&path).unwrap()));
        }
    }

    let mut homes: HashMap<String, String> = HashMap::new();
    for export in matches(r"pub use (?:crate::)?(\w+)::([^;]*);", include_str!("lib.rs")) {
        homes.extend(matches(r"(\w+)", &export[1]).concat().into_iter().map(|name| (name, export[0].clone())));
    }
    for (modules, code) in &files {
        let macros = matches(r"#\[macro_export\]\s*macro_rules! (\w+)", code).concat();
        homes.extend(macros.into_iter().map(|name| (name, modules[0].clone())));
    }

    let mut upward = Vec::new();
    for (modules, code) in &files {
        let own = floor_of(&modules[0]).unwrap_or_else(|| panic!("{} is on no floor", modules[0]));
        // In a file's tests, `super` is the file itself.
        let (code, tests) = code.split_once("#[cfg(test)]\nmod tests {").unwrap_or((code, ""));
        for name in [uses_from_root(code, modules.len()), uses_from_root(tests, modules.len() + 1)].concat() {
            if floor_of(&name).or_else(|| floor_of(homes.get(&name)?)).is_some_and(|floor| floor > own) {
                upward.push(format!("{} uses {name}", modules.join("::")));
            }
        }
    }
    assert!(upward.is_empty(), "{upward:#?}");
}
