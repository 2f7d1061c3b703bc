//! A unit-test harness for OpenCL drivers.
//!
//! A test is a plain function that takes a [`Test`], registered with [`make_utest!`]. A suite is a
//! binary that calls [`main`], and so gets the whole command line of `run_utests`.
//!
//! ```no_run
//! use cl_utest::{NdRange, Outcome, Test, make_utest};
//!
//! /// Every work-item runs once.
//! fn each_item_runs(t: &Test) -> Outcome {
//!     let kernel = t.kernel("store_global_id")?; // kernels/store_global_id.cl
//!     let ids = t.output::<u32>(64)?;
//!     kernel.launch(NdRange::new([64], [8]), (&ids,))?;
//!     t.expect_each(&ids.read()?, |i| i as u32)
//! }
//! make_utest!(each_item_runs);
//!
//! fn main() -> std::process::ExitCode {
//!     cl_utest::main(cl_utest::suite!(kernels = "$CARGO_MANIFEST_DIR/kernels", tests = "$CARGO_MANIFEST_DIR/src"))
//! }
//! ```

mod app;
mod case;
mod cl;
mod exit;
#[cfg(test)]
mod floors;
mod generate;
mod kernel_file;
mod model;
mod report;
mod repro;
mod runner;
mod sequence;
mod shrink;
mod source;
mod text;

pub use app::main;
pub use case::{CachedLaunch, CachedValues, CachingProcess, Check, DriverCache, Named, Printed, Test};
pub use cl::api;
pub use cl::trace::paused as untraced;
pub use cl::{
    AddToEach, AddressOf, Arg, Args, At, Buffer, ByValue, Callback, Constant, Data, Device, Flags, Handle,
    ImageDescription, Kernel, Local, Mapped, MappedMut, NULL, Null, Object, OnPlatform, Param, Program, Svm, Verbatim,
    let_the_driver_run,
};
pub use half::f16;
pub use model::trace::Separable;
pub use model::{
    Harm, IntoWant, KnownDriver, NdRange, Need, Outcome, POISON, RecordLayout, Result, Revision, Scalar, Stop, Type,
    TypeLayout, Vector, Version, Want, Work, poison, status_name,
};
/// OpenCL's constants and raw types.
pub use opencl_sys as sys;
pub use runner::Suite;
pub use source::Source;
pub use {bytemuck, rand};

/// What the macros expand to.
#[doc(hidden)]
pub mod internal {
    pub use crate::case::registry::{Body, Purpose, Registration, expand};
    pub use crate::cl::call::Call;
    pub use crate::cl::functions::table as functions;
    pub use crate::cl::macros::room_for_answer;
    pub use crate::model::variables::CACHES_ON;
    pub use crate::runner::use_cold_caches;
    pub use {include_dir, inventory};
}

/// FNV-1a. Seeds and shards must not change with the Rust release, as the standard hasher may.
fn stable_hash(text: &str) -> u64 {
    use std::hash::Hasher;
    let mut hasher = fnv::FnvHasher::default();
    hasher.write(text.as_bytes());
    hasher.finish()
}

fn family_of(case: &str) -> &str {
    case.split_once("::").map_or(case, |(family, _)| family)
}
