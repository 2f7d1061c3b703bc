//! The ways of building one kernel that send it down different paths in a compiler.

use cl_utest::{Named, Need, Result, Source, Test, Version};

#[derive(Clone, Copy, PartialEq)]
pub enum Build {
    Plain,
    Unoptimised,
    /// Some drivers treat this differently from no `-cl-std` at all.
    Cl12,
    Newest,
}

impl Build {
    /// Adds the options, or skips if the device lacks the language.
    pub fn apply(self, t: &Test, source: Source) -> Result<Source> {
        match self {
            Self::Plain => Ok(source),
            Self::Unoptimised => Ok(source.option("-cl-opt-disable")),
            Self::Cl12 => t.require(Need::Language(1, 2)).map(|()| source.language(Version(1, 2))),
            Self::Newest => t.require(Need::Language(2, 0)).map(|()| source.newest_language()),
        }
    }
}

impl Named for Build {
    fn name(&self) -> String {
        let name = match self {
            Self::Plain => "no_options",
            Self::Unoptimised => "unoptimised",
            Self::Cl12 => "cl1.2",
            Self::Newest => "newest_language",
        };
        name.into()
    }
}
