//! An OpenCL layer that makes a working driver misbehave, to test the suite and its harness.
//!
//! The ICD loader loads it through `OPENCL_LAYERS`. [`BUG_VARIABLE`] plants one of [`bugs::catalogue`],
//! [`FAULT_VARIABLE`] injects a fault, [`DEVICE_VARIABLE`] imitates a smaller device, and with none of them every
//! call passes through.

mod arguments;
pub mod bugs;
mod calls;
mod device;
mod entry;
mod fault;
mod recording;
mod slowdown;

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::io;
use std::path::PathBuf;

/// Holds the names of the bugs to plant, with commas between them.
pub const BUG_VARIABLE: &str = "CL_UTEST_BUG";
/// Holds the device to imitate: `embedded-1.2`, `opencl-1.1`, `opencl-1.0`, `no-compiler`, or `without:TEXT`, which
/// hides each extension and feature whose name contains `TEXT`. It combines with a fault or a bug.
pub const DEVICE_VARIABLE: &str = "CL_UTEST_DEVICE";
/// Holds the fault to inject, as `EFFECT[+EFFECT...]@TRIGGER`.
pub const FAULT_VARIABLE: &str = "CL_UTEST_FAULT";
/// Holds a text. The fault is injected only where the path of the driver, as `--driver` or `--against` gives it,
/// contains that text.
pub const FAULTY_DRIVER_VARIABLE: &str = "CL_UTEST_FAULT_DRIVER";
/// Names a file. The fault fires only if it can create that file, so once over all processes.
pub const ONCE_VARIABLE: &str = "CL_UTEST_FAULT_ONCE";
/// Names the file that the effect `down` creates.
pub const DOWN_VARIABLE: &str = "CL_UTEST_FAULT_DOWN";
/// Names a file to which a process appends its id whenever the fault fires in it.
pub const LOG_VARIABLE: &str = "CL_UTEST_FAULT_LOG";

/// The shared library that cargo built along with the running program or test.
pub fn library_path() -> io::Result<PathBuf> {
    let program = std::env::current_exe()?;
    let file = format!("{DLL_PREFIX}cl_utest_layer{DLL_SUFFIX}");
    [program.with_file_name("deps").join(&file), program.with_file_name(&file)]
        .into_iter()
        .find(|path| path.is_file())
        .ok_or_else(|| io::Error::other(format!("no {file} beside {}", program.display())))
}
