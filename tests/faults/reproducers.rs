//! A reproducer builds with `cc FILE -lOpenCL`, fails on the faulty driver and passes on a right one.

use crate::binding::DRIVER_VARIABLE;
use crate::run::{FIRST, IN_FIRST, SHORT_TIMEOUT, Sandbox};
use std::process::Command;

#[track_caller]
fn reproduces(effect: &str, status: &str, options: &[&str]) {
    let mut sandbox = Sandbox::with_fault(effect, IN_FIRST);
    sandbox.run(&[FIRST, "--repro=repro"], options).expect(1, &[(FIRST, status)]);
    let (source, program) = (sandbox.path("repro/group_size.compiler_group_size1.c"), sandbox.path("reproducer"));
    let built = Command::new("cc").arg(source).args(["-lOpenCL", "-Wall", "-Werror", "-o"]).arg(&program).output();
    let built = built.expect("these tests need a C compiler");
    assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));

    let run = |sandbox: &Sandbox| {
        let driver = std::env::var_os(DRIVER_VARIABLE).map(|driver| ("OCL_ICD_VENDORS", driver));
        sandbox.program(&program).envs(driver).output().unwrap()
    };
    let fired_before = sandbox.firings().len();
    let faulty = run(&sandbox);
    assert!(!faulty.status.success() && sandbox.firings().len() > fired_before, "{faulty:?}");
    sandbox.cure();
    let right = run(&sandbox);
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
