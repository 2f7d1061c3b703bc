//! The `--json` file as it grows, and the list of running cases beside it.
//!
//! Each event is written at once, which outlives a killed supervisor. To outlive the machine it
//! must reach the disk too; a thread of its own sees to that, so that no case waits for the disk.

use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::files::{self, write_error};
use super::record::Record;
use super::results::Run;
use crate::exit::Fatal;
use crate::text::write_line;

/// Bounds both the load on the disk and what a dying machine loses.
const PAUSE_BETWEEN_SYNCS: Duration = Duration::from_millis(20);

/// Ends are logged too: either file may be the newer on disk, and a case whose result was lost
/// must not be blamed.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Event<Name> {
    Started(Name),
    Ended(Name),
}

/// The sole right to write one `--json` file. It is a lock on the list of running cases.
pub struct Claim {
    path: PathBuf,
    /// Absent where the results go to a pipe or a device.
    running: Option<File>,
}

impl Claim {
    pub fn new(path: PathBuf) -> Result<Self, Fatal> {
        let beside = running_path(&path);
        let open = || File::options().create(true).append(true).open(&beside).map_err(write_error(&beside));
        let running = (!files::is_stream(&path)).then(open).transpose()?;
        if let Some(Err(TryLockError::WouldBlock)) = running.as_ref().map(File::try_lock) {
            return Err(Fatal::file(&path, "another run is writing this file; give each run a file of its own"));
        }
        Ok(Self { path, running })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The cases that were running when the file's last writer died.
    pub fn left_running(&self) -> BTreeSet<String> {
        let log = fs::read(running_path(&self.path)).unwrap_or_default();
        let mut running = BTreeSet::new();
        for event in serde_json::Deserializer::from_slice(&log).into_iter().map_while(Result::ok) {
            match event {
                Event::Started(name) => running.insert(name),
                Event::Ended(name) => running.remove(&name),
            };
        }
        running
    }

    fn forget_running(&self) -> io::Result<()> {
        self.running.as_ref().map_or(Ok(()), |running| running.set_len(0))
    }
}

/// A list that an earlier run has left stays until a run takes it over.
impl Drop for Claim {
    fn drop(&mut self) {
        if self.running.as_ref().is_some_and(|running| running.metadata().is_ok_and(|found| found.len() == 0)) {
            let _ = fs::remove_file(running_path(&self.path));
        }
    }
}

pub struct Journal {
    claim: Claim,
    results: File,
    request_sync: SyncSender<()>,
}

impl Journal {
    /// Starts the file with what `run` has so far.
    pub fn create(claim: Claim, run: &Run, resumed: bool) -> Result<Self, Fatal> {
        let path = claim.path();
        if resumed {
            files::replace(path, |out| run.write(&[], out))?;
        }
        let (request_sync, requests) = mpsc::sync_channel(1);
        let open = || {
            let mut results = if resumed { File::options().append(true).open(path)? } else { File::create(path)? };
            if !resumed {
                run.write(&[], &mut results)?;
            }
            claim.forget_running()?;
            if claim.running.is_some() {
                // Opened anew, as a copy of the descriptor would keep the lock.
                let to_sync = [results.try_clone()?, File::open(running_path(path))?];
                let folder = files::folder_of(path).to_owned();
                thread::Builder::new().spawn(move || sync_on_request(&folder, &to_sync, &requests))?;
            }
            Ok(results)
        };
        let results = open().map_err(write_error(path))?;
        Ok(Self { claim, results, request_sync })
    }

    pub fn started(&mut self, name: &str) -> Result<(), Fatal> {
        self.log(Event::Started(name))
    }

    pub fn stopped(&mut self, name: &str) -> Result<(), Fatal> {
        self.log(Event::Ended(name))
    }

    pub fn ended(&mut self, record: &Record) -> Result<(), Fatal> {
        write_line(&mut self.results, record).map_err(write_error(&self.claim.path))?;
        self.stopped(&record.name)
    }

    /// `whole` replaces the file, where its header could not say how many cases there would be.
    pub fn close(self, whole: Option<&Run>) -> Result<(), Fatal> {
        let path = self.claim.path();
        match whole {
            _ if self.claim.running.is_none() => Ok(()),
            Some(run) => files::replace(path, |out| run.write(&[], out)),
            // Some file systems admit to being full only now.
            None => self.results.sync_data().map_err(write_error(path)),
        }
    }

    fn log(&mut self, event: Event<&str>) -> Result<(), Fatal> {
        let Some(running) = &self.claim.running else { return Ok(()) };
        write_line(running, &event).map_err(|cause| write_error(&running_path(&self.claim.path))(cause))?;
        // A full channel means that a sync is already due.
        let _ = self.request_sync.try_send(());
        Ok(())
    }
}

/// Only a supervisor that died without unwinding leaves the list behind.
impl Drop for Journal {
    fn drop(&mut self) {
        let _ = self.claim.forget_running();
    }
}

fn sync_on_request(folder: &Path, files: &[File], requests: &Receiver<()>) {
    // The names of the new files must be on disk as well as their contents.
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
    for () in requests {
        for file in files {
            let _ = file.sync_data();
        }
        thread::sleep(PAUSE_BETWEEN_SYNCS);
    }
}

fn running_path(results: &Path) -> PathBuf {
    files::resolve(results).with_added_extension("running")
}
