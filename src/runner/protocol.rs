//! What the supervisor and a worker say to each other, as JSON Lines over a socket.

use super::catalog::Entry;
use super::devices::Summary;
use super::scheduler::Run;
use super::usage::Spent;
use crate::model::{Capabilities, CaseResult, Failure, Inputs, Setup};
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

#[derive(Serialize, Deserialize)]
pub enum Order {
    ListDevices(Setup),
    Open(Setup),
    /// With `trace`, there is one case, and its calls are recorded in that file.
    Run {
        batches: Vec<Vec<(Run, Entry)>>,
        inputs: Inputs,
        shares_programs: bool,
        may_end_early: bool,
        trace: Option<PathBuf>,
    },
    Quit,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Identity {
    pub device: String,
    pub platform: String,
    pub driver: String,
    pub opencl: String,
    pub is_cpu: bool,
    /// Absent if the driver never loaded.
    pub capabilities: Option<Capabilities>,
    /// The libraries that loading the driver brought in.
    pub libraries: Vec<String>,
    pub generator_caps: crate::generate::DeviceCaps,
    pub sequence_caps: crate::sequence::DeviceCaps,
}

#[derive(Serialize, Deserialize)]
pub enum Event {
    Devices(Vec<Summary>),
    /// No device could be opened, for this reason.
    Unavailable(String),
    Ready(Box<Identity>),
    /// The driver has brought in more libraries, such as its compiler.
    Libraries(Vec<String>),
    /// These runs' kernels are being built as one program.
    Building(Vec<Run>),
    /// That build failed, and its runs are dropped from the batch.
    BuildFailed(CaseResult),
    /// `neighbours` are the other runs that use the same kernel.
    Started {
        run: Run,
        neighbours: Vec<Run>,
    },
    /// The running case has failed, and goes on. This is what remains of the failure if the case then crashes.
    Failed(Failure),
    /// After an end with `usable` false, the worker exits.
    Ended {
        result: CaseResult,
        shared_program: bool,
        usable: bool,
    },
    Done(Spent),
    /// The context has been released.
    Closed,
}
