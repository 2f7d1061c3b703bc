//! What a process needs to know to test the device that the user means.

use super::{SpirvOptions, SpirvTools};
use serde::{Deserialize, Serialize};
use std::ffi::OsString;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::Command;

#[derive(Clone, Serialize, Deserialize)]
pub struct Setup {
    /// Those that `--driver` leads to.
    pub libraries: Vec<String>,
    pub device: Option<String>,
    /// Added to every build.
    pub build_options: String,
    pub spirv: SpirvOptions,
    pub spirv_tools: SpirvTools,
    /// The command that such a process runs under; it may have no words.
    pub wrapper: Vec<String>,
    /// The suite's binary. It is the supervisor's, since under a wrapper a worker's own may be the wrapper.
    pub executable: Executable,
    /// The cases are run as benchmarks.
    pub is_timed: bool,
}

/// The program of a running process.
#[derive(Clone, Serialize, Deserialize)]
pub struct Executable {
    process: u32,
    /// As that process sees it. Under an emulator, `/proc` shows every other process the emulator.
    file: OsString,
    identity: Option<(u64, u64)>,
}

fn identity_of(file: &Path) -> Option<(u64, u64)> {
    file.metadata().ok().map(|it| (it.dev(), it.ino()))
}

impl Executable {
    pub fn own() -> Self {
        let file = std::env::current_exe().unwrap_or_default();
        Self { process: std::process::id(), identity: identity_of(&file), file: file.into() }
    }

    /// Once a rebuild has replaced the file, only `/proc` still leads to this very program.
    pub fn path(&self) -> PathBuf {
        let is_in_place = self.identity.is_some() && identity_of(self.file.as_ref()) == self.identity;
        if is_in_place { PathBuf::from(&self.file) } else { format!("/proc/{}/exe", self.process).into() }
    }
}

impl Setup {
    /// Starts the suite's binary under the wrapper.
    pub fn command(&self) -> Command {
        let mut words = self.wrapper.iter().map(Into::into).chain([self.executable.path().into_os_string()]);
        let mut command = Command::new(words.next().unwrap_or_default());
        command.args(words);
        command
    }
}
