//! Captures what kernels print, and compares it.

use super::Test;
use crate::cl::checks::Label;
use crate::cl::{call, route, trace};
use crate::model::trace::{Action, Expectation, HostAction};
use crate::model::{Outcome, Result, Route, Stop};
use opencl_sys::{CL_COMMAND_BUFFER_CAPABILITY_KERNEL_PRINTF_KHR, CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR};
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::os::fd::{AsFd, AsRawFd, OwnedFd};

/// More than this is a runaway driver, and wrong in any case.
const LONGEST: u64 = 1 << 22;

/// What the driver wrote to standard output during [`Test::printed`].
#[must_use = "nothing is compared until one of the `expect` methods is called"]
pub struct Printed<'a> {
    test: &'a Test<'a>,
    bytes: Vec<u8>,
}

/// Sends the process's standard output to a file until dropped. A pipe would block the driver once it was full.
struct Redirection {
    original: OwnedFd,
}

impl Redirection {
    fn to(file: &File) -> io::Result<Self> {
        let original = io::stdout().as_fd().try_clone_to_owned()?;
        replace_stdout(file)?;
        Ok(Self { original })
    }
}

impl Drop for Redirection {
    fn drop(&mut self) {
        replace_stdout(&self.original).expect("cannot restore standard output");
    }
}

/// Text that Rust or C still buffers goes to the stream that it was written for.
fn replace_stdout(with: &impl AsRawFd) -> io::Result<()> {
    let _ = io::stdout().flush();
    // SAFETY: NULL asks for every C stream to be flushed, and both descriptors are open.
    let status = unsafe {
        libc::fflush(std::ptr::null_mut());
        libc::dup2(with.as_raw_fd(), libc::STDOUT_FILENO)
    };
    if status < 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

impl Test<'_> {
    /// Runs `work`, waits for the queue, and gives what the driver wrote to standard output meanwhile.
    /// Build kernels first, so that the compiler's own output stays out of it.
    pub fn printed(&self, work: impl FnOnce() -> Outcome) -> Result<Printed<'_>> {
        let can_record = || self.device().info::<u64>(CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR);
        if route::current() == Some(Route::CommandBuffer)
            && can_record()? & CL_COMMAND_BUFFER_CAPABILITY_KERNEL_PRINTF_KHR == 0
        {
            return Err(route::cannot_carry("prints, on this device"));
        }
        let cannot = |error: io::Error| Stop::fail(format!("cannot capture standard output: {error}"));
        // SAFETY: no host memory is passed.
        let finish = || unsafe { call!(clFinish(self.queue())) };
        finish()?;
        let mut file = tempfile::tempfile().map_err(cannot)?;
        let redirection = Redirection::to(&file).map_err(cannot)?;
        trace::record(|| Action::Host(HostAction::StartCapture));
        work()?;
        finish()?;
        trace::record(|| Action::Host(HostAction::EndCapture));
        drop(redirection);
        let mut bytes = Vec::new();
        file.rewind().and_then(|()| file.take(LONGEST).read_to_end(&mut bytes)).map_err(cannot)?;
        Ok(Printed { test: self, bytes })
    }
}

impl Printed<'_> {
    /// Checks that exactly `text` was printed.
    pub fn expect(self, text: &str) -> Outcome {
        self.expect_one_of(&[text])
    }

    /// Checks that exactly one of these texts was printed.
    pub fn expect_one_of(self, choices: &[impl AsRef<str>]) -> Outcome {
        let choices: Vec<&str> = choices.iter().map(AsRef::as_ref).collect();
        let holds = choices.iter().any(|text| text.as_bytes() == self.bytes);
        self.conclude(holds, &choices, false)
    }

    /// Checks that the characters of `text` were printed, in any order: the output of work-items may intermix.
    pub fn expect_in_any_order(self, text: &str) -> Outcome {
        let sorted = |bytes: &[u8]| {
            let mut bytes = bytes.to_vec();
            bytes.sort_unstable();
            bytes
        };
        let holds = sorted(text.as_bytes()) == sorted(&self.bytes);
        self.conclude(holds, &[text], true)
    }

    fn conclude(self, holds: bool, choices: &[&str], in_any_order: bool) -> Outcome {
        self.test.rule(Label::Title("standard output"), holds, || {
            let expectation =
                Expectation::Printed { choices: choices.iter().map(|&text| text.into()).collect(), in_any_order };
            let manner = if in_any_order { " in any order" } else { "" };
            let expected: Vec<String> = choices.iter().map(|text| format!("{text:?}")).collect();
            let (expected, got) = (expected.join(" or "), String::from_utf8_lossy(&self.bytes));
            let message = format!("standard output: expected {expected}{manner}, got {got:?}");
            (Action::Mismatch(None, vec![expectation]), message)
        })
    }
}
