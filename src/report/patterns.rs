//! Skip and flake lists: a regular expression on each line, found anywhere in a name.

use std::collections::BTreeSet;
use std::path::PathBuf;

use regex::bytes::{RegexBuilder, RegexSet, RegexSetBuilder};

use super::files::error_at;
use crate::exit::Fatal;
use crate::model::Route;
use crate::text::{read_text, without_comment};

/// Room for lists of thousands of names; with less, matching slows with the length of the list.
const MAX_COMPILED_BYTES: usize = 1 << 28;

#[derive(Default)]
pub struct Patterns {
    set: RegexSet,
    /// The file and line of each.
    places: Vec<String>,
}

impl Patterns {
    /// `carried` is the name and the text of a list that is no file.
    pub fn read(paths: &[PathBuf], carried: Option<(PathBuf, String)>) -> Result<Self, Fatal> {
        let files = paths.iter().map(|path| Ok((path.clone(), read_text(path)?)));
        let (mut patterns, mut places) = (Vec::new(), Vec::new());
        for list in files.chain(carried.map(Ok::<_, Fatal>)) {
            let (path, text) = &list?;
            for (line, number) in text.lines().zip(1..) {
                let pattern = without_comment(line);
                if pattern.is_empty() {
                    continue;
                }
                // Alone first, since a set does not say which of its members is at fault.
                RegexBuilder::new(pattern).unicode(false).build().map_err(|cause| error_at(path, number, cause))?;
                patterns.push(pattern.to_owned());
                places.push(format!("{}:{number}", path.display()));
            }
        }
        let set = RegexSetBuilder::new(patterns)
            .unicode(false)
            .size_limit(MAX_COMPILED_BYTES)
            .dfa_size_limit(MAX_COMPILED_BYTES)
            .build();
        set.map(|set| Self { set, places })
            .map_err(|cause| Fatal::usage(format!("the skip or flake list is too large: {cause}")))
    }

    pub fn is_empty(&self) -> bool {
        self.places.is_empty()
    }

    /// A line that matches a case's ordinary name holds on every route.
    pub fn matches_any<'a>(&self, names: impl Iterator<Item = &'a str>) -> bool {
        !self.is_empty()
            && names.flat_map(|name| [name, Route::ordinary(name)]).any(|name| self.set.is_match(name.as_bytes()))
    }

    /// The place and the text of each line that matches none of these names.
    pub fn unmatched(&self, mut names: impl Iterator<Item = String>) -> Vec<String> {
        let mut unused = BTreeSet::from_iter(0..self.places.len());
        while !unused.is_empty()
            && let Some(name) = names.find(|name| self.set.is_match(name.as_bytes()))
        {
            self.set.matches(name.as_bytes()).iter().for_each(|index| _ = unused.remove(&index));
        }
        unused.iter().map(|&index| format!("{}: {}", self.places[index], self.set.patterns()[index])).collect()
    }
}
