//! A scratch folder to write inputs in and run `run_utests` from.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

/// Markup, terminal controls, and characters that XML forbids.
pub const HOSTILE: &str = "</script><img src=x>]]>&amp;\"'\u{1b}[2J\0\u{9b}\u{202e}\u{ffff}<!--";

pub struct Folder(TempDir);

pub struct Outcome {
    pub exit: i32,
    /// Standard output, then standard error.
    pub text: String,
}

pub fn record(name: &str, status: &str) -> Value {
    json!({"name": name, "status": status, "seconds": 0.01, "message": format!("why {name}")})
}

/// Records from `name=status` words.
pub fn records(words: &str) -> Vec<Value> {
    let pairs = words.split_whitespace().map(|word| word.split_once('=').unwrap());
    pairs.map(|(name, status)| record(name, status)).collect()
}

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    pub fn write(&self, file: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(file), content).unwrap();
    }

    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    pub fn results(&self, file: &str, words: &str) {
        self.results_with(file, json!({}), &records(words));
    }

    /// A result file whose header has `overrides`.
    pub fn results_with(&self, file: &str, overrides: Value, records: &[Value]) {
        let mut header = json!({
            "version": 1, "device": "Toy", "driver": "Toy 1", "opencl": "OpenCL 3.0", "seed": 7, "cases": records.len(),
        });
        header.as_object_mut().unwrap().extend(overrides.as_object().unwrap().clone());
        self.write(file, [&header].into_iter().chain(records).map(|line| format!("{line}\n")).collect::<String>());
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_run_utests"));
        command.args(arguments.split(' ')).current_dir(self.0.path()).env_remove("CLICOLOR_FORCE");
        command
    }

    pub fn run(&self, arguments: &str) -> Outcome {
        let output = self.command(arguments).output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        Outcome { exit: output.status.code().unwrap(), text }
    }
}

impl Outcome {
    #[track_caller]
    pub fn exits(self, exit: i32) -> Self {
        assert_eq!(self.exit, exit, "{}", self.text);
        self
    }

    #[track_caller]
    pub fn says(self, part: &str) -> Self {
        assert!(self.text.contains(part), "no {part:?} in\n{}", self.text);
        self
    }

    #[track_caller]
    pub fn ends(self, last_line: &str) -> Self {
        assert_eq!(self.text.lines().last(), Some(last_line), "{}", self.text);
        self
    }
}
