//! Finds the templates in a kernel file.

use std::sync::Arc;

const MARKER: &str = "// template:";

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Template {
    pub text: Arc<str>,
    /// The line of the file where `text` starts.
    pub line: usize,
    /// What it declares at file scope, besides its kernel.
    pub names: Vec<String>,
}

/// The text above the first template, and the template of this kernel.
pub fn find(file: &str, kernel: &str) -> Option<(Arc<str>, Template)> {
    let lines: Vec<&str> = file.split_inclusive('\n').collect();
    let words = |index: usize| lines[index].trim_start().strip_prefix(MARKER).map(str::split_whitespace);
    let mut markers = (0..lines.len()).filter(|&index| words(index).is_some()).peekable();
    let first = *markers.peek()?;
    let start = markers.find(|&index| words(index).and_then(|mut words| words.next()) == Some(kernel))?;
    let end = markers.next().unwrap_or(lines.len());
    let template = Template {
        text: lines[start + 1..end].concat().into(),
        line: start + 2,
        names: words(start)?.skip(1).map(Into::into).collect(),
    };
    Some((lines[..first].concat().into(), template))
}
