//! One run of `run_utests` in a folder of its own, and what came of it.

use crate::binding::DRIVER_VARIABLE;
use cl_utest_layer::{DOWN_VARIABLE, FAULT_VARIABLE, LOG_VARIABLE, ONCE_VARIABLE, library_path};
use serde::Deserialize;
use std::ffi::OsStr;
use std::path::PathBuf;
use std::process::{Command, Output};
use std::{env, fs};
use tempfile::TempDir;

/// Launches the kernel `compiler_group_size`, and runs before [`SECOND`].
pub const FIRST: &str = "group_size::compiler_group_size1";
/// Launches the kernel `compiler_group_size4`.
pub const SECOND: &str = "group_size::compiler_group_size4";
pub const BOTH: [&str; 2] = [FIRST, SECOND];
/// The trigger that hits [`FIRST`] and spares [`SECOND`].
pub const IN_FIRST: &str = "launch:compiler_group_size";
/// For the tests that wait for a hang: short, yet enough for a cold build on a busy machine.
pub const SHORT_TIMEOUT: &str = "--timeout=6";

pub struct Sandbox {
    folder: TempDir,
    fault: Option<String>,
    once: bool,
    variables: Vec<(String, String)>,
}

impl Sandbox {
    pub fn clean() -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("tmp")).unwrap();
        Self { folder, fault: None, once: false, variables: Vec::new() }
    }

    pub fn with_fault(effect: &str, trigger: &str) -> Self {
        Self { fault: Some(format!("{effect}@{trigger}")), ..Self::clean() }
    }

    pub fn once(self) -> Self {
        Self { once: true, ..self }
    }

    pub fn cure(&mut self) {
        self.fault = None;
    }

    /// From now on the driver has this fault, every time.
    pub fn inject(&mut self, effect: &str, trigger: &str) {
        (self.fault, self.once) = (Some(format!("{effect}@{trigger}")), false);
    }

    /// From now on programs run with these variables, and without those given before.
    pub fn set_variables(&mut self, variables: &[(&str, &str)]) {
        self.variables = variables.iter().map(|&(name, value)| (name.to_owned(), value.to_owned())).collect();
    }

    /// Stands in for a new build of the driver: the sandbox's own copy of the layer gets one more byte.
    pub fn rebuild_layer(&self) {
        let copy = self.path("layer.so");
        let mut bytes = fs::read(&copy).or_else(|_| fs::read(library_path()?)).unwrap();
        bytes.push(0);
        fs::write(copy, bytes).unwrap();
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// `--report` with these arguments.
    pub fn report(&self, arguments: &[&str]) -> Finished {
        self.finished(self.program(env!("CARGO_BIN_EXE_run_utests")).arg("--report").args(arguments).output().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// A program that will meet the fault when it uses OpenCL.
    pub fn program(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.folder).env("TMPDIR", self.path("tmp")).env("XDG_CACHE_HOME", self.path("cache"));
        let layer = Some(self.path("layer.so")).filter(|copy| copy.exists()).unwrap_or_else(|| library_path().unwrap());
        command.env("OPENCL_LAYERS", layer).env(LOG_VARIABLE, self.path("fired"));
        command.envs(self.fault.as_ref().map(|fault| (FAULT_VARIABLE, fault)));
        command.envs(self.once.then(|| (ONCE_VARIABLE, self.path("once"))));
        command.env(DOWN_VARIABLE, self.path("down")).envs(self.variables.iter().cloned());
        command
    }

    /// `run_utests` with one worker; `arguments` override the defaults.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = self.program(env!("CARGO_BIN_EXE_run_utests"));
        if let Some(driver) = env::var_os(DRIVER_VARIABLE) {
            command.arg("--driver").arg(driver);
        }
        command.args(["-j1", "--timeout=120", "--json=results.jsonl"]).args(arguments);
        command
    }

    pub fn run(&self, cases: &[&str], options: &[&str]) -> Finished {
        self.finished(self.command(options).args(cases).output().unwrap())
    }

    pub fn finished(&self, output: Output) -> Finished {
        let results = fs::read_to_string(self.path("results.jsonl")).unwrap_or_default();
        Finished {
            code: output.status.code(),
            printed: String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned(),
            records: results.lines().skip(1).map(|line| serde_json::from_str(line).unwrap()).collect(),
        }
    }

    /// The process in which the fault fired, for each time that it did.
    pub fn firings(&self) -> Vec<i32> {
        fs::read_to_string(self.path("fired")).unwrap_or_default().lines().map(|id| id.parse().unwrap()).collect()
    }

    /// What the run has left in its temporary folder.
    pub fn litter(&self) -> Vec<PathBuf> {
        self.path("tmp").read_dir().unwrap().map(|entry| entry.unwrap().path()).collect()
    }
}

#[derive(Debug, Deserialize)]
pub struct Record {
    pub name: String,
    pub status: String,
    pub message: String,
    #[serde(default)]
    pub output: String,
    #[serde(default)]
    pub rerun: String,
    #[serde(default)]
    pub kind: String,
    #[serde(default)]
    pub failures: Vec<serde_json::Value>,
}

pub struct Finished {
    pub code: Option<i32>,
    pub printed: String,
    pub records: Vec<Record>,
}

impl Finished {
    /// Asserts the exit status, and that these are all the results, in any order.
    #[track_caller]
    pub fn expect(&self, code: i32, results: &[(&str, &str)]) -> &Self {
        let mut found: Vec<_> = self.records.iter().map(|record| (&*record.name, &*record.status)).collect();
        let mut wanted = results.to_vec();
        found.sort_unstable();
        wanted.sort_unstable();
        assert_eq!((self.code, found), (Some(code), wanted), "{}", self.printed);
        self
    }

    /// Asserts the exit status, and that the run printed these words.
    #[track_caller]
    pub fn says(&self, code: i32, words: &str) -> &Self {
        assert_eq!(self.code, Some(code), "{}", self.printed);
        assert_mentions(&self.printed, words);
        self
    }

    #[track_caller]
    pub fn record(&self, name: &str) -> &Record {
        let record = self.records.iter().find(|record| record.name == name);
        record.unwrap_or_else(|| panic!("{name} has no result:\n{}", self.printed))
    }
}

#[track_caller]
pub fn assert_mentions(text: &str, words: &str) {
    assert!(text.contains(words), "{words:?} is not in:\n{text}");
}
