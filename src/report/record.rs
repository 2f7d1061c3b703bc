//! What a run produces: one header, then one record for each case.

use serde::{Deserialize, Serialize};

/// What was tested, and how.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Header {
    /// `CL_DEVICE_NAME`.
    pub device: String,
    /// The platform's name and `CL_DRIVER_VERSION`.
    pub driver: String,
    /// `CL_DEVICE_VERSION`.
    pub opencl: String,
    pub seed: u64,
    /// `[K, N]` of `--shard K/N`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<[u32; 2]>,
}

/// How a case ended, before any baseline is consulted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Pass,
    Fail,
    Skip,
    Crash,
    Timeout,
    /// Failed and passed under the same conditions.
    Flake,
}

impl Status {
    pub fn is_failure(self) -> bool {
        !matches!(self, Self::Pass | Self::Skip)
    }
}

/// The final result of one case.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub name: String,
    pub status: Status,
    pub seconds: f64,
    /// Why the case failed or was skipped; the first line stands alone as a summary.
    pub message: String,
    /// The case failed because its program did not build.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub build_failed: bool,
    /// The result belongs to no selected case but to the driver as a whole, like a crash at teardown.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub whole_driver: bool,
    /// The end of what the driver printed while a failing case ran.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub output: String,
    /// A shell command that runs a failing case again.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub rerun: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub picture: Option<Picture>,
}

impl Record {
    pub fn new(name: &str, status: Status, message: impl Into<String>) -> Self {
        Self {
            name: name.to_owned(),
            status,
            seconds: 0.0,
            message: message.into(),
            build_failed: false,
            whole_driver: false,
            output: String::new(),
            rerun: String::new(),
            picture: None,
        }
    }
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
