//! What a test author touches: registration, the context, inputs and checks.

mod answers;
pub(crate) mod benchmark;
pub(crate) mod cache;
mod check;
mod expect;
mod failed;
mod one_core;
mod page_end;
mod printed;
pub(crate) mod programs;
#[allow(missing_docs, reason = "what is public here serves the macros only")]
pub(crate) mod registry;
mod relation;
mod svm;
mod test;

pub use cache::{CachedLaunch, CachedValues, CachingProcess, DriverCache};
pub use check::Check;
pub use printed::Printed;
pub use registry::Named;
pub use test::Test;
pub(crate) use test::WorkerState;
