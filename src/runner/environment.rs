//! What workers are started with: the variables and the scratch folder that give them one driver and cold caches.

use super::options::Options;
use super::protocol::{Run, Setup};
use crate::exit::Fatal;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use tempfile::TempDir;

/// An incrementally rebuilt driver would otherwise be served the kernels of its last build.
const CACHES_OFF: [(&str, &str); 5] = [
    ("POCL_KERNEL_CACHE", "0"),
    ("MESA_SHADER_CACHE_DISABLE", "true"),
    ("NEO_CACHE_PERSISTENT", "0"),
    ("CUDA_CACHE_DISABLE", "1"),
    ("AMD_COMGR_CACHE", "0"),
];
const CACHE_FOLDERS: [&str; 5] =
    ["POCL_CACHE_DIR", "MESA_SHADER_CACHE_DIR", "NEO_CACHE_DIR", "CUDA_CACHE_PATH", "AMD_COMGR_CACHE_DIR"];

/// Keeps any driver that `command` loads from finding earlier work. `folder` must be empty.
pub fn use_cold_caches(command: &mut Command, folder: &Path) {
    command.envs(CACHES_OFF).envs(CACHE_FOLDERS.map(|name| (name, folder))).env_remove("CLVK_CACHE_DIR");
}

pub struct Environment {
    pub setup: Setup,
    /// The command that workers run under; it may have no words.
    pub wrapper: Vec<String>,
    pub shows_output: bool,
    scratch: TempDir,
    /// Removes the scratch folder if this process is killed.
    janitor: Child,
    traces: bool,
}

impl Environment {
    pub fn prepare(options: &Options) -> Result<Self, Fatal> {
        if let Some(folder) = super::suite::kernel_path() {
            folder
                .read_dir()
                .map_err(|error| Fatal::usage(format!("OCL_KERNEL_PATH: {}: {error}", folder.display())))?;
        }
        if let Some(folder) = &options.repro {
            std::fs::create_dir_all(folder)
                .and_then(|()| tempfile::tempfile_in(folder))
                .map_err(|error| Fatal::file(folder, error))?;
        }
        let wrapper = shlex::split(options.wrapper.as_deref().unwrap_or_default())
            .ok_or_else(|| Fatal::usage("--wrapper has an open quote"))?;
        let library = options.driver.as_deref().map(library_of).transpose()?;
        let unwritable = |error| Fatal::file(&std::env::temp_dir(), error);
        let scratch = tempfile::Builder::new().prefix("cl-utest-").tempdir().map_err(unwritable)?;
        if let Some(library) = &library {
            let vendors = scratch.path().join("vendors");
            std::fs::create_dir(&vendors)
                .and_then(|()| std::fs::write(vendors.join("driver.icd"), format!("{library}\n")))
                .map_err(unwritable)?;
        }
        let janitor = Command::new("/bin/sh")
            .args(["-c", r#"read -r _; sleep 0.3; rm -rf -- "$0""#])
            .arg(scratch.path())
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()
            .map_err(|error| Fatal::file(Path::new("/bin/sh"), error))?;
        let setup = Setup { library, device: options.device.clone(), settings: options.settings() };
        let shows_output = options.show_output || !wrapper.is_empty();
        Ok(Self { setup, wrapper, shows_output, scratch, janitor, traces: options.repro.is_some() })
    }

    /// Each worker has its own, which goes when the worker does.
    pub fn cache_folder(&self) -> Result<TempDir, Fatal> {
        tempfile::tempdir_in(&self.scratch).map_err(|error| Fatal::file(self.scratch.path(), error))
    }

    pub fn set_variables(&self, command: &mut Command, cache: &Path) {
        use_cold_caches(command, cache);
        if self.setup.library.is_some() {
            // Old Khronos loaders need the trailing slash.
            command.env("OCL_ICD_VENDORS", self.scratch.path().join("vendors/")).env_remove("OCL_ICD_FILENAMES");
        }
    }

    /// Where a run's calls are recorded, if reproducers are wanted.
    pub fn trace_file(&self, run: Run) -> Option<PathBuf> {
        self.traces.then(|| self.scratch.path().join(format!("trace-{run}")))
    }
}

impl Drop for Environment {
    fn drop(&mut self) {
        let _ = self.janitor.kill();
        let _ = self.janitor.wait();
    }
}

/// What to put in an `.icd` file. A bare name that is no file here is left to the dynamic linker.
fn library_of(driver: &Path) -> Result<String, Fatal> {
    if driver.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("icd")) {
        let text = crate::text::read_text(driver)?;
        let library = text.lines().map(str::trim).find(|line| !line.is_empty());
        return library.map(Into::into).ok_or_else(|| Fatal::file(driver, "the file names no library"));
    }
    // Links are followed, because a driver looks for its other files beside the path that it was loaded by.
    Ok(driver.canonicalize().unwrap_or_else(|_| driver.into()).to_string_lossy().into_owned())
}
