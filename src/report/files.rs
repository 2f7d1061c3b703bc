//! Writing outputs so that a failure is noticed and loses nothing.

use std::fmt::Display;
use std::fs::{self, File, Permissions};
use std::io::{self, BufWriter, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::exit::Fatal;

/// An error at a line of an input, counted from 1.
pub fn error_at(path: &Path, line: usize, cause: impl Display) -> Fatal {
    Fatal::usage(format!("{}:{line}: {cause}", path.display()))
}

pub fn write_error(path: &Path) -> impl Fn(io::Error) -> Fatal {
    move |cause| Fatal::file(path, format_args!("cannot be written: {cause}"))
}

/// The file that `path` stands for, whether or not it exists yet.
pub fn resolve(path: &Path) -> PathBuf {
    let in_real_folder =
        |_| folder_of(path).canonicalize().map(|folder| folder.join(path.file_name().unwrap_or_default()));
    path.canonicalize().or_else(in_real_folder).unwrap_or_else(|_| path.to_owned())
}

/// The same for every name of one file, hard links too.
#[derive(PartialEq, Eq, Hash)]
pub enum Identity {
    Existing { device: u64, inode: u64 },
    Future(PathBuf),
}

impl Identity {
    fn of(found: &fs::Metadata) -> Self {
        Self::Existing { device: found.dev(), inode: found.ino() }
    }
}

pub fn identity(path: &Path) -> Identity {
    fs::metadata(path).map_or_else(|_| Identity::Future(resolve(path)), |found| Identity::of(&found))
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A pipe or a device, which can be written but not replaced or read back.
pub fn is_stream(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|found| !found.is_file() && !found.is_dir())
}

/// Leaves the file as it is. One that is to be replaced also needs a writable folder.
pub fn check_writable(path: &Path, replaced: bool) -> Result<(), Fatal> {
    if is_stream(path) {
        // Opening and closing a named pipe would end its reader.
        return Ok(());
    }
    let exists = path.exists();
    if exists || path.as_os_str().as_encoded_bytes().ends_with(b"/") {
        File::options().append(true).open(path).map_err(write_error(path))?;
    }
    if replaced || !exists {
        tempfile::tempfile_in(folder_of(&resolve(path))).map_err(write_error(path))?;
    }
    Ok(())
}

/// Fills a file in place.
pub fn write(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Fatal> {
    File::create(path).and_then(|file| fill_file(&file, fill)).map_err(write_error(path))
}

/// Leaves a file with no content, if there is one.
pub fn empty(path: &Path) -> Result<(), Fatal> {
    if path.is_file() { write(path, |_| Ok(())) } else { Ok(()) }
}

/// The sole right to read and replace a file. The file itself cannot hold the lock, as it is replaced.
pub struct Turn {
    path: PathBuf,
    _lock: File,
}

impl Turn {
    /// Gives none where there is no locking, and the caller goes on without.
    pub fn wait_for(target: &Path) -> Option<Self> {
        let path = Some(resolve(target).with_added_extension("lock")).filter(|_| !is_stream(target))?;
        loop {
            let lock = File::options().create(true).append(true).open(&path).ok()?;
            lock.lock().ok()?;
            // The run before may have removed this very file on leaving.
            if identity(&path) == Identity::of(&lock.metadata().ok()?) {
                return Some(Self { path, _lock: lock });
            }
        }
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

/// Replaces a file in one step, through symbolic links and with its permissions.
pub fn replace(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Fatal> {
    if is_stream(path) {
        return write(path, fill);
    }
    let target = resolve(path);
    let swap = || {
        let draft = draft_of(&target)?;
        fill_file(draft.as_file(), fill)?;
        draft.as_file().sync_all()?;
        draft.persist(&target)?;
        Ok(())
    };
    swap().map_err(write_error(path))
}

fn draft_of(target: &Path) -> io::Result<NamedTempFile> {
    let before_umask = Permissions::from_mode(0o666);
    let draft = tempfile::Builder::new().permissions(before_umask).tempfile_in(folder_of(target))?;
    if let Ok(old) = fs::metadata(target) {
        draft.as_file().set_permissions(old.permissions())?;
    }
    Ok(draft)
}

fn fill_file(file: &File, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut out = BufWriter::new(file);
    fill(&mut out)?;
    out.flush()
}
