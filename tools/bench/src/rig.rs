//! Runs and times the suite and its peers on one driver.

use std::error::Error;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

pub type Result<T> = std::result::Result<T, Box<dyn Error>>;

pub struct Rig {
    pub binary: PathBuf,
    pub driver: PathBuf,
    pub suite_options: Vec<String>,
    pub scratch: tempfile::TempDir,
}

pub struct Measured {
    pub seconds: f64,
    /// Cases that were not skipped.
    pub cases: usize,
    /// What `--timing` printed.
    pub timing: String,
}

impl Measured {
    pub fn rate(&self) -> String {
        format!("{} cases in {:.1} s, {:.0} a second", self.cases, self.seconds, self.cases as f64 / self.seconds)
    }

    pub fn in_full(&self) -> String {
        format!("{}\n{}", self.rate(), self.timing)
    }
}

/// The wall time of a command that must end with one of the statuses, and its standard error.
pub fn time(command: &mut Command, statuses: &[i32]) -> Result<(f64, String)> {
    let started = Instant::now();
    let output = command.stdout(Stdio::null()).output().map_err(|error| format!("{command:?}: {error}"))?;
    let (seconds, errors) = (started.elapsed().as_secs_f64(), String::from_utf8_lossy(&output.stderr).into_owned());
    if !output.status.code().is_some_and(|code| statuses.contains(&code)) {
        return Err(format!("{command:?} ended with {}\n{errors}", output.status).into());
    }
    Ok((seconds, errors))
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

impl Rig {
    pub fn suite(&self, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Result<Measured> {
        self.measure(Command::new(&self.binary).args(arguments))
    }

    pub fn suite_on_one_core(&self, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Result<Measured> {
        self.measure(Command::new("taskset").args(["--cpu-list", "0"]).arg(&self.binary).args(arguments))
    }

    fn measure(&self, command: &mut Command) -> Result<Measured> {
        let results = self.scratch.path().join("results.jsonl");
        command.arg("--driver").arg(&self.driver).arg("--timing").arg("--json").arg(&results);
        let (seconds, timing) = time(command.args(&self.suite_options), &[0, 1, 125])?;
        let mut cases = 0;
        for line in std::fs::read_to_string(results)?.lines().skip(1) {
            cases += usize::from(serde_json::from_str::<serde_json::Value>(line)?["status"] != "skip");
        }
        Ok(Measured { seconds, cases, timing: timing.trim_end().to_owned() })
    }

    /// Times another program on the same driver, whose cache is on, as its users have it, but empty.
    pub fn peer(&self, command: &mut Command, statuses: &[i32]) -> Result<f64> {
        let cache = tempfile::tempdir_in(self.scratch.path())?;
        command.env("OCL_ICD_VENDORS", &self.driver).env_remove("OCL_ICD_FILENAMES");
        cl_utest::internal::use_cold_caches(command, cache.path());
        command.envs(cl_utest::internal::CACHES_ON);
        Ok(time(command, statuses)?.0)
    }
}

pub fn checkout() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))
}
