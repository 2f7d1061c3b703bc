//! One thing that went wrong in a case.

use super::{NdRange, Type, Want};
use serde::{Deserialize, Serialize};
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::Duration;

/// The sort of a failure, as results and baselines name it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    WrongValue,
    OutOfBounds,
    ErrorCode,
    Build,
    Crash,
    Hang,
    Unchecked,
    Panic,
    #[serde(other)]
    Other,
}

impl Kind {
    pub const ALL: [Self; 9] = [
        Self::WrongValue,
        Self::OutOfBounds,
        Self::ErrorCode,
        Self::Build,
        Self::Crash,
        Self::Hang,
        Self::Unchecked,
        Self::Panic,
        Self::Other,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::WrongValue => "wrong_value",
            Self::OutOfBounds => "out_of_bounds",
            Self::ErrorCode => "error_code",
            Self::Build => "build",
            Self::Crash => "crash",
            Self::Hang => "hang",
            Self::Unchecked => "unchecked",
            Self::Panic => "panic",
            Self::Other => "other",
        }
    }

    /// Whether the worker does not outlive it.
    pub fn is_fatal(self) -> bool {
        matches!(self, Self::Crash | Self::Hang)
    }
}

/// Tells a check from the others of its case, by nothing that depends on the values or on a line number.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CheckId {
    /// The check's title, or `check N` for the case's Nth check without one.
    pub label: String,
    /// From 1. A check in a loop has a turn for each shape or input.
    pub turn: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    /// Absent for what went wrong between checks.
    pub check: Option<CheckId>,
    /// The file and line of a kernel file's test.
    pub place: Option<String>,
    pub cause: Cause,
    /// The case has also been seen not to fail in this way.
    pub is_rare: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Cause {
    Mismatch(Box<Mismatch>),
    /// A rule does not hold, in the words of the test that checked it.
    Rule(String),
    OutOfBounds {
        index: usize,
        len: usize,
        launch: Option<NdRange>,
    },
    /// A call returned `code`. With nothing `expected`, it had to succeed.
    ErrorCode {
        /// Not known of a call that should have failed and did not.
        call: Option<String>,
        argument: Option<u32>,
        code: i32,
        expected: Vec<i32>,
    },
    /// Waiting for a launch returned this code.
    LaunchFailed {
        code: i32,
        launch: NdRange,
    },
    Build {
        file: String,
        options: String,
        code: i32,
        log: String,
    },
    Crash(Death),
    Hang(Duration),
    Unchecked,
    Panic(String),
    Other(String),
}

/// How a worker's process ended.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Death {
    Signal(i32),
    Exit(i32),
    /// It closed its socket and lived on.
    Silence,
    /// Together with its supervisor.
    WholeRun,
}

impl Death {
    /// The status is absent if the process did not end by itself.
    pub fn of(status: Option<ExitStatus>) -> Self {
        match status.map(|status| (status.signal(), status.code())) {
            Some((Some(signal), _)) => Self::Signal(signal),
            Some((None, code)) => Self::Exit(code.unwrap_or_default()),
            None => Self::Silence,
        }
    }
}

/// Elements that are not what the specification allows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mismatch {
    pub title: Option<String>,
    pub element: Type,
    pub differing: usize,
    pub compared: usize,
    /// The first few.
    pub examples: Vec<WrongElement>,
    pub launch: Option<NdRange>,
    pub picture: Option<Picture>,
}

/// Values are bit patterns.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WrongElement {
    pub index: usize,
    /// The linear global id of the work-item that wrote it.
    pub item: Option<usize>,
    /// `[sub-group id, lane]` of that work-item.
    pub lane: Option<[u32; 2]>,
    pub want: Want<u64>,
    pub got: u64,
    pub note: Option<String>,
}

/// Which work-items of a launch gave wrong values.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Picture {
    /// The global size, one entry for each dimension.
    pub global: Vec<usize>,
    /// Absent where the driver chose the local size.
    pub local: Option<Vec<usize>>,
    /// Linear global ids (x fastest, offset removed), ascending; at most [`Picture::MAX_ITEMS`].
    pub wrong: Vec<usize>,
    /// `[sub-group id, lane]` of the first [`Picture::MAX_ITEMS`] items, where the kernel recorded them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lanes: Vec<[u32; 2]>,
}

impl Picture {
    pub const MAX_ITEMS: usize = 1024;
}

/// A failure without its values: what stays the same while one bug does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Symptom {
    pub kind: Kind,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub check: Option<CheckId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub call: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub code: Option<i32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub signal: Option<i32>,
    /// The codes that the call should have returned, unless it had to succeed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub expected: Vec<i32>,
    /// The first error in a build log. It holds paths and line numbers, so nothing is judged by it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub rare: bool,
}

impl From<Cause> for Failure {
    fn from(cause: Cause) -> Self {
        Self { check: None, place: None, cause, is_rare: false }
    }
}

impl Failure {
    pub fn kind(&self) -> Kind {
        match self.cause {
            Cause::Mismatch(_) | Cause::Rule(_) => Kind::WrongValue,
            Cause::OutOfBounds { .. } => Kind::OutOfBounds,
            Cause::ErrorCode { .. } | Cause::LaunchFailed { .. } => Kind::ErrorCode,
            Cause::Build { .. } => Kind::Build,
            Cause::Crash(_) => Kind::Crash,
            Cause::Hang(_) => Kind::Hang,
            Cause::Unchecked => Kind::Unchecked,
            Cause::Panic(_) => Kind::Panic,
            Cause::Other(_) => Kind::Other,
        }
    }

    /// Whether both are of one kind, in one check.
    pub fn is_like(&self, other: &Self) -> bool {
        self.kind() == other.kind() && self.check == other.check
    }

    pub fn picture(&self) -> Option<&Picture> {
        let Cause::Mismatch(mismatch) = &self.cause else { return None };
        mismatch.picture.as_ref()
    }

    pub fn symptom(&self) -> Symptom {
        let bare = Symptom {
            kind: self.kind(),
            check: self.check.clone(),
            call: None,
            code: None,
            signal: None,
            expected: Vec::new(),
            error: None,
            rare: self.is_rare,
        };
        match &self.cause {
            Cause::ErrorCode { call, code, expected, .. } => {
                Symptom { call: call.clone(), code: Some(*code), expected: expected.clone(), ..bare }
            }
            Cause::LaunchFailed { code, .. } => {
                Symptom { call: Some("clWaitForEvents".into()), code: Some(*code), ..bare }
            }
            Cause::Build { code, log, .. } => Symptom {
                call: Some("clBuildProgram".into()),
                code: Some(*code),
                error: first_error(log).map(Into::into),
                ..bare
            },
            Cause::Crash(Death::Signal(signal)) => Symptom { signal: Some(*signal), ..bare },
            _ => bare,
        }
    }
}

/// A compiler marks its errors. A linker may not, and may put a heading above them.
fn first_error(log: &str) -> Option<&str> {
    let mut lines = log.lines().map(str::trim).filter(|line| !line.is_empty() && !line.ends_with(':'));
    lines.clone().find(|line| line.contains("error:")).or_else(|| lines.find(|line| !line.contains("warning:")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_error_is_neither_a_warning_nor_a_heading() {
        assert_eq!(first_error("a.cl:1: warning: x\n  int y;\na.cl:2: error: z\n"), Some("a.cl:2: error: z"));
        assert_eq!(first_error("\nError(s) while linking: \nCannot find symbol f\n"), Some("Cannot find symbol f"));
    }

    #[test]
    fn results_and_baselines_spell_a_kind_alike() {
        for kind in Kind::ALL {
            assert_eq!(serde_json::to_value(kind).unwrap(), kind.name());
        }
    }
}
