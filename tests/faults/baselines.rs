//! A baseline excuses only what it recorded, and is not upset by chance.

use crate::run::{BOTH, FIRST, IN_FIRST, SECOND, Sandbox, assert_mentions};
use cl_utest_layer::DEVICE_VARIABLE;

const WRITE: &str = "--write-baseline=known.txt";
const JUDGE: &str = "--baseline=known.txt";
const TWO_OUTPUTS: &str = "file::t::k";

/// Writes a kernel file whose two outputs must both be 1. `noise` has random values.
fn write_kernel(sandbox: &Sandbox, body: &str) {
    let arguments = "arg_out: 0 buffer int[1] 1\narg_out: 1 buffer int[1] 1\narg_in: 2 buffer uint[1] random";
    let kernel = format!("kernel void k(global int *a, global int *b, global uint *noise) {{ {body} }}");
    sandbox.write("t.cl", &format!("/*!\n[config]\n[test]\nkernel_name: k\n{arguments}\n!*/\n{kernel}"));
}

#[test]
fn a_known_wrong_value_excuses_no_other_kind_of_failure() {
    let mut sandbox = Sandbox::with_fault("nothing", IN_FIRST);
    assert_eq!(sandbox.run(&[FIRST], &[WRITE]).says(1, "added").record(FIRST).kind, "wrong_value");
    sandbox.run(&[FIRST], &[JUDGE, "--json=before.jsonl"]).says(0, "known failure (1)");
    for (trigger, kind) in [("build", "build"), (IN_FIRST, "error_code")] {
        sandbox.inject("refuse", trigger);
        assert_eq!(sandbox.run(&[FIRST], &[JUDGE]).says(1, "changed failure (1)").record(FIRST).kind, kind);
        sandbox.report(&["before.jsonl", "results.jsonl"]).says(1, "fails differently (1)");
    }
}

#[test]
fn a_known_wrong_value_excuses_no_other_check_and_the_new_one_leads() {
    let sandbox = Sandbox::clean();
    write_kernel(&sandbox, "*a = 2; *b = 1;");
    sandbox.run(&["t.cl"], &[WRITE]).expect(1, &[(TWO_OUTPUTS, "fail")]);
    write_kernel(&sandbox, "*a = 3; *b = 1;");
    sandbox.run(&["./t.cl"], &[JUDGE]).says(0, "known failure (1)");
    write_kernel(&sandbox, "*a = 2; *b = 2;");
    for seed in ["--seed=1", "--seed=2"] {
        let run = sandbox.run(&["t.cl"], &[JUDGE, seed, "--repro=bugs"]);
        let message = &run.says(1, "changed failure (1)").record(TWO_OUTPUTS).message;
        assert_mentions(message.lines().next().unwrap(), "argument 1");
        assert_eq!(sandbox.read("bugs/file.t.k.c").matches("    EXPECT(").count(), 1);
    }
}

#[test]
fn a_case_goes_on_through_its_widths_and_shapes() {
    for case in ["builtin::mad_sat::int", FIRST] {
        let run = Sandbox::with_fault("nothing", "launch").run(&[case], &[]);
        assert!(run.record(case).failures.len() >= 2, "{:?}", run.record(case));
    }
}

#[test]
fn a_wrong_value_before_a_known_crash_is_not_lost() {
    let sandbox = Sandbox::with_fault("nothing+second_abort", IN_FIRST);
    sandbox.write("known.txt", &format!("{FIRST},Crash\n#@ {FIRST}, crash, SIGABRT\n"));
    let run = sandbox.run(&[FIRST], &[JUDGE]);
    assert_eq!(run.says(1, "changed failure (1)").expect(1, &[(FIRST, "crash")]).record(FIRST).kind, "wrong_value");
}

#[test]
fn another_seed_may_meet_a_known_bug_in_other_checks_or_not_at_all() {
    let sandbox = Sandbox::clean();
    write_kernel(&sandbox, "*a = *noise & 1; *b = *noise >> 1 & 1;");
    let seeds = (1..=12).map(|seed| format!("--seed={seed}"));
    let failures = |seed: &String| sandbox.run(&["t.cl"], &[seed]).record(TWO_OUTPUTS).failures.len();
    let recorded = seeds.clone().find(|seed| failures(seed) == 1).unwrap();
    sandbox.run(&["t.cl"], &[&recorded, WRITE]);
    let printed: String =
        seeds.map(|seed| sandbox.run(&["t.cl"], &[&seed, JUDGE]).says(0, "0 failed").printed.clone()).collect();
    for words in ["known failure (1)", "known failure in other checks (1)", "1 passed"] {
        assert_mentions(&printed, words);
    }
    write_kernel(&sandbox, "*a = *b = 1;");
    sandbox.run(&["t.cl"], &["--seed=99", JUDGE]).says(1, "unexpected pass (1)");
    sandbox.run(&["t.cl"], &[JUDGE, "--regressions-only"]).says(0, "1 passed");
}

#[test]
fn a_flake_may_fail_only_as_it_has_and_not_on_every_try() {
    let in_second = "launch:compiler_group_size4";
    let mut sandbox = Sandbox::with_fault("abort", in_second).once();
    sandbox.run(&BOTH, &[WRITE]).expect(1, &[(FIRST, "pass"), (SECOND, "flake")]);
    // Alone in a new process, one crash is all that the scheduler asks for.
    std::fs::remove_file(sandbox.path("once")).unwrap();
    sandbox.run(&[SECOND], &[JUDGE]).says(0, "known flake (1)").expect(0, &[(SECOND, "flake")]);
    sandbox.inject("abort", in_second);
    sandbox.run(&BOTH, &[JUDGE]).says(1, "no longer rare (1)");
    sandbox.inject("nothing", in_second);
    sandbox.run(&BOTH, &[JUDGE]).says(1, "changed failure (1)");
}

#[test]
fn a_lost_capability_fails_the_run_and_is_named() {
    let (mut sandbox, atomic) = (Sandbox::clean(), "atomic::atom_add::global::int");
    sandbox.run(&[FIRST, atomic], &[WRITE, "--json=before.jsonl"]).says(0, "2 passed");
    sandbox.set_variables(&[(DEVICE_VARIABLE, "without:int32_base")]);
    let run = sandbox.run(&[FIRST, atomic], &[JUDGE, "--junit=all.xml"]);
    run.says(1, "lost capability (2):\n  cl_khr_global_int32_base_atomics");
    assert_mentions(&sandbox.read("all.xml"), "cl_khr_global_int32_base_atomics");
    sandbox.report(&["before.jsonl", "results.jsonl"]).says(1, "lost capability (2)");
    sandbox.run(&[FIRST, atomic], &[JUDGE, WRITE]).says(1, "lost     cl_khr_global_int32_base_atomics");
    sandbox.run(&[FIRST, atomic], &[JUDGE]).says(0, "1 passed, 0 failed, 1 skipped");
}

#[test]
fn a_skip_that_no_capability_explains_must_be_recorded() {
    let sandbox = Sandbox::clean();
    write_kernel(&sandbox, "*a = *b = 1;");
    sandbox.run(&["t.cl", FIRST], &[WRITE]).says(0, "2 passed");
    sandbox.write("t.cl", &sandbox.read("t.cl").replace("[test]", "[test]\nglobal_size: 1048576\nlocal_size: 1048576"));
    sandbox.run(&["t.cl", FIRST], &[JUDGE, WRITE]).says(1, "newly skipped (1)");
    sandbox.run(&["t.cl", FIRST], &[JUDGE]).says(0, "1 skipped");
}

#[test]
fn an_entry_stays_when_its_case_is_skipped_or_the_driver_does_not_load() {
    let (mut sandbox, atomic) = (Sandbox::clean(), "atomic::atom_add::global::int");
    let known = format!("# A cause.\n{atomic},Fail\n");
    sandbox.write("known.txt", &known);
    sandbox.set_variables(&[(DEVICE_VARIABLE, "without:int32_base")]);
    sandbox.run(&[atomic], &[WRITE]).says(125, "is not written");
    sandbox.inject("abort", "context");
    sandbox.run(&BOTH, &[JUDGE, WRITE]).expect(1, &[("driver::load", "crash")]);
    assert_eq!(sandbox.read("known.txt"), known);
    sandbox.write("listed.txt", &format!("driver::load,Crash\n{FIRST},Crash\n"));
    sandbox.run(&[FIRST], &["--baseline=listed.txt"]).says(1, "1 of 1 selected cases were not run");

    sandbox.cure();
    sandbox.run(&[atomic, FIRST], &[WRITE]).says(0, &format!("skips    {atomic}"));
    assert_mentions(&sandbox.read("known.txt"), &known);
}

#[test]
fn a_baseline_from_another_device_or_build_says_so_at_the_start() {
    let sandbox = Sandbox::clean();
    sandbox.run(&[FIRST], &[WRITE]);
    assert!(!sandbox.run(&[FIRST], &[JUDGE]).printed.contains("note:"));
    sandbox.write("other.txt", &sandbox.read("known.txt").replace("#@ device: ", "#@ device: Toy "));
    sandbox.run(&[FIRST], &["--baseline=other.txt"]).says(0, "was recorded on another device, Toy ");
    sandbox.rebuild_layer();
    sandbox.run(&[FIRST], &[JUDGE]).says(0, "was recorded on another build");
}

#[test]
fn lists_may_use_piglits_names_and_lines_that_match_nothing_are_reported() {
    let sandbox = Sandbox::clean();
    write_kernel(&sandbox, "*a = 2; *b = 1;");
    sandbox.write("global-offset.cl", &sandbox.read("t.cl").replace("[test]", "[test]\nname: 3D, input dependent"));
    let name = "program@execute@global-offset@3d- input dependent";
    sandbox.write("list.txt", &format!("{name}\n^subgroup::\nno_such_case\n^via::svm::image::\n"));
    sandbox
        .run(&["global-offset.cl"], &["--flakes=list.txt"])
        .says(0, "flake lines that name no case (1):\n  list.txt:3:");
    sandbox.run(&["global-offset.cl"], &["--skips=list.txt"]).says(125, "skip lines that name no case (1)");
    sandbox.write("known.txt", &format!("{name},Fail\n"));
    sandbox.run(&["global-offset.cl"], &[JUDGE]).says(0, "known failure (1)");
}

#[test]
fn one_stray_failure_neither_blinds_a_known_one_nor_makes_it_rare() {
    for (effect, kind) in [("abort", "crash"), ("refuse", "error_code")] {
        let sandbox = Sandbox::with_fault(effect, "launch:k").once();
        write_kernel(&sandbox, "*a = 2; *b = 1;");
        let cases = ["t.cl", FIRST];
        sandbox.run(&cases, &[WRITE]).expect(1, &[(FIRST, "pass"), (TWO_OUTPUTS, "flake")]);
        let entry =
            format!("{TWO_OUTPUTS},Fail\n#@ {TWO_OUTPUTS}, wrong_value, argument 0\n#@ {TWO_OUTPUTS}, rare {kind}\n");
        assert_mentions(&sandbox.read("known.txt"), &entry);
        sandbox.run(&cases, &[JUDGE]).says(0, "known failure (1)");
        write_kernel(&sandbox, "*a = 2; *b = 2;");
        sandbox.run(&cases, &[JUDGE]).says(1, "changed failure (1)");
    }
}

#[test]
fn a_sweep_is_judged_by_what_was_recorded_in_a_sweep() {
    let (sandbox, case) = (Sandbox::with_fault("nothing", "launch"), "builtin::mad_sat::short");
    sandbox.run(&[case], &[WRITE]);
    sandbox.run(&[case], &["--thorough", JUDGE, WRITE]).says(1, "changed failure (1)");
    for mode in ["--thorough", "-v"] {
        sandbox.run(&[case], &[mode, JUDGE]).says(0, "known failure (1)");
    }
}

#[test]
fn a_known_hang_is_not_waited_out() {
    let sandbox = Sandbox::with_fault("hang", IN_FIRST);
    sandbox.write("known.txt", &format!("{FIRST},Timeout\n"));
    sandbox.run(&[FIRST], &["--baseline=known.txt", "--timeout=40"]).says(0, "no answer within 4 s");
}

#[test]
fn a_known_rare_hang_gets_a_third_of_the_limit() {
    let sandbox = Sandbox::with_fault("hang", IN_FIRST).once();
    sandbox.write("known.txt", &format!("{FIRST},Flake\n#@ {FIRST}, hang\n"));
    sandbox.run(&[FIRST], &["--baseline=known.txt", "--timeout=12"]).says(0, "no answer within 4 s");
}
