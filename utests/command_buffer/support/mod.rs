//! Wrappers of the extensions' calls, and commands whose results the host can compute.

pub mod arguments;
pub mod calls;
pub mod counter;
pub mod device;
pub mod info;
pub mod memory;
pub mod recording;
pub mod samples;
pub mod scene;
pub mod shapes;

use cl_utest::{Kernel, Need, Result, Source, Test, let_the_driver_run};

pub const COMMAND_BUFFER: Need = Need::Extension(device::BASE);
pub const MULTI_DEVICE: Need = Need::Extension("cl_khr_command_buffer_multi_device");
pub const MUTABLE_DISPATCH: Need = Need::Extension(device::MUTABLE);

pub fn kernel<'t>(t: &Test<'t>, name: &str) -> Result<Kernel<'t>> {
    t.kernel(Source::file("command_buffer", name))
}

/// Waits for what a right driver does at once, but no call waits for. It gives up after a second.
pub fn poll(has_happened: impl Fn() -> Result<bool>) -> Result<()> {
    for _ in 0..100 {
        if has_happened()? {
            break;
        }
        let_the_driver_run();
    }
    Ok(())
}
