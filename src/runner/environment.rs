//! What workers are started with: the variables and the folders that give them one driver and cold caches.

use super::driver::Driver;
use super::scheduler::Run;
use super::scratch::{self, Scratch};
use crate::exit::Fatal;
use crate::model::variables::{self, CACHE_FOLDERS, CACHES_OFF};
use crate::model::{Executable, Setup, SpirvOptions, SpirvTools};
use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Keeps any driver that `command` loads from finding earlier work. `folder` must be empty.
pub fn use_cold_caches(command: &mut Command, folder: &Path) {
    command.envs(CACHES_OFF).envs(CACHE_FOLDERS.map(|name| (name, folder)));
}

/// The loader's variables that `--driver` takes the place of.
pub const DRIVER_VARIABLES: [&str; 2] = ["OCL_ICD_VENDORS", "OCL_ICD_FILENAMES"];

/// Sets or removes a variable of this very process.
pub fn set_own_variable(name: &OsStr, value: Option<&OsStr>) -> Result<(), Fatal> {
    if !std::fs::read_dir("/proc/self/task").is_ok_and(|threads| threads.count() == 1) {
        return Err(Fatal::usage(format!("cannot set {}: another thread may be reading it", name.display())));
    }
    // SAFETY: the process has no other thread, and so can get none before this returns.
    unsafe { value.map_or_else(|| std::env::remove_var(name), |value| std::env::set_var(name, value)) };
    Ok(())
}

/// What the user has asked of the workers.
pub struct Wishes<'a> {
    pub driver: Option<&'a Path>,
    pub device: Option<&'a str>,
    pub build_options: String,
    pub spirv: SpirvOptions,
    pub spirv_tools: SpirvTools,
    pub wrapper: &'a str,
    pub shows_output: bool,
    pub records_traces: bool,
}

pub struct Environment {
    pub setup: Setup,
    pub shows_output: bool,
    pub scratch: Scratch,
    /// Those of the user's variables that reach the driver and matter to it.
    pub variables: BTreeMap<String, String>,
    /// Those that the driver's place or build calls for.
    driver_variables: BTreeMap<String, String>,
    pub records_traces: bool,
}

impl Environment {
    pub fn prepare(wishes: Wishes) -> Result<Self, Fatal> {
        if let Some(folder) = super::suite::kernel_path() {
            folder
                .read_dir()
                .map_err(|error| Fatal::usage(format!("OCL_KERNEL_PATH: {}: {error}", folder.display())))?;
        }
        let wrapper = shlex::split(wishes.wrapper).ok_or_else(|| Fatal::usage("--wrapper has an open quote"))?;
        let Driver { libraries, variables: driver_variables } =
            wishes.driver.map(Driver::at).transpose()?.unwrap_or_default();
        let scratch = Scratch::create()?;
        for (number, library) in libraries.iter().enumerate() {
            let vendors = scratch.path().join("vendors");
            std::fs::create_dir_all(&vendors)
                .and_then(|()| std::fs::write(vendors.join(format!("driver{number}.icd")), format!("{library}\n")))
                .map_err(scratch::unusable)?;
        }
        let matters =
            |name: &str| variables::role(name).is_some() && (libraries.is_empty() || !DRIVER_VARIABLES.contains(&name));
        let as_text = |text: std::ffi::OsString| text.to_string_lossy().into_owned();
        let all = std::env::vars_os().map(|(name, value)| (as_text(name), as_text(value)));
        Ok(Self {
            variables: all.filter(|(name, _)| matters(name)).collect(),
            driver_variables,
            shows_output: wishes.shows_output || !wrapper.is_empty(),
            setup: Setup {
                libraries,
                device: wishes.device.map(Into::into),
                build_options: wishes.build_options,
                spirv: wishes.spirv,
                spirv_tools: wishes.spirv_tools,
                wrapper,
                executable: Executable::own(),
                is_timed: false,
            },
            scratch,
            records_traces: wishes.records_traces,
        })
    }

    /// The user's and the driver's together, as a reproducer needs them.
    pub fn variables_of_workers(&self) -> BTreeMap<String, String> {
        self.variables.clone().into_iter().chain(self.driver_variables.clone()).collect()
    }

    pub fn set_variables(&self, command: &mut Command, cache: &Path) {
        use_cold_caches(command, cache);
        command.envs(&self.driver_variables);
        if !self.setup.libraries.is_empty() {
            let [folder, libraries] = DRIVER_VARIABLES;
            // Old Khronos loaders need the trailing slash.
            command.env(folder, self.scratch.path().join("vendors/")).env_remove(libraries);
        }
    }

    /// Where a run's calls are recorded, if reproducers are wanted.
    pub fn trace_file(&self, run: Run) -> Option<PathBuf> {
        self.records_traces.then(|| self.scratch.path().join(format!("trace-{run}")))
    }
}
