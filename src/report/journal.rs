//! The `--json` file as it grows, and the list of running cases beside it.
//!
//! Each event is written at once, which outlives a killed supervisor. To outlive the machine it
//! must reach the disk too; a thread of its own sees to that, so that no case waits for the disk.

use std::collections::BTreeSet;
use std::fs::{self, File};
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

pub struct Journal {
    path: PathBuf,
    results: File,
    /// Absent where the results go to a pipe or a device.
    sidecar: Option<Sidecar>,
}

struct Sidecar {
    path: PathBuf,
    file: File,
    request_sync: SyncSender<()>,
}

impl Journal {
    /// Starts the file with what `run` has so far.
    pub fn create(path: &Path, run: &Run, resumed: bool) -> Result<Self, Fatal> {
        if resumed {
            files::replace(path, |out| run.write(out))?;
        }
        let open = || {
            let mut results = if resumed { File::options().append(true).open(path)? } else { File::create(path)? };
            if !resumed {
                run.write(&mut results)?;
            }
            Ok(results)
        };
        let results = open().map_err(write_error(path))?;
        let beside = sidecar_path(path);
        let sidecar = (!files::is_stream(path)).then(|| Sidecar::create(&beside, &results));
        Ok(Self { path: path.to_owned(), results, sidecar: sidecar.transpose().map_err(write_error(&beside))? })
    }

    pub fn started(&mut self, name: &str) -> Result<(), Fatal> {
        self.log(Event::Started(name))
    }

    pub fn stopped(&mut self, name: &str) -> Result<(), Fatal> {
        self.log(Event::Ended(name))
    }

    pub fn ended(&mut self, record: &Record) -> Result<(), Fatal> {
        write_line(&mut self.results, record).map_err(write_error(&self.path))?;
        self.stopped(&record.name)
    }

    /// Some file systems admit to being full only now.
    pub fn close(self) -> Result<(), Fatal> {
        self.sidecar.as_ref().map_or(Ok(()), |_| self.results.sync_data().map_err(write_error(&self.path)))
    }

    fn log(&mut self, event: Event<&str>) -> Result<(), Fatal> {
        let Some(sidecar) = &mut self.sidecar else { return Ok(()) };
        write_line(&mut sidecar.file, &event).map_err(write_error(&sidecar.path))?;
        // A full channel means that a sync is already due.
        let _ = sidecar.request_sync.try_send(());
        Ok(())
    }
}

impl Sidecar {
    fn create(path: &Path, results: &File) -> io::Result<Self> {
        let file = File::create(path)?;
        let (request_sync, requests) = mpsc::sync_channel(1);
        let to_sync = [results.try_clone()?, file.try_clone()?];
        let folder = files::folder_of(path).to_owned();
        thread::Builder::new().spawn(move || sync_on_request(&folder, &to_sync, &requests))?;
        Ok(Self { path: path.to_owned(), file, request_sync })
    }
}

/// Only a supervisor that died without unwinding leaves the file behind.
impl Drop for Sidecar {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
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

fn sidecar_path(results: &Path) -> PathBuf {
    files::resolve(results).with_added_extension("running")
}

/// The cases that were running when the writer of `results` died.
pub fn left_running(results: &Path) -> BTreeSet<String> {
    let log = fs::read(sidecar_path(results)).unwrap_or_default();
    let mut running = BTreeSet::new();
    for event in serde_json::Deserializer::from_slice(&log).into_iter().map_while(Result::ok) {
        match event {
            Event::Started(name) => running.insert(name),
            Event::Ended(name) => running.remove(&name),
        };
    }
    running
}
