//! Reads kernel files, from the user's folders or the suite's, and keeps those whose cases run.

use super::find::FileCase;
use super::{Code, KernelFile, Launch, Malformed, header, parse, run};
use crate::case::registry::Body;
use crate::source::{KernelFolder, kernel_line, read_limited};
use crate::{Stop, Test};
use serde::{Deserialize, Serialize};
use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::rc::Rc;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Location {
    /// Not a `PathBuf`, which can be sent to a worker only if it is UTF-8.
    path: OsString,
    /// The path starts at the suite's kernels.
    pub built_in: bool,
}

impl Location {
    pub fn new(path: impl Into<OsString>, built_in: bool) -> Self {
        Self { path: path.into(), built_in }
    }

    pub fn path(&self) -> &Path {
        Path::new(&self.path)
    }

    pub fn beside(&self, name: &str) -> Self {
        Self::new(self.path().parent().unwrap_or(Path::new("")).join(name), self.built_in)
    }

    fn is_source(&self) -> bool {
        !self.path().extension().is_some_and(|extension| extension.eq_ignore_ascii_case("program_test"))
    }
}

impl std::fmt::Display for Location {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}{}", if self.built_in { "kernels/" } else { "" }, self.path().display())
    }
}

/// Why a file gives no tests, with its path and line.
#[derive(Clone)]
pub(super) struct Unusable {
    pub message: String,
    /// It is plain OpenCL C, which a folder may hold beside its tests.
    pub is_plain_source: bool,
}

/// What a file says of itself, and where the parts of some of its cases are.
pub struct Outline {
    pub comment: Vec<String>,
    /// Of the first case's `[test]`.
    pub line: usize,
    pub kernels: Vec<String>,
}

type Loaded = Result<Rc<KernelFile>, Unusable>;

pub struct Library {
    pub(super) kernels: KernelFolder,
    loaded: RefCell<HashMap<Location, Loaded>>,
}

impl Library {
    pub fn new(kernels: KernelFolder) -> Self {
        Self { kernels, loaded: RefCell::default() }
    }

    pub fn body(&self, case: &FileCase) -> crate::Result<Body> {
        let file = self.load(&case.location).map_err(|unusable| Stop::fail(unusable.message))?;
        let case = case.clone();
        let folder =
            self.on_disk(&case.location).and_then(|path| Some(std::path::absolute(path).ok()?.parent()?.into()));
        let program = super::program::Origin { location: case.location, folder };
        Ok(Rc::new(move |t: &Test| match case.test {
            None if file.tests.is_empty() => run::build_only(t, &file, &program),
            Some(index) if index < file.tests.len() => run::launch(t, &file, &program, &file.tests[index]),
            _ => Err(Stop::fail(format!("{} changed during the run", program.location))),
        }))
    }

    /// `cases` are of one file, and there is at least one. The error is why the file is unusable.
    pub fn outline(&self, cases: &[FileCase]) -> Result<Outline, String> {
        let location = &cases[0].location;
        let file = self.load(location).map_err(|unusable| unusable.message)?;
        let tests: Vec<&Launch> = cases.iter().filter_map(|case| file.tests.get(case.test?)).collect();
        let names: BTreeSet<&String> = match tests[..] {
            [] => file.kernel_name.iter().collect(),
            _ => tests.iter().map(|test| &test.kernel_name).collect(),
        };
        let code = match &file.code {
            Code::Source { file: Some(neighbour), .. } => location.beside(neighbour),
            _ => location.clone(),
        };
        let bytes = self.read(&code)?;
        let text = crate::text::decode(&bytes);
        let locate = |name: &String| match kernel_line(&text, name) {
            Some(line) => format!("{code}:{line} ({name})"),
            // A macro makes the kernel, or the program is a binary.
            None => format!("{code} ({name})"),
        };
        Ok(Outline {
            comment: file.summary.clone(),
            line: tests.first().map_or(1, |test| test.line),
            kernels: if names.is_empty() { vec![code.to_string()] } else { names.into_iter().map(locate).collect() },
        })
    }

    fn load(&self, location: &Location) -> Loaded {
        self.loaded.borrow_mut().entry(location.clone()).or_insert_with(|| self.parse(location).map(Rc::new)).clone()
    }

    pub(super) fn parse(&self, location: &Location) -> Result<KernelFile, Unusable> {
        let bytes = self.read(location).map_err(|message| Unusable { message, is_plain_source: false })?;
        let text = crate::text::decode(&bytes);
        parse::file(&text, location.is_source(), &|name| self.read(&location.beside(name))).map_err(
            |Malformed { line, cause }| Unusable {
                message: format!("{location}:{line}: {cause}"),
                is_plain_source: location.is_source() && !header::is_attempted(&text),
            },
        )
    }

    fn on_disk(&self, location: &Location) -> Option<PathBuf> {
        if !location.built_in {
            return Some(location.path().into());
        }
        self.kernels.on_disk(location.path())
    }

    pub fn read(&self, location: &Location) -> Result<Vec<u8>, String> {
        let bytes = if location.built_in { self.kernels.read(location.path()) } else { read_limited(location.path()) };
        bytes.map_err(|error| format!("{location}: {error}"))
    }
}
