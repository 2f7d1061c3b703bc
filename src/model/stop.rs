//! The ways in which a case ends early.

use super::status_name;

/// What a test function returns.
pub type Outcome = Result<()>;

/// The result of a helper; pass errors on with `?`.
pub type Result<T> = std::result::Result<T, Stop>;

/// Why a case did not run to its end.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Stop {
    /// The device lacks what the case needs.
    #[error("{0}")]
    Skip(String),
    /// The driver did something wrong.
    #[error("{0}")]
    Fail(String),
    /// An OpenCL call returned an error.
    #[error("{call} returned {}", status_name(*code))]
    Refused {
        /// The function.
        call: String,
        /// Its status.
        code: i32,
    },
    /// A program did not build.
    #[error("{label} did not build: {} (options: {options:?})\n{}", status_name(*code), log.trim())]
    Build {
        /// The kernel file.
        label: String,
        /// The build options.
        options: String,
        /// The status of `clBuildProgram`.
        code: i32,
        /// The compiler's log.
        log: String,
    },
    /// A check that the rest of the case rests on has failed, and is on record.
    #[error("a check has failed")]
    Failed,
    /// The kernel waits to be built together with those of other cases; the case is then run again.
    #[error("the kernel has not been built yet")]
    Deferred,
}

impl Stop {
    /// A skip; the reason names the missing capability, and skips are grouped by it.
    pub fn skip(reason: impl Into<String>) -> Self {
        Self::Skip(reason.into())
    }

    /// A failure.
    pub fn fail(message: impl Into<String>) -> Self {
        Self::Fail(message.into())
    }
}
