//! OpenCL's functions and objects. A case's calls go through [`call!`](crate::call) or [`create!`](crate::create),
//! which time them and record them for reproducers; `opencl3` finds and describes the devices.

pub mod api;
mod buffer;
#[allow(missing_docs, reason = "what is public here serves the macros only")]
pub(crate) mod call;
mod callback;
pub(crate) mod capabilities;
pub(crate) mod checks;
mod data;
mod device;
#[allow(missing_docs, reason = "what is public here serves the macros only")]
pub(crate) mod functions;
mod handle;
mod kernel;
pub(crate) mod libraries;
#[allow(missing_docs, reason = "what is public here serves the macros only")]
pub(crate) mod macros;
mod mapped;
mod native_kernel;
mod needs;
mod param;
pub(crate) mod platform;
mod program;
mod queues;
pub(crate) mod replay;
pub(crate) mod route;
mod session;
mod several_devices;
pub(crate) mod state;
mod svm;
pub(crate) mod trace;

pub use buffer::Buffer;
pub use callback::{Callback, let_the_driver_run};
pub use data::Data;
pub use device::Device;
pub use handle::{Handle, Object};
pub use kernel::{Arg, Args, ByValue, Kernel, Local};
pub(crate) use macros::{call, create, query};
pub use mapped::{Mapped, MappedMut};
pub use native_kernel::AddToEach;
pub use param::{AddressOf, At, Constant, Flags, ImageDescription, NULL, Null, OnPlatform, Param, Verbatim};
pub use program::Program;
pub(crate) use session::Session;
pub use svm::Svm;

/// A new folder within the worker's own, which goes even if the worker is killed.
pub(crate) fn private_folder() -> std::io::Result<tempfile::TempDir> {
    let own = std::env::var_os(crate::model::variables::CACHE_FOLDERS[0]);
    tempfile::TempDir::new_in(own.map_or_else(std::env::temp_dir, Into::into))
}
