//! The only OpenCL calls. Each goes through [`call!`](crate::call) or [`create!`](crate::create),
//! which time it and record it for reproducers.

pub mod api;
mod buffer;
#[allow(missing_docs, reason = "what is public here serves the macros only")]
pub(crate) mod call;
mod callback;
pub(crate) mod capabilities;
pub(crate) mod checks;
mod data;
mod device;
mod handle;
mod kernel;
pub(crate) mod libraries;
mod ndrange;
mod param;
pub(crate) mod platform;
mod program;
mod session;
mod svm;
pub(crate) mod trace;

pub use buffer::{Buffer, Mapped};
pub use callback::{Callback, let_the_driver_run};
pub use data::{Data, POISON, poison};
pub use device::{Device, Version};
pub use handle::{Handle, Object};
pub use kernel::{Arg, Args, ByValue, Kernel, Local};
pub use ndrange::NdRange;
pub use param::{AddressOf, At, Constant, ImageDescription, NULL, Null, Param, Verbatim};
pub use program::Program;
pub(crate) use session::Session;
pub use svm::Svm;

/// The name of an OpenCL status code.
pub fn status_name(code: i32) -> String {
    match opencl3::error_codes::error_text(code) {
        name if name.starts_with("CL_") => name.to_owned(),
        _ => code.to_string(),
    }
}
