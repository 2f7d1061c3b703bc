//! The typed table of OpenCL's functions, and where their addresses come from.

#[macro_use]
mod declare;
mod extensions;
mod loader;
#[allow(non_snake_case, clippy::too_many_arguments, reason = "the signatures are the specification's")]
pub mod table;

pub(super) use extensions::Extensions;
pub use loader::{LOADER_VARIABLE, Loader};

use std::ffi::{c_char, c_void};

/// The address of a function of any type.
pub(super) type Address = unsafe extern "system" fn();

pub type EventCallback = Option<unsafe extern "system" fn(*mut c_void, i32, *mut c_void)>;
/// For a context, a memory object or a program.
pub type ObjectCallback = Option<unsafe extern "system" fn(*mut c_void, *mut c_void)>;
pub type ContextCallback = Option<unsafe extern "system" fn(*const c_char, *const c_void, usize, *mut c_void)>;
pub type SvmFreeCallback = Option<unsafe extern "system" fn(*mut c_void, u32, *mut *mut c_void, *mut c_void)>;
pub type NativeKernel = Option<unsafe extern "system" fn(*mut c_void)>;
