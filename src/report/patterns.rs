//! Skip and flake lists: a regular expression on each line, found anywhere in a name.

use std::path::PathBuf;

use regex::bytes::{RegexBuilder, RegexSet, RegexSetBuilder};

use super::files::error_at;
use crate::exit::Fatal;
use crate::text::{read_text, without_comment};

/// Room for lists of thousands of names; with less, matching slows with the length of the list.
const MAX_COMPILED_BYTES: usize = 1 << 28;

#[derive(Default)]
pub struct Patterns(RegexSet);

impl Patterns {
    pub fn read(paths: &[PathBuf]) -> Result<Self, Fatal> {
        let mut patterns = Vec::new();
        for path in paths {
            for (line, number) in read_text(path)?.lines().zip(1..) {
                let pattern = without_comment(line);
                if pattern.is_empty() {
                    continue;
                }
                // Alone first, since a set does not say which of its members is at fault.
                RegexBuilder::new(pattern).unicode(false).build().map_err(|cause| error_at(path, number, cause))?;
                patterns.push(pattern.to_owned());
            }
        }
        let set = RegexSetBuilder::new(patterns)
            .unicode(false)
            .size_limit(MAX_COMPILED_BYTES)
            .dfa_size_limit(MAX_COMPILED_BYTES)
            .build();
        set.map(Self).map_err(|cause| Fatal::usage(format!("the skip or flake list is too large: {cause}")))
    }

    pub fn matches(&self, name: &str) -> bool {
        self.0.is_match(name.as_bytes())
    }
}
