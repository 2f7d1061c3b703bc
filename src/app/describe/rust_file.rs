//! Finds functions, tables and rows in the Rust sources that the binary carries.

use crate::Suite;
use std::path::{Path, PathBuf};

#[derive(Clone)]
pub struct RustFile<'a> {
    suite: &'a Suite,
    /// The leading folders that `file!()` has and the embedded paths lack.
    root: PathBuf,
    path: PathBuf,
    pub text: &'static str,
}

impl<'a> RustFile<'a> {
    /// `file` is as `file!()` gives it.
    pub fn find(suite: &'a Suite, file: &str) -> Option<Self> {
        let folders = || Path::new(file).iter();
        (0..folders().count())
            .find_map(|depth| Self::open(suite, folders().take(depth).collect(), folders().skip(depth).collect()))
    }

    /// Another file, by its path from the folder of the tests.
    pub fn other(&self, path: &str) -> Option<Self> {
        Self::open(self.suite, self.root.clone(), path.into())
    }

    fn open(suite: &'a Suite, root: PathBuf, path: PathBuf) -> Option<Self> {
        let text = suite.tests.get_file(&path)?.contents_utf8()?;
        Some(Self { suite, root, path, text })
    }

    /// The line, from 1, of the function or constant of this name.
    pub fn line_of_item(&self, name: &str) -> Option<usize> {
        let starts = [format!("fn {name}("), format!("fn {name}<"), format!("const {name}:")];
        let declares =
            |line: &str| !line.trim_start().starts_with("//") && starts.iter().any(|start| line.contains(start));
        let declarations = (1..).zip(self.text.lines()).filter(|(_, line)| declares(line));
        // A method may have the same name, and is indented further.
        declarations.min_by_key(|(_, line)| line.len() - line.trim_start().len()).map(|(number, _)| number)
    }

    /// The first line from `start` on that has `name` as a string literal.
    pub fn line_of_row(&self, name: &str, start: usize) -> Option<usize> {
        let literal = format!("\"{name}\"");
        (1..).zip(self.text.lines()).skip(start - 1).find(|(_, line)| line.contains(&literal)).map(|(number, _)| number)
    }

    pub fn at(&self, line: usize) -> String {
        format!("{}:{line}", self.root.join(&self.path).display())
    }
}
