//! Runs kernels in further processes whose driver keeps a cache on disk, as it does for users.

use super::Test;
use crate::cl::{Buffer, Kernel, Program, Session, platform, private_folder, route, trace};
use crate::model::trace::Action;
use crate::model::variables::{CACHE_FOLDERS, CACHES_ON, CLVK_CACHE_FOLDER};
use crate::model::{Cause, Death, NdRange, Result, Setup, Stop};
use serde::{Deserialize, Serialize};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ExitCode, Stdio};
use tempfile::{NamedTempFile, TempDir};

/// Starts a process that carries out the order in the file after it.
pub const FLAG: &str = "--with-cache";

/// A private cache of the driver's, which starts empty.
pub struct DriverCache<'a> {
    test: &'a Test<'a>,
    cache: TempDir,
    working_folder: TempDir,
}

/// A build and a launch. The kernel's one parameter is a buffer with a `uint` for each work-item.
#[derive(Clone, Serialize, Deserialize)]
pub struct CachedLaunch {
    /// The program's OpenCL C.
    pub text: String,
    /// Relative paths in them start at [`DriverCache::working_folder`].
    pub options: String,
    /// The kernel's name.
    pub kernel: String,
    /// The launch's shape.
    pub range: NdRange,
}

/// What a launch has left in its buffer, or the words for the error that the driver gave.
pub type CachedValues = std::result::Result<Vec<u32>, String>;

/// A process that uses a [`DriverCache`].
pub struct CachingProcess<'a> {
    test: &'a Test<'a>,
    child: Child,
    /// The process writes its answer in the place of the order.
    order: NamedTempFile,
}

#[derive(Serialize, Deserialize)]
struct Order {
    setup: Setup,
    working_folder: PathBuf,
    launches: Vec<CachedLaunch>,
}

fn cannot(error: impl std::fmt::Display) -> Stop {
    Stop::fail(format!("cannot run a process with the driver's cache: {error}"))
}

impl Test<'_> {
    /// A new, empty cache. A failure in its processes has no reproducer.
    pub fn driver_cache(&self) -> Result<DriverCache<'_>> {
        if !self.device().has_compiler {
            return Err(Stop::skip("the device has no compiler"));
        }
        if route::current().is_some() {
            return Err(route::cannot_carry("runs in further processes"));
        }
        Ok(DriverCache {
            test: self,
            cache: private_folder().map_err(cannot)?,
            working_folder: private_folder().map_err(cannot)?,
        })
    }
}

impl<'a> DriverCache<'a> {
    /// The current folder of the processes, for the files that their programs include.
    pub fn working_folder(&self) -> &Path {
        self.working_folder.path()
    }

    /// The files that the driver has put into the cache.
    pub fn files(&self) -> Vec<PathBuf> {
        let entries = walkdir::WalkDir::new(&self.cache).sort_by_file_name().into_iter().flatten();
        entries.filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path).collect()
    }

    /// Starts a process that makes these launches, in order.
    pub fn start(&self, launches: &[CachedLaunch]) -> Result<CachingProcess<'a>> {
        let (setup, working_folder) = (Setup::clone(&self.test.worker().setup), self.working_folder().to_owned());
        let mut command = setup.command();
        let order = NamedTempFile::new_in(&working_folder).map_err(cannot)?;
        crate::text::write_line(&order, &Order { setup, working_folder, launches: launches.to_vec() })
            .map_err(cannot)?;
        command.envs(self.test.worker().variables.iter().cloned());
        command.arg(FLAG).arg(order.path()).stdin(Stdio::null()).envs(CACHES_ON);
        command.envs(CACHE_FOLDERS.into_iter().chain([CLVK_CACHE_FOLDER]).map(|name| (name, self.cache.path())));
        Ok(CachingProcess { test: self.test, child: command.spawn().map_err(cannot)?, order })
    }
}

impl CachingProcess<'_> {
    /// Waits for the process, and gives the result of each launch. If the process dies, the case has crashed.
    pub fn finish(mut self) -> Result<Vec<CachedValues>> {
        let status = self.child.wait().map_err(cannot)?;
        let answer = serde_json::from_slice(&std::fs::read(&self.order).map_err(cannot)?);
        answer.ok().filter(|_| status.success()).ok_or_else(|| {
            trace::record(|| Action::RuleBroken);
            let _ = self.test.session().fail(None, Cause::Crash(Death::of(Some(status))));
            Stop::Failed
        })
    }
}

impl Drop for CachingProcess<'_> {
    fn drop(&mut self) {
        // It must not go on writing into a cache that is being removed.
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

/// The whole life of a [`CachingProcess`].
pub fn serve(order: &Path) -> ExitCode {
    match carry_out(order) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            let _ = writeln!(io::stderr(), "{error}");
            ExitCode::FAILURE
        }
    }
}

fn carry_out(path: &Path) -> std::result::Result<(), Box<dyn std::error::Error>> {
    let Order { setup, working_folder, launches } = serde_json::from_slice(&std::fs::read(path)?)?;
    let device = platform::choose(platform::devices(&setup.libraries)?, setup.device.as_deref())?;
    let session = Session::open(device, std::sync::Arc::new(|_| ()))?;
    let answer = std::fs::File::create(path)?;
    std::env::set_current_dir(working_folder)?;
    let results: Vec<CachedValues> =
        launches.iter().map(|launch| launch.run(&session).map_err(|stop| stop.to_string())).collect();
    Ok(crate::text::write_line(&answer, &results)?)
}

impl CachedLaunch {
    fn run(&self, session: &Session) -> Result<Vec<u32>> {
        let program = Program::build(session, &self.kernel, &self.text, &self.options)?;
        let kernel = Kernel::new(session, &program, &self.kernel, None)?;
        let values = Buffer::<u32>::guarded(session, &[], self.range.items())?;
        kernel.launch(self.range, (&values,))?;
        Ok(values.read()?.to_vec())
    }
}
