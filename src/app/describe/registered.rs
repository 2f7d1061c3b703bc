//! Describes a test that is written in Rust.

use super::comment::Comment;
use super::rust_file::RustFile;
use super::{Description, NOT_FOUND};
use crate::Suite;
use crate::internal::Registration;
use crate::source::{KernelFolder, kernel_line};
use std::collections::BTreeSet;

/// `cases` are the names of the test's selected cases.
pub fn describe(suite: &Suite, kernels: &KernelFolder, test: &Registration, cases: &[&str]) -> Description {
    let found = RustFile::find(suite, test.file).and_then(|file| Some((file.line_of_item(test.function)?, file)));
    let comment = found.as_ref().map(|(line, file)| Comment::of_function(file.text, *line)).unwrap_or_default();
    let mut description = Description::of(&comment);
    description.remarks.extend(test.needs.iter().map(|need| format!("Needs {need}.")));
    description.remarks.extend(test.known_issue.iter().map(|issue| format!("Known issue: {issue}")));
    let location = found.as_ref().map_or(test.file.to_owned(), |(line, file)| file.at(*line));
    description.test = format!("{location} ({})", test.function);
    if let Some((_, file)) = &found {
        description.tables = locate_tables(file, &comment.tables, test, cases);
    }
    description.kernels = comment.kernels.iter().flat_map(|line| locate_kernels(kernels, line, cases)).collect();
    description
}

/// `declared` is `none`, `SPIR-V`, or a file and its kernels. `*` is the kernel that a segment of each case's name names.
fn locate_kernels(folder: &KernelFolder, declared: &str, cases: &[&str]) -> Vec<String> {
    if declared == "SPIR-V" {
        return vec!["a SPIR-V module, whose assembly is in the test".to_owned()];
    }
    let mut words = declared.split_whitespace();
    let Some(file) = words.next().filter(|&word| word != "none") else { return vec![declared.to_owned()] };
    let Ok(text) = folder.text(file) else { return vec![format!("kernels/{file} ({NOT_FOUND})")] };
    let mut names = Vec::new();
    for word in words {
        if word == "*" {
            names.extend(
                cases.iter().map(|case| {
                    case.rsplit("::").find(|segment| kernel_line(&text, segment).is_some()).unwrap_or(case)
                }),
            );
        } else {
            names.push(word);
        }
    }
    if names.is_empty() {
        return vec![format!("kernels/{file}:1")];
    }
    let lines: BTreeSet<_> = names.into_iter().map(|name| (kernel_line(&text, name), name)).collect();
    let show = |(line, name): (Option<usize>, &str)| match line {
        Some(line) => format!("kernels/{file}:{line} ({name})"),
        None => format!("kernels/{file} ({name} {NOT_FOUND})"),
    };
    lines.into_iter().map(show).collect()
}

/// The row, if the cases all have the same one, and else each table.
///
/// Each of `declared` is a function or constant, after its file if that is another than `own`.
fn locate_tables(own: &RustFile, declared: &[&str], test: &Registration, cases: &[&str]) -> Vec<String> {
    let mut tables = Vec::new();
    let mut row = None;
    for &table in declared {
        let (file, item) = match table.split_once(' ') {
            Some((path, item)) => (own.other(path), item),
            None => (Some(own.clone()), table),
        };
        let Some((start, file)) = file.and_then(|file| Some((file.line_of_item(item)?, file))) else {
            return vec![format!("{table} ({NOT_FOUND})")];
        };
        tables.push(format!("{} ({item})", file.at(start)));
        let rows: BTreeSet<_> = cases.iter().map(|case| row_of(&file, start, test, case)).collect();
        if let [Some((line, name))] = Vec::from_iter(rows)[..] {
            row.get_or_insert(format!("{} (the row of {name})", file.at(line)));
        }
    }
    row.map_or(tables, |row| vec![row])
}

/// A row has the case's first parameter, which follows the function's name or, with `unnamed_params`, the family.
fn row_of<'a>(file: &RustFile, start: usize, test: &Registration, case: &'a str) -> Option<(usize, &'a str)> {
    let mut segments = case.split("::").skip(1);
    let name = segments.next()?;
    let parameter = segments.next().filter(|_| name == test.function);
    parameter.into_iter().chain([name]).find_map(|name| Some((file.line_of_row(name, start)?, name)))
}
