//! Versions of OpenCL, of OpenCL C and of extensions.

use serde::{Deserialize, Serialize};
use std::fmt;

/// An OpenCL or OpenCL C version: major and minor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Version(pub u32, pub u32);

impl Version {
    /// Finds the first `major.minor` word, as in "OpenCL C 1.2 PoCL".
    pub(crate) fn within(text: &str) -> Option<Self> {
        text.split_whitespace().find_map(|word| {
            let (major, minor) = word.split_once('.')?;
            Some(Self(major.parse().ok()?, minor.parse().ok()?))
        })
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.0, self.1)
    }
}

/// An extension's revision: major, minor and patch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Revision(pub u32, pub u32, pub u32);

impl Revision {
    /// From a `cl_version`.
    pub(crate) fn unpacked(packed: u32) -> Self {
        Self(packed >> 22, packed >> 12 & 0x3ff, packed & 0xfff)
    }
}

impl fmt::Display for Revision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}.{}", self.0, self.1, self.2)
    }
}
