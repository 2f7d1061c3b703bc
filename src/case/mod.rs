//! What a test author touches: registration, the context, inputs and checks.

mod answers;
mod check;
mod expect;
mod need;
mod printed;
pub(crate) mod programs;
#[allow(missing_docs, reason = "what is public here serves the macros only")]
pub(crate) mod registry;
mod relation;
mod scalar;
mod shared_memory;
mod stop;
mod test;
mod want;

pub use check::Check;
pub use need::Need;
pub use printed::Printed;
pub use registry::Named;
pub use scalar::{Scalar, Type};
pub use stop::{Outcome, Result, Stop};
pub use test::Test;
pub(crate) use test::WorkerState;
pub(crate) use want::is_unwritten;
pub use want::{IntoWant, Want};
