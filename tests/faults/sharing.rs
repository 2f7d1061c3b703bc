//! Cases that share a program and a kernel still get verdicts of their own.

use crate::run::{Finished, Sandbox, assert_mentions};

const SHARERS: [&str; 3] =
    ["work_item::get_local_size::variable", "work_item::get_local_id::variable", "work_item::get_group_id::variable"];
/// Only a source that holds the parts of several cases has this text.
const IN_SHARED_BUILD: &str = "build:#define PART 1";

#[track_caller]
fn expect(sandbox: &Sandbox, options: &[&str], statuses: [&str; 3]) -> Finished {
    let run = sandbox.run(&SHARERS, options);
    let code = i32::from(statuses != ["pass"; 3]);
    run.expect(code, &SHARERS.into_iter().zip(statuses).collect::<Vec<_>>());
    run
}

#[test]
fn a_crash_in_the_compiler_costs_only_the_case_that_causes_it() {
    let run = expect(&Sandbox::with_fault("segfault", "build:get_local_id("), &[], ["pass", "crash", "pass"]);
    assert_mentions(&run.record(SHARERS[1]).message, "SIGSEGV");
}

#[test]
fn a_crash_of_the_shared_build_alone_is_reported_with_its_neighbours() {
    let run = expect(&Sandbox::with_fault("abort", IN_SHARED_BUILD), &[], ["crash", "pass", "pass"]);
    assert_mentions(&run.record(SHARERS[0]).message, &format!("built together with {}", SHARERS[1]));
}

#[test]
fn isolate_program_shares_no_build() {
    expect(&Sandbox::with_fault("abort", IN_SHARED_BUILD), &["--isolate=program"], ["pass"; 3]);
}

#[test]
fn a_shared_kernel_that_always_crashes_fails_each_case() {
    expect(&Sandbox::with_fault("abort", "launch:ask"), &[], ["crash"; 3]);
}

#[test]
fn a_shared_kernel_that_crashes_once_is_a_flake() {
    expect(&Sandbox::with_fault("abort", "launch:ask").once(), &[], ["flake", "pass", "pass"]);
}

#[test]
fn cases_in_one_process_do_not_reuse_a_kernel_name() {
    let sandbox = Sandbox::with_fault("abort", "namesake");
    expect(&sandbox, &["--isolate=program"], ["pass"; 3]);
    assert!(sandbox.firings().is_empty());
}

#[test]
fn a_case_can_reuse_a_kernel_name_on_purpose() {
    let case = "runtime::programs_with_one_kernel_name";
    Sandbox::with_fault("abort", "namesake").run(&[case], &[]).expect(1, &[(case, "crash")]);
}

#[test]
fn a_worker_builds_a_plain_file_once_unless_cases_are_isolated() {
    let in_two_rust_files =
        ["memory::null_argument", "memory::pointer_to_null_argument", "memory::sub_buffer_follows_parent"];
    let builds_again = |isolation| {
        let sandbox = Sandbox::with_fault("second_abort", "build:void is_null(");
        sandbox.run(&in_two_rust_files, &["-j1", isolation]).code != Some(0) && sandbox.firings().len() > 1
    };
    assert_eq!(["--isolate=batch", "--isolate=program"].map(builds_again), [false, true]);
}
