//! A driver that fails everything costs one result and one screen.

use crate::run::{SHORT_TIMEOUT, Sandbox, assert_mentions};

const SCREEN_LINES: usize = 24;

#[track_caller]
fn is_given_up(effect: &str, trigger: &str, options: &[&str], name: &str, kind: &str) {
    let sandbox = Sandbox::with_fault(effect, trigger);
    sandbox.write("known.txt", "# Curated.\n");
    let run = sandbox.run(&["-j2", "--write-baseline=known.txt"], options);
    let failed: Vec<_> = run.records.iter().filter(|it| !["pass", "skip"].contains(&&*it.status)).collect();
    assert!(matches!(failed[..], [only] if only.name == name && only.kind == kind), "{}", run.printed);
    run.says(1, "selected cases were not run");
    // The driver's own last words are limited elsewhere.
    let lines = run.printed.lines().filter(|line| !line.starts_with("    |"));
    assert!(lines.count() <= SCREEN_LINES, "{}", run.printed);
    assert_eq!(sandbox.read("known.txt"), "# Curated.\n");
    sandbox.report(&["results.jsonl", "--write-baseline=known.txt"]).says(1, "is not written");
}

#[test]
fn every_launch_crashes() {
    is_given_up("segfault", "launch", &[], "driver::kernel", "crash");
}

#[test]
fn every_launch_does_nothing() {
    is_given_up("nothing", "launch", &[], "driver::kernel", "wrong_value");
}

#[test]
fn every_build_fails() {
    is_given_up("refuse", "build", &[], "driver::kernel", "build");
}

#[test]
fn every_context_crashes() {
    is_given_up("abort", "context", &[], "driver::load", "crash");
}

#[test]
fn every_build_hangs() {
    is_given_up("hang", "build", &["--timeout=2"], "driver::kernel", "hang");
}

#[test]
fn every_launch_hangs() {
    is_given_up("hang", "launch", &[SHORT_TIMEOUT, "group_size"], "driver::kernel", "hang");
}

#[test]
fn keep_going_runs_everything_and_the_probe_can_be_run_by_name() {
    let sandbox = Sandbox::with_fault("refuse", "build");
    let run = sandbox.run(&["work_item"], &[]);
    assert_mentions(&run.says(1, "--keep-going").record("driver::kernel").rerun, "driver::kernel");
    sandbox.run(&["driver::kernel"], &[]).expect(1, &[("driver::kernel", "fail")]);
    let run = sandbox.run(&["work_item"], &["--keep-going"]);
    assert!(run.records.len() > 100 && !run.printed.contains("Incomplete"), "{}", run.printed);
}

#[test]
fn many_failing_files_of_one_name_give_output_in_proportion() {
    let sandbox = Sandbox::clean();
    for number in 0..150 {
        std::fs::create_dir_all(sandbox.path(&format!("all/regression_{number}"))).unwrap();
        let text = "/*!\n[config]\n[test]\nkernel_name: k\narg_out: 0 buffer int[1] 1\n!*/\nnot OpenCL C";
        sandbox.write(&format!("all/regression_{number}/kernel.cl"), text);
    }
    let run = sandbox.run(&["./all"], &[]);
    assert_eq!(run.records.len(), 150, "the driver is sound, and must not be given up");
    let name = "file::regression_77::kernel::k";
    let words = shlex::split(&run.record(name).rerun).unwrap();
    let selectors: Vec<&str> =
        words.iter().map(String::as_str).filter(|it| it.ends_with(".cl") || *it == name).collect();
    assert!(selectors.len() <= 4, "{selectors:?}");
    sandbox.run(&selectors, &[]).expect(1, &[(name, "fail")]);
}
