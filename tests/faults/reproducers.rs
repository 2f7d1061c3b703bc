//! A reproducer builds with `cc FILE -lOpenCL`, fails on the faulty driver and passes on a right one.

use crate::binding::DRIVER_VARIABLE;
use crate::run::{FIRST, IN_FIRST, SHORT_TIMEOUT, Sandbox};
use std::path::PathBuf;
use std::process::Command;

fn compiled(sandbox: &Sandbox, source: &str) -> PathBuf {
    let (source, program) = (sandbox.path(source), sandbox.path("reproducer"));
    let built = Command::new("cc").arg(source).args(["-lOpenCL", "-Wall", "-Werror", "-o"]).arg(&program).output();
    let built = built.expect("these tests need a C compiler");
    assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));
    program
}

#[track_caller]
fn reproduces(effect: &str, status: &str, options: &[&str]) {
    let mut sandbox = Sandbox::with_fault(effect, IN_FIRST);
    sandbox.run(&[FIRST, "--repro=repro"], options).expect(1, &[(FIRST, status)]);
    fails_until_cured(&mut sandbox, "repro/group_size.compiler_group_size1.c");
}

#[track_caller]
fn fails_until_cured(sandbox: &mut Sandbox, source: &str) {
    let program = compiled(sandbox, source);
    let run = |sandbox: &Sandbox| {
        let driver = std::env::var_os(DRIVER_VARIABLE).map(|driver| ("OCL_ICD_VENDORS", driver));
        sandbox.program(&program).envs(driver).output().unwrap()
    };
    let fired_before = sandbox.firings().len();
    let faulty = run(sandbox);
    assert!(!faulty.status.success() && sandbox.firings().len() > fired_before, "{faulty:?}");
    sandbox.cure();
    let right = run(sandbox);
    assert!(right.status.success(), "{right:?}");
}

#[test]
fn of_a_wrong_value() {
    reproduces("nothing", "fail", &[]);
}

#[test]
fn of_a_crash() {
    reproduces("segfault", "crash", &[]);
}

#[test]
fn of_a_call_to_exit() {
    reproduces("exit", "crash", &[]);
}

#[test]
fn of_an_error() {
    reproduces("sticky", "fail", &[]);
}

#[test]
fn of_a_launch_that_ends_in_an_error() {
    reproduces("terminate", "fail", &[]);
}

#[test]
fn of_a_hang() {
    reproduces("hang", "timeout", &[SHORT_TIMEOUT]);
}

#[test]
fn of_a_builtin_has_one_work_item_of_one_width_and_a_kernel_file() {
    const CASE: &str = "builtin::mad_sat::int";
    let mut sandbox = Sandbox::with_fault("nothing", "launch");
    sandbox.run(&[CASE, "--repro=repro"], &[]).expect(1, &[(CASE, "fail")]);
    let text = sandbox.read("repro/builtin.mad_sat.int.c");
    assert!(text.lines().count() < 100 && text.matches("= mad_sat(").count() == 1, "{text}");
    assert!(text.contains("cl_int xs_data[1] = {") && text.contains("(size_t[]){1}, (size_t[]){1}"), "{text}");

    let (file, in_file) = ("repro/builtin.mad_sat.int.cl", "file::builtin.mad_sat.int::evaluate");
    sandbox.run(&[file], &[]).expect(1, &[(in_file, "fail")]);
    fails_until_cured(&mut sandbox, "repro/builtin.mad_sat.int.c");
    sandbox.run(&[file], &[]).expect(0, &[(in_file, "pass")]);
}

/// The fault goes by the text of the program, so a form without the comment does not show it.
#[test]
fn keeps_what_the_failure_rests_on() {
    let header = "/*!\n[config]\nkernel_name: k\n[test]\narg_out: 0 buffer int[1] 7\n!*/\n";
    let mut sandbox = Sandbox::with_fault("abort", "build:telling comment");
    sandbox.write("t.cl", &format!("{header}// telling comment\nkernel void k(global int *out) {{ *out = 7; }}\n"));
    sandbox.run(&["t.cl", "--repro=repro"], &[]).expect(1, &[("file::t::k", "crash")]);
    fails_until_cured(&mut sandbox, "repro/file.t.k.c");
}
