//! Plain data: OpenCL's types, what a run was, what its cases did and how they ended.
//! Nothing here calls a driver or words a report.

mod capabilities;
mod failure;
mod function;
mod harm;
mod header;
mod known_driver;
mod layout;
mod measurement;
mod ndrange;
mod need;
mod object;
mod result;
mod route;
mod scalar;
mod setup;
mod status;
mod stop;
pub mod trace;
pub mod variables;
mod vector;
mod version;
mod want;

pub use capabilities::Capabilities;
pub use failure::{Cause, CheckId, Death, Failure, Kind, Mismatch, Picture, Symptom, WrongElement};
pub use function::{Account, Function, ParameterType, Provider, Returns, Role};
pub use harm::Harm;
pub use header::{Conditions, DEFAULT_SEED, Header, Inputs, Isolation, RunOptions, Selection};
pub use known_driver::KnownDriver;
pub use layout::{RecordLayout, TypeLayout};
pub use measurement::{Benchmarking, Clock, Measurement, Work, WorkUnit};
pub use ndrange::NdRange;
pub use need::Need;
pub use object::{Id, ObjectKind};
pub use result::{CaseResult, Note, Replay, Skip, Status};
pub use route::{Route, SpirvOptions, SpirvTools, VIA};
pub use scalar::{FREED_BYTE, POISON, Scalar, Type, poison};
pub use setup::{Executable, Setup};
pub use status::status_name;
pub use stop::{Outcome, Result, Stop};
pub use vector::Vector;
pub use version::{Revision, Version};
pub(crate) use want::is_unwritten;
pub use want::{IntoWant, Want};

/// The result of a driver that died or hung before it had a context.
pub const LOADING: &str = "driver::load";
/// The result of a driver that died or hung between cases, or while releasing its context.
pub const TEARDOWN: &str = "driver::teardown";
/// The simplest kernel there is. It runs only after a failure, to see whether the driver works at all.
pub const PROBE: &str = "driver::kernel";
