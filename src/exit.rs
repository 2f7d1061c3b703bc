//! The exit statuses, and the errors that end a run before it has results.

use std::path::Path;

/// The process's exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    AsExpected = 0,
    Unexpected = 1,
    /// Wrong usage, an unreadable input or an unwritable output.
    Usage = 2,
    /// `git bisect run` reads this one as "skip".
    NothingTested = 125,
}

/// Why a run cannot go on.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Fatal {
    pub exit: Exit,
    pub message: String,
}

impl Fatal {
    pub fn usage(message: impl Into<String>) -> Self {
        Self { exit: Exit::Usage, message: message.into() }
    }

    pub fn file(path: &Path, cause: impl std::fmt::Display) -> Self {
        Self::usage(format!("{}: {cause}", path.display()))
    }

    pub fn nothing_tested(message: impl Into<String>) -> Self {
        Self { exit: Exit::NothingTested, message: message.into() }
    }
}
