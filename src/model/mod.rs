//! Plain data: what a run was, and how its cases ended. Nothing here calls a driver or words a report.

mod capabilities;
mod failure;
mod header;
mod layout;
mod result;
pub mod variables;
mod vector;

pub use capabilities::Capabilities;
pub use failure::{Cause, CheckId, Death, Failure, Kind, Mismatch, Picture, Symptom, WrongElement};
pub use header::{Conditions, DEFAULT_SEED, Header, Inputs, Isolation, RunOptions, Selection};
pub use layout::{RecordLayout, TypeLayout};
pub use result::{CaseResult, Note, Replay, Skip, Status};
pub use vector::Vector;

/// The result of a driver that died or hung before it had a context.
pub const LOADING: &str = "driver::load";
/// The result of a driver that died or hung between cases, or while releasing its context.
pub const TEARDOWN: &str = "driver::teardown";
/// The simplest kernel there is. It runs only after a failure, to see whether the driver works at all.
pub const PROBE: &str = "driver::kernel";
