//! What a live run prints, word for word.

use crate::binding::DRIVER_VARIABLE;
use crate::run::Sandbox;
use expect_test::expect_file;
use regex::bytes::RegexBuilder;
use std::{env, fs};

const KERNEL_FILE: &str = "/*!
[config]
dimensions: 1
global_size: 4 0 0
local_size: 2 0 0

[test]
name: right
kernel_name: count
arg_out: 0 buffer int[4] 0 1 2 3

[test]
name: wrong
kernel_name: count_in_group
arg_out: 0 buffer int[4] 0 1 2 3

[test]
name: crashes
kernel_name: doomed
arg_out: 0 buffer int[4] 0 0 0 0
!*/
kernel void count(global int *out) { out[get_global_id(0)] = get_global_id(0); }
kernel void count_in_group(global int *out) { out[get_global_id(0)] = get_local_id(0); }
kernel void doomed(global int *out) { out[get_global_id(0)] = 0; }
";

const SKIPPED_FILE: &str = "/*!
[config]
require_device_extensions: cl_no_such_extension

[test]
kernel_name: store
arg_out: 0 buffer int[1] 1
!*/
kernel void store(global int *out) { *out = 1; }
";

/// Hides what differs between machines: the device, the times, the paths, the variables, and the driver's own last words.
fn masked(printed: &str) -> String {
    let mut text = printed.replace(env!("CARGO_BIN_EXE_run_utests"), "run_utests");
    if let Ok(driver) = env::var(DRIVER_VARIABLE) {
        text = text.replace(&format!(" --driver {driver}"), "");
    }
    for (pattern, mask) in
        [(r"(cases on ).*(, seed \d)", "${1}DEVICE$2"), (r"(rerun: )(\w+=\S* )*", "$1"), (r"\b\d+\.\d+ s\b", "TIME")]
    {
        let pattern = RegexBuilder::new(pattern).unicode(false).build().unwrap();
        text = String::from_utf8(pattern.replace_all(text.as_bytes(), mask.as_bytes()).into_owned()).unwrap();
    }
    let is_drivers_own = |line: &str| line.starts_with("    |") && !line.contains("injected fault");
    text.split_inclusive('\n').filter(|line| !is_drivers_own(line)).collect()
}

#[test]
fn a_run_with_a_wrong_value_a_crash_and_a_skip() {
    let sandbox = Sandbox::with_fault("abort", "launch:doomed");
    fs::write(sandbox.path("sample.cl"), KERNEL_FILE).unwrap();
    fs::write(sandbox.path("skipped.cl"), SKIPPED_FILE).unwrap();
    let mut command = sandbox.command(&["sample.cl", "skipped.cl"]);
    let finished =
        sandbox.finished(command.env_remove("CLICOLOR_FORCE").env_remove("CL_UTEST_COMMAND").output().unwrap());
    assert_eq!(finished.code, Some(1), "{}", finished.printed);
    expect_file![concat!(env!("CARGO_MANIFEST_DIR"), "/tests/snapshots/live-run.txt")]
        .assert_eq(&masked(&finished.printed));
}
