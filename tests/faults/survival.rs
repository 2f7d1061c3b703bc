//! Each way in which a driver can break gets its verdict, and costs no other case.

use crate::run::{BOTH, FIRST, IN_FIRST, SECOND, SHORT_TIMEOUT, Sandbox, assert_mentions};

/// Far below the 32 MiB of a flood.
const LONGEST_REPORT: usize = 32 << 10;

/// Returns what the run printed.
#[track_caller]
fn costs_one_case(effect: &str, options: &[&str], status: &str, message: &str, output: &str) -> String {
    let sandbox = Sandbox::with_fault(effect, IN_FIRST);
    let run = sandbox.run(&BOTH, options);
    let record = run.expect(1, &[(FIRST, status), (SECOND, "pass")]).record(FIRST);
    assert_mentions(&record.message, message);
    assert_mentions(&record.output, &format!("injected fault: {output}"));
    assert_mentions(&record.rerun, FIRST);
    assert!(record.output.len() < LONGEST_REPORT);
    assert_eq!(sandbox.litter(), [] as [std::path::PathBuf; 0]);
    run.printed
}

#[test]
fn the_layer_alone_changes_nothing() {
    Sandbox::clean().run(&BOTH, &[]).expect(0, &[(FIRST, "pass"), (SECOND, "pass")]);
}

#[test]
fn a_segfault_is_a_crash() {
    costs_one_case("segfault", &[], "crash", "SIGSEGV", "Segfault");
}

#[test]
fn an_abort_is_a_crash() {
    costs_one_case("abort", &[], "crash", "SIGABRT", "Abort");
}

#[test]
fn a_launch_that_ends_in_an_error_fails_though_its_values_are_right() {
    let run = Sandbox::with_fault("terminate", IN_FIRST).run(&[FIRST], &[]);
    assert_mentions(&run.expect(1, &[(FIRST, "fail")]).record(FIRST).message, "did not complete");
}

#[test]
fn exit_0_is_a_crash() {
    costs_one_case("exit", &[], "crash", "exited with status 0", "Exit");
}

#[test]
fn a_hang_that_ignores_sigterm_times_out() {
    costs_one_case("hang", &[SHORT_TIMEOUT, "--isolate=process"], "timeout", "timed out", "Hang");
}

#[test]
fn a_context_that_stays_broken_is_replaced() {
    costs_one_case("sticky", &[], "fail", "CL_OUT_OF_RESOURCES", "Sticky");
}

#[test]
fn a_crash_after_a_flood_shows_only_the_end_as_text() {
    let printed = costs_one_case("flood+exit", &[], "crash", "exited", "Exit");
    assert!(printed.len() < LONGEST_REPORT, "{} bytes were printed", printed.len());
    assert!(!printed.contains(['\0', '\x07', '\x1b']), "control characters reach the terminal");
}

#[test]
fn a_flood_alone_fails_nothing_and_is_not_shown() {
    let run = Sandbox::with_fault("flood", "launch:compiler_group_size4").run(&BOTH, &[]);
    run.expect(0, &[(FIRST, "pass"), (SECOND, "pass")]);
    assert!(run.printed.len() < LONGEST_REPORT, "{} bytes were printed", run.printed.len());
}

#[test]
fn a_crash_while_loading_leaves_every_case_without_a_result() {
    let run = Sandbox::with_fault("abort", "load").run(&BOTH, &[]);
    let record = run.expect(1, &[("driver::load", "crash")]).record("driver::load");
    assert_mentions(&record.message, "loading: crashed with SIGABRT");
    assert_mentions(&record.output, "injected fault: Abort");
    assert_mentions(&run.printed, "2 of 2 selected cases were not run");
}

#[test]
fn one_crash_while_loading_is_reported_and_costs_no_case() {
    let run = Sandbox::with_fault("abort", "load").once().run(&BOTH, &[]);
    run.expect(1, &[(FIRST, "pass"), (SECOND, "pass"), ("driver::load", "crash")]);
}

#[test]
fn a_death_at_teardown_is_reported_and_blames_no_case() {
    for (effect, message) in [("segfault", "SIGSEGV"), ("exit", "status 0")] {
        let run = Sandbox::with_fault(effect, "teardown").run(&[FIRST], &[]);
        run.expect(1, &[(FIRST, "pass"), ("driver::teardown", "crash")]);
        assert_mentions(&run.record("driver::teardown").message, message);
    }
}

#[test]
fn a_hang_while_loading_or_at_teardown_is_reported_and_costs_no_case() {
    for (trigger, name) in [("load", "driver::load"), ("teardown", "driver::teardown")] {
        let run = Sandbox::with_fault("hang", trigger).once().run(&[FIRST], &[SHORT_TIMEOUT]);
        run.expect(1, &[(FIRST, "pass"), (name, "timeout")]);
    }
}

#[test]
fn a_worker_whose_driver_leaks_is_replaced() {
    let sandbox = Sandbox::with_fault("leak", "build:compiler_group_size");
    sandbox.run(&[FIRST], &["--repeat=3"]).expect(0, &[(FIRST, "pass")]);
    let workers = sandbox.firings();
    assert!(matches!(workers[..], [first, second, third] if first == second && second != third), "{workers:?}");
}

#[test]
fn a_case_broken_by_an_earlier_one_fails_and_names_it() {
    for (effect, status) in [("segfault", "crash"), ("nothing", "fail")] {
        let run = Sandbox::with_fault(effect, "after:compiler_group_size:compiler_group_size4").run(&BOTH, &[]);
        run.expect(1, &[(FIRST, "pass"), (SECOND, status)]);
        assert_mentions(&run.record(SECOND).message, &format!("only in one process with {FIRST}"));
    }
}

#[test]
fn a_fault_that_fires_once_is_a_flake() {
    for effect in ["abort", "nothing"] {
        let run = Sandbox::with_fault(effect, "launch:compiler_group_size4").once().run(&BOTH, &[]);
        run.expect(1, &[(FIRST, "pass"), (SECOND, "flake")]);
    }
}

#[test]
fn no_seed_case_passes_when_launches_do_nothing() {
    let seeds = [
        "compiler_group_size*",
        "workgroup_id",
        "empty_workgroup_*",
        "max_local_size_*",
        "concurrent_compute",
        "shift_right",
        "subgroup::reduce_add::int::full",
    ];
    let run = Sandbox::with_fault("nothing", "launch").run(&seeds, &["-j2"]);
    assert_eq!(run.code, Some(1), "{}", run.printed);
    for record in &run.records {
        assert!(["fail", "skip"].contains(&&*record.status), "{record:?}");
    }
    assert!(BOTH.iter().all(|name| run.record(name).status == "fail"));
}
