//! What the supervisor and a worker say to each other, as JSON Lines over a socket.

use super::catalog::Entry;
use super::usage::Spent;
use crate::case::Settings;
use crate::report::Record;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

/// One execution of a case; with `--repeat` a case has several.
pub type Run = usize;

#[derive(Clone, Serialize, Deserialize)]
pub struct Setup {
    /// The library that `--driver` leads to.
    pub library: Option<String>,
    pub device: Option<String>,
    pub settings: Settings,
}

#[derive(Serialize, Deserialize)]
pub enum Order {
    ListDevices(Setup),
    Open(Setup),
    /// With `trace`, there is one case, and its calls are recorded in that file.
    Run {
        batches: Vec<Vec<(Run, Entry)>>,
        trace: Option<PathBuf>,
    },
    Quit,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Identity {
    pub device: String,
    pub driver: String,
    pub opencl: String,
    pub is_cpu: bool,
    pub offer: crate::generate::Offer,
}

#[derive(Serialize, Deserialize)]
pub enum Event {
    Devices(String),
    /// No device could be opened, for this reason.
    Unavailable(String),
    Ready(Identity),
    /// These runs' kernels are being built as one program.
    Building(Vec<Run>),
    /// That build failed, and its runs are dropped from the batch.
    BuildFailed(Record),
    /// `mates` are the other runs that use the same kernel.
    Started {
        run: Run,
        mates: Vec<Run>,
    },
    /// After an end with `usable` false, the worker exits.
    Ended {
        record: Record,
        shared: bool,
        usable: bool,
    },
    Done(Spent),
    /// The context has been released.
    Closed,
}
