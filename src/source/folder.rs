//! Where kernel files come from: `OCL_KERNEL_PATH` first, then the suite's own.

use crate::cl::state::lock;
use crate::model::{Result, Stop};
use std::collections::HashMap;
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

/// The most bytes that are read of a kernel file, or of a program that it names.
const LARGEST_FILE: usize = 16 << 20;

pub struct KernelFolder {
    /// Searched in order.
    pub folders: Vec<PathBuf>,
    pub embedded: &'static include_dir::Dir<'static>,
    loaded: Mutex<HashMap<String, Arc<str>>>,
}

impl KernelFolder {
    pub fn new(folders: Vec<PathBuf>, embedded: &'static include_dir::Dir<'static>) -> Self {
        Self { folders, embedded, loaded: Mutex::default() }
    }

    pub fn on_disk(&self, file: &Path) -> Option<PathBuf> {
        self.folders.iter().map(|folder| folder.join(file)).find(|path| path.exists())
    }

    pub fn read(&self, file: &Path) -> std::io::Result<Vec<u8>> {
        let embedded = || self.embedded.get_file(file).map(|found| found.contents().to_vec());
        self.on_disk(file).map_or_else(|| embedded().ok_or(ErrorKind::NotFound.into()), |path| read_limited(&path))
    }

    pub fn text(&self, file: &str) -> Result<Arc<str>> {
        if let Some(text) = lock(&self.loaded).get(file) {
            return Ok(Arc::clone(text));
        }
        let bytes = self.read(Path::new(file)).map_err(|error| match error.kind() {
            ErrorKind::NotFound => Stop::fail(format!("there is no kernel file {file}")),
            _ => Stop::fail(format!("{file}: {error}")),
        })?;
        let text: Arc<str> = crate::text::decode(&bytes).into();
        lock(&self.loaded).insert(file.to_owned(), Arc::clone(&text));
        Ok(text)
    }
}

pub fn read_limited(path: &Path) -> std::io::Result<Vec<u8>> {
    // Each worker reads the file again, which a pipe does not allow.
    if !path.metadata()?.is_file() {
        return Err(std::io::Error::other("not a regular file"));
    }
    let mut bytes = Vec::new();
    std::fs::File::open(path)?.take(LARGEST_FILE as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > LARGEST_FILE {
        return Err(std::io::Error::other(format!("a kernel file may be at most {} MiB", LARGEST_FILE >> 20)));
    }
    Ok(bytes)
}
