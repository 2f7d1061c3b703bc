//! What workers are started with: the variables and the folders that give them one driver and cold caches.

use super::options::Options;
use super::protocol::Setup;
use super::scheduler::Run;
use super::scratch::{self, Scratch};
use crate::exit::Fatal;
use crate::model::variables::{self, CACHE_FOLDERS, CACHES_OFF};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Keeps any driver that `command` loads from finding earlier work. `folder` must be empty.
pub fn use_cold_caches(command: &mut Command, folder: &Path) {
    command.envs(CACHES_OFF).envs(CACHE_FOLDERS.map(|name| (name, folder)));
}

/// The loader's variables that `--driver` takes the place of.
pub const DRIVER_VARIABLES: [&str; 2] = ["OCL_ICD_VENDORS", "OCL_ICD_FILENAMES"];

pub struct Environment {
    pub setup: Setup,
    /// The command that workers run under; it may have no words.
    pub wrapper: Vec<String>,
    pub shows_output: bool,
    pub scratch: Scratch,
    /// Those of the user's variables that reach the driver and matter to it.
    pub variables: BTreeMap<String, String>,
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
            check_folder(folder)?;
        }
        let wrapper = shlex::split(options.wrapper.as_deref().unwrap_or_default())
            .ok_or_else(|| Fatal::usage("--wrapper has an open quote"))?;
        let library = options.driver.as_deref().map(library_of).transpose()?;
        let scratch = Scratch::create()?;
        if let Some(library) = &library {
            let vendors = scratch.path().join("vendors");
            std::fs::create_dir(&vendors)
                .and_then(|()| std::fs::write(vendors.join("driver.icd"), format!("{library}\n")))
                .map_err(scratch::unusable)?;
        }
        let matters =
            |name: &str| variables::role(name).is_some() && !(library.is_some() && DRIVER_VARIABLES.contains(&name));
        let as_text = |text: std::ffi::OsString| text.to_string_lossy().into_owned();
        let all = std::env::vars_os().map(|(name, value)| (as_text(name), as_text(value)));
        Ok(Self {
            variables: all.filter(|(name, _)| matters(name)).collect(),
            setup: Setup { library, device: options.device.clone(), build_options: options.build_options.join(" ") },
            shows_output: options.show_output || !wrapper.is_empty(),
            wrapper,
            scratch,
            traces: options.repro.is_some(),
        })
    }

    pub fn set_variables(&self, command: &mut Command, cache: &Path) {
        use_cold_caches(command, cache);
        if self.setup.library.is_some() {
            let [folder, libraries] = DRIVER_VARIABLES;
            // Old Khronos loaders need the trailing slash.
            command.env(folder, self.scratch.path().join("vendors/")).env_remove(libraries);
        }
    }

    /// Where a run's calls are recorded, if reproducers are wanted.
    pub fn trace_file(&self, run: Run) -> Option<PathBuf> {
        self.traces.then(|| self.scratch.path().join(format!("trace-{run}")))
    }
}

/// Makes a folder for outputs, and sees that it takes a file.
fn check_folder(folder: &Path) -> Result<(), Fatal> {
    let file = std::fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder));
    file.map(drop).map_err(|error| Fatal::file(folder, error))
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
