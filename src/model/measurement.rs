//! What a benchmark has timed.

use super::Header;
use serde::{Deserialize, Serialize};

/// How much one repetition of a benchmark does. It decides whether a rate or a time is shown.
#[derive(Clone, Copy, Debug)]
pub enum Work {
    /// So many bytes are moved.
    Bytes(usize),
    /// So many operations are done, over all work-items.
    Operations(usize),
    /// The thing that is timed happens so many times, and the time of one is shown.
    Calls(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum WorkUnit {
    Byte,
    Operation,
    Call,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Clock {
    /// A command's profiling event, from its start to its end.
    Device,
    /// The time that passes on the host.
    Host,
    /// The CPU time of the process and its children.
    Cpu,
}

/// What one process has found.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Measurement {
    pub clock: Clock,
    pub unit: WorkUnit,
    /// For each unit, since the amount of work depends on the device.
    pub seconds: f64,
}

/// What the header of a run of benchmarks adds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Benchmarking {
    /// That of the driver which the run is compared with.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub against: Option<Box<Header>>,
}

impl Work {
    pub(crate) fn amount(self) -> (usize, WorkUnit) {
        match self {
            Self::Bytes(amount) => (amount, WorkUnit::Byte),
            Self::Operations(amount) => (amount, WorkUnit::Operation),
            Self::Calls(amount) => (amount, WorkUnit::Call),
        }
    }
}
