//! Runs `run_utests` under the layer.

use anyhow::{Context, Result, bail, ensure};
use cl_utest_layer::{BUG_VARIABLE, FAULT_VARIABLE, LOG_VARIABLE, library_path};
use serde::Deserialize;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::{env, fs};

/// Options that go to the suite.
#[derive(clap::Args)]
pub struct SuiteOptions {
    /// The driver library or .icd file to plant bugs in
    #[arg(long, value_name = "PATH")]
    driver: Option<PathBuf>,
    /// Use only the cases of run_utests --quick
    #[arg(long)]
    quick: bool,
    /// Use only the first N generated sequences of calls
    #[arg(long, value_name = "N", conflicts_with = "quick")]
    pub sequences: Option<u64>,
    /// Worker processes
    #[arg(short, long, value_name = "N")]
    jobs: Option<u32>,
    /// Seconds after which a case counts as hung
    #[arg(long, value_name = "SECONDS", default_value_t = 120)]
    timeout: u32,
    /// The run_utests binary [default: built from this checkout]
    #[arg(long, value_name = "PATH")]
    suite: Option<PathBuf>,
}

/// The part of a result line that matters here.
#[derive(Deserialize)]
pub struct Outcome {
    pub name: String,
    pub status: String,
    #[serde(default)]
    pub build_failed: bool,
}

/// What the search needs of the suite.
pub trait Cases {
    fn names(&self) -> Result<Vec<String>>;
    fn run(&self, names: &[&str], bug: Option<&str>, fail_fast: bool) -> Result<Vec<Outcome>>;
}

pub struct Suite {
    options: SuiteOptions,
    binary: PathBuf,
    layer: PathBuf,
}

impl Suite {
    pub fn new(mut options: SuiteOptions) -> Result<Self> {
        let binary = options.suite.take().map_or_else(build_suite, Ok)?;
        let suite = Self { options, binary, layer: library_path()? };
        suite.check_layer_loads()?;
        Ok(suite)
    }

    /// A loader without layers ignores ours, and every bug would look missed.
    fn check_layer_loads(&self) -> Result<()> {
        let log = tempfile::NamedTempFile::new()?;
        let mut command = self.command();
        command.arg("--list-devices").env(FAULT_VARIABLE, "nothing@load").env(LOG_VARIABLE, log.path());
        let output = command.output().with_context(|| format!("cannot run {}", self.binary.display()))?;
        ensure!(output.status.success(), "run_utests has no device:\n{}", String::from_utf8_lossy(&output.stderr));
        ensure!(!fs::read(log)?.is_empty(), "the OpenCL loader ignores OPENCL_LAYERS; use ocl-icd 2.3.0 or later");
        Ok(())
    }

    fn command(&self) -> Command {
        let mut command = Command::new(&self.binary);
        command.env("OPENCL_LAYERS", &self.layer).env_remove(BUG_VARIABLE).env_remove(FAULT_VARIABLE);
        if let Some(driver) = &self.options.driver {
            command.arg("--driver").arg(driver);
        }
        command
    }
}

/// Builds `run_utests` with this program's profile, which puts it in the same folder.
fn build_suite() -> Result<PathBuf> {
    let status = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()))
        .args(["build", "--package", "cl-utest", "--bin", "run_utests", "--manifest-path"])
        .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/Cargo.toml"))
        .args((!cfg!(debug_assertions)).then_some("--release"))
        .status()
        .context("cannot run cargo; name a built suite with --suite")?;
    ensure!(status.success(), "run_utests does not build");
    Ok(env::current_exe()?.with_file_name("run_utests"))
}

impl Cases for Suite {
    fn names(&self) -> Result<Vec<String>> {
        // Sampling a part of the sample again would drop cases, so only the listing gets `--quick`.
        let quick = self.options.quick.then_some("--quick");
        let sequences = self.options.sequences.map(|count| format!("--generate-calls={count}"));
        let output = self.command().arg("--list").args(quick).args(sequences).stderr(Stdio::inherit()).output()?;
        ensure!(output.status.success(), "run_utests --list failed");
        Ok(String::from_utf8(output.stdout)?.lines().map(str::to_owned).collect())
    }

    fn run(&self, names: &[&str], bug: Option<&str>, fail_fast: bool) -> Result<Vec<Outcome>> {
        let folder = tempfile::tempdir()?;
        let results = folder.path().join("results.jsonl");
        let mut command = self.command();
        command.arg("--json").arg(&results).arg(format!("--timeout={}", self.options.timeout));
        // A planted bug may break the trivial kernel too, and still has to be noticed by a case.
        command.arg("--keep-going");
        command.args(self.options.jobs.map(|jobs| format!("-j{jobs}"))).args(fail_fast.then_some("--fail-fast"));
        let output = command.envs(bug.map(|bug| (BUG_VARIABLE, bug))).args(names).stdout(Stdio::null()).output()?;
        let lines = fs::read_to_string(&results).unwrap_or_default();
        // The header and other lines that are not results lack these fields.
        let outcomes: Vec<Outcome> = lines.lines().filter_map(|line| serde_json::from_str(line).ok()).collect();
        if outcomes.is_empty() {
            bail!("run_utests gave no results ({}):\n{}", output.status, String::from_utf8_lossy(&output.stderr));
        }
        // Every case would crash, and so seem to notice the bug.
        ensure!(outcomes.iter().all(|outcome| outcome.name != "driver::load"), "the layer or the driver did not load");
        Ok(outcomes)
    }
}
