//! The run's temporary folder. When it is full or forbids execution, failures are not the driver's.

use crate::exit::Fatal;
use crate::model::Executable;
use rustix::fs::{StatVfsMountFlags, statvfs};
use std::io::Write;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, ExitCode, Stdio};
use std::time::Duration;
use tempfile::TempDir;

/// Starts the process that removes the folder if the supervisor is killed.
pub const CLEANER_FLAG: &str = "--cleaner";
/// A compiler that found less than this may have failed for that reason, and removed its files since.
const LEAST_ROOM_MIB: usize = 2;

pub struct Scratch {
    folder: TempDir,
    /// A run can do without it, at the price of litter after a SIGKILL.
    cleaner: Option<Child>,
}

impl Scratch {
    pub fn create() -> Result<Self, Fatal> {
        let folder = tempfile::Builder::new().prefix("cl-utest-").tempdir().map_err(unusable)?;
        let mut cleaner = Command::new(Executable::own().path());
        cleaner.arg(CLEANER_FLAG).arg(folder.path()).process_group(0);
        let cleaner = cleaner.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok();
        let scratch = Self { folder, cleaner };
        scratch.check_room()?;
        Ok(scratch)
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// Each worker has its own, which goes when the worker does.
    pub fn cache_folder(&self) -> Result<TempDir, Fatal> {
        tempfile::tempdir_in(&self.folder).map_err(unusable)
    }

    /// Writes a file, since a count of free blocks does not show a quota.
    pub fn check_room(&self) -> Result<(), Fatal> {
        let mut file = tempfile::tempfile_in(&self.folder).map_err(unusable)?;
        file.write_all(&vec![0; LEAST_ROOM_MIB << 20]).map_err(unusable)
    }

    pub fn forbids_execution(&self) -> bool {
        statvfs(self.path()).is_ok_and(|found| found.f_flag.contains(StatVfsMountFlags::NOEXEC))
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        if let Some(cleaner) = &mut self.cleaner {
            let _ = cleaner.kill().and_then(|()| cleaner.wait());
        }
    }
}

pub fn unusable(cause: impl std::fmt::Display) -> Fatal {
    let advice = format!("set TMPDIR to a folder that allows execution and has at least {LEAST_ROOM_MIB} MiB free");
    Fatal::file(&std::env::temp_dir(), format!("cannot be used for temporary files: {cause}\n{advice}"))
}

/// The cleaner's whole life. Its standard input ends when the supervisor does.
pub fn clean_after_supervisor(folder: &Path) -> ExitCode {
    let _ = std::io::copy(&mut std::io::stdin(), &mut std::io::sink());
    // The workers notice at the same moment, and may still be writing.
    std::thread::sleep(Duration::from_millis(300));
    let is_ours = folder.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"cl-utest-"));
    if is_ours && std::fs::remove_dir_all(folder).is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
