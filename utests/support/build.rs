//! The ways of building one kernel that send it down different paths in a compiler.

use super::languages::Languages;
use cl_utest::{Named, Need, Outcome, Result, Source, Stop, Test, Version};

#[derive(Clone, Copy, PartialEq)]
pub enum Build {
    Plain,
    Unoptimised,
    /// Some drivers treat even `-cl-std=CL1.2` differently from no `-cl-std` at all.
    Language(Version),
    Newest,
}

impl Build {
    /// Adds the options, or skips if the device lacks the language.
    pub fn apply(self, t: &Test, source: Source) -> Result<Source> {
        self.require(t)?;
        Ok(self.add_options(source))
    }

    /// `usual`, unless the build names a version itself.
    pub fn languages(self, usual: Languages) -> Languages {
        if matches!(self, Self::Plain | Self::Unoptimised) { usual } else { Languages::AS_WRITTEN }
    }

    /// For a case that runs whatever language is the device's newest.
    pub fn add_options(self, source: Source) -> Source {
        match self {
            Self::Plain => source,
            Self::Unoptimised => source.option("-cl-opt-disable"),
            Self::Language(version) => source.language(version),
            Self::Newest => source.newest_language(),
        }
    }

    fn require(self, t: &Test) -> Outcome {
        match self {
            Self::Plain | Self::Unoptimised => Ok(()),
            // A later version brings 1.x with it, but a device with 3.0 may lack 2.0.
            Self::Language(Version(1, minor)) => t.require(Need::Language(1, minor)),
            Self::Language(version) if t.device().languages.contains(&version) => Ok(()),
            Self::Language(version) => Err(Stop::skip(format!("needs OpenCL C {version}"))),
            Self::Newest => t.require(Need::Language(2, 0)),
        }
    }
}

impl Named for Build {
    fn name(&self) -> String {
        match self {
            Self::Plain => "no_options".into(),
            Self::Unoptimised => "unoptimised".into(),
            Self::Language(version) => version.name(),
            Self::Newest => "newest_language".into(),
        }
    }
}
