//! Resuming, rerunning and merging use an earlier run only for what it really was.

use crate::interruptions::{IN_SECOND, eventually, interrupt, start_hanging, stop};
use crate::run::{BOTH, FIRST, IN_FIRST, SECOND, Sandbox, assert_mentions};
use cl_utest_layer::DEVICE_VARIABLE;
use std::process::Stdio;

const BREAKS_EVERY_BUILD: &str = "--build-options=-Dkernel=oops";

#[test]
fn a_finished_file_vouches_for_nothing() {
    let mut sandbox = Sandbox::clean();
    sandbox.run(&[FIRST], &["--resume"]).expect(0, &[(FIRST, "pass")]);
    sandbox.run(&[FIRST], &["--resume", "--thorough", BREAKS_EVERY_BUILD]).expect(1, &[(FIRST, "fail")]);
    sandbox.inject("segfault", IN_FIRST);
    sandbox.run(&[FIRST], &["--resume"]).expect(1, &[(FIRST, "crash")]);
}

#[test]
fn an_unfinished_file_is_resumed_only_by_the_same_run() {
    let mut sandbox = Sandbox::with_fault("hang", IN_SECOND);
    sandbox.rebuild_layer();
    stop(&sandbox, start_hanging(&sandbox, &[]), libc::SIGTERM);
    sandbox.cure();
    let before = sandbox.read("results.jsonl");
    let refuses = |sandbox: &Sandbox, cases: &[&str], option: &str, reason: &str| {
        sandbox.run(cases, &["--resume", option]).says(2, "cannot resume").says(2, reason);
        assert_eq!(sandbox.read("results.jsonl"), before);
    };
    refuses(&sandbox, &BOTH, "--thorough", "--thorough");
    refuses(&sandbox, &BOTH, BREAKS_EVERY_BUILD, "--build-options");
    refuses(&sandbox, &BOTH, "--isolate=process", "--isolate");
    refuses(&sandbox, &[FIRST, "group_size::compiler_group_size2"], "-v", "the selected cases");
    sandbox.set_variables(&[("POCL_WORK_GROUP_METHOD", "cbs")]);
    refuses(&sandbox, &BOTH, "-v", "POCL_WORK_GROUP_METHOD");
    sandbox.set_variables(&[]);
    sandbox.rebuild_layer();
    refuses(&sandbox, &BOTH, "-v", "the driver's build (layer.so)");
}

#[test]
fn cases_that_a_dead_device_kept_from_running_run_when_resumed() {
    let sandbox = Sandbox::with_fault("down+segfault", IN_FIRST);
    sandbox.run(&BOTH, &[]).expect(1, &[(FIRST, "crash"), ("driver::load", "fail")]);
    std::fs::remove_file(sandbox.path("down")).unwrap();
    sandbox.run(&BOTH, &["--resume"]).expect(1, &[(FIRST, "crash"), (SECOND, "pass")]);
}

#[test]
fn a_refused_resume_still_knows_what_was_running() {
    let (sandbox, _) = interrupt(libc::SIGKILL);
    sandbox.run(&BOTH, &["--resume", "--seed=2"]).says(2, "--seed");
    sandbox.run(&BOTH, &["--resume"]).expect(1, &[(FIRST, "pass"), (SECOND, "crash")]);
}

#[test]
fn rerun_failed_takes_the_earlier_settings_unless_others_are_given() {
    let mut sandbox = Sandbox::clean();
    sandbox.set_variables(&[("POCL_EXAMPLE", "a b")]);
    sandbox.run(&[FIRST], &["--seed=7", BREAKS_EVERY_BUILD, "--json=before.jsonl"]).says(1, "1 failed");
    sandbox.set_variables(&[]);
    let run = sandbox.run(&[], &["--rerun-failed=before.jsonl"]);
    assert_mentions(&run.says(1, "seed 7").expect(1, &[(FIRST, "fail")]).record(FIRST).rerun, "POCL_EXAMPLE='a b'");
    sandbox.run(&[], &["--rerun-failed=before.jsonl", "--build-options=", "--seed=1"]).says(0, "seed 1");
}

#[test]
fn rerun_failed_runs_no_command_from_its_file_and_accepts_no_skip() {
    let (mut sandbox, atomic) = (Sandbox::clean(), "atomic::atom_add::global::int");
    sandbox.run(&[atomic, FIRST], &["--wrapper=env", BREAKS_EVERY_BUILD, "--json=before.jsonl"]).says(1, "2 failed");
    sandbox.run(&[], &["--rerun-failed=before.jsonl"]).says(2, "that run had --wrapper env");
    sandbox.set_variables(&[(DEVICE_VARIABLE, "without:int32_base")]);
    sandbox.run(&[], &["--rerun-failed=before.jsonl", "--wrapper=", "--build-options="]).says(1, "newly skipped (1)");
}

#[test]
fn an_interrupted_rerun_keeps_the_failures_and_a_finished_one_replaces_them() {
    let mut sandbox = Sandbox::with_fault("nothing", "launch");
    let failed = [(FIRST, "fail"), (SECOND, "fail")];
    sandbox.run(&BOTH, &[]).expect(1, &failed);
    sandbox.inject("hang", IN_SECOND);
    stop(&sandbox, start_hanging(&sandbox, &["--rerun-failed=results.jsonl"]), libc::SIGTERM).expect(1, &failed);
    sandbox.cure();
    sandbox.run(&[], &["--rerun-failed=results.jsonl"]).expect(0, &[(FIRST, "pass"), (SECOND, "pass")]);
    assert!(!sandbox.path("results.jsonl.new").exists());
}

#[test]
fn a_red_run_does_not_replace_what_it_is_required_to_run() {
    let (mut sandbox, cases) = (Sandbox::clean(), [FIRST, "atomic::atom_add::global::int"]);
    sandbox.run(&cases, &[]).says(0, "2 passed");
    sandbox.set_variables(&[(DEVICE_VARIABLE, "without:int32_base")]);
    for _ in 0..2 {
        sandbox.run(&cases, &["--require-ran=results.jsonl"]).says(1, "newly skipped (1)").says(1, "is kept as it was");
    }
}

#[test]
fn a_second_run_on_one_json_file_is_refused() {
    let sandbox = Sandbox::with_fault("hang", IN_SECOND);
    let first = start_hanging(&sandbox, &[]);
    sandbox.run(&[FIRST], &[]).says(2, "another run is writing this file");
    stop(&sandbox, first, libc::SIGTERM).expect(1, &[(FIRST, "pass")]);
}

#[test]
fn shards_merge_only_with_those_of_their_own_run() {
    let sandbox = Sandbox::clean();
    sandbox.rebuild_layer();
    let selection = "group_size::compiler_group_size?";
    let second = |sandbox: &Sandbox, arguments: &[&str]| {
        sandbox.run(arguments, &["--shard=2/2", "--json=2.jsonl"]);
        sandbox.report(&["1.jsonl", "2.jsonl"])
    };
    sandbox.run(&[selection], &["--shard=1/2", "--json=1.jsonl"]);
    second(&sandbox, &[selection]).says(0, "4 passed");
    second(&sandbox, &[FIRST]).says(2, "differ in the selected cases");
    second(&sandbox, &[selection, "--thorough"]).says(2, "differ in --thorough");
    sandbox.rebuild_layer();
    second(&sandbox, &[selection]).says(2, "differ in the driver's build");
}

#[test]
fn shards_that_write_one_baseline_at_once_lose_no_entry() {
    let sandbox = Sandbox::with_fault("nothing", "launch");
    let start = |shard| {
        let options = [format!("--shard={shard}/4"), format!("--json={shard}.jsonl")];
        let mut command = sandbox.command(&["group_size::compiler_group_size?", "--write-baseline=known.txt"]);
        command.args(options).stdout(Stdio::null()).spawn().unwrap()
    };
    // All four wait for this lock, and then read the file as nearly at once as they can.
    let lock = std::fs::File::create(sandbox.path("known.txt.lock")).unwrap();
    lock.lock().unwrap();
    let shards = [1, 2, 3, 4].map(start);
    std::thread::sleep(std::time::Duration::from_secs(1));
    assert!(!sandbox.path("known.txt").exists());
    lock.unlock().unwrap();
    shards.into_iter().for_each(|mut shard| _ = shard.wait().unwrap());
    assert_eq!(sandbox.read("known.txt").matches(",Fail\n").count(), 4);
}

#[test]
fn a_run_is_not_resumed_after_a_kernel_has_changed() {
    let mut sandbox = Sandbox::with_fault("hang", IN_SECOND);
    std::fs::create_dir(sandbox.path("kernels")).unwrap();
    sandbox.set_variables(&[("OCL_KERNEL_PATH", "kernels")]);
    stop(&sandbox, start_hanging(&sandbox, &[]), libc::SIGTERM);
    sandbox.write("kernels/compiler_group_size.cl", "kernel void compiler_group_size() {}");
    sandbox.run(&BOTH, &["--resume"]).says(2, "the text of the tests or their kernels");
}

#[test]
fn a_failure_that_needs_its_neighbours_is_rerun_with_them() {
    let sandbox = Sandbox::with_fault("nothing", "after:compiler_group_size:compiler_group_size4");
    let results = [(FIRST, "pass"), (SECOND, "fail")];
    let rerun = sandbox.run(&BOTH, &[]).expect(1, &results).record(SECOND).rerun.clone();
    assert!(rerun.ends_with(&format!("-j1 {FIRST} {SECOND}")), "{rerun}");
    sandbox.run(&[], &["--rerun-failed=results.jsonl"]).expect(1, &results);
}

#[test]
fn a_rerun_does_not_stand_in_for_a_run_that_was_incomplete() {
    let mut sandbox = Sandbox::with_fault("abort", IN_FIRST);
    sandbox.run(&BOTH, &["--fail-fast"]).expect(1, &[(FIRST, "crash")]);
    sandbox.cure();
    sandbox.run(&[], &["--rerun-failed=results.jsonl"]).says(0, "is kept as it was").expect(0, &[(FIRST, "crash")]);
    sandbox.inject("abort", "context");
    sandbox.run(&BOTH, &[]);
    sandbox.run(&[], &["--rerun-failed=results.jsonl"]).says(2, "says nothing about its cases");
}

#[test]
fn a_timed_campaign_is_complete_only_at_its_end() {
    let sandbox = Sandbox::clean();
    let mut campaign = sandbox.command(&["--generate-for=600", "--no-shrink"]).stdout(Stdio::null()).spawn().unwrap();
    let lines = || std::fs::read_to_string(sandbox.path("results.jsonl")).unwrap_or_default().lines().count();
    eventually("the first round is over", || lines() > 33);
    campaign.kill().and_then(|()| campaign.wait()).unwrap();
    sandbox.report(&["results.jsonl"]).says(1, "did not come to its end");
}

#[test]
fn a_long_run_starts_with_what_newly_failed_last_time() {
    let (mut sandbox, case) = (Sandbox::clean(), "runtime::clSetUserEventStatus::error::set_twice");
    sandbox.set_variables(&[(cl_utest_layer::BUG_VARIABLE, "user-event-can-be-set-twice")]);
    let position = || {
        let run = sandbox.run(&["memory", case], &[]);
        assert_eq!(run.record(case).status, "fail");
        run.records.iter().position(|record| record.name == case)
    };
    assert!(position() > Some(0));
    assert_eq!(position(), Some(0));
}
