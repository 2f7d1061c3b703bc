//! `--against`, with one real driver under two names, each with a fault of its own.

use crate::binding::DRIVER_VARIABLE;
use crate::run::{BOTH, FIRST, Finished, IN_FIRST, SECOND, Sandbox};
use cl_utest_layer::{DEVICE_VARIABLE, FAULT_VARIABLE};

/// `new` and `old` are what each build has in its environment.
fn compare(sandbox: &Sandbox, new: &str, old: &str, cases: &[&str]) -> Finished {
    let driver = std::env::var(DRIVER_VARIABLE).expect("these tests need a named driver");
    let library = if driver.ends_with(".icd") { std::fs::read_to_string(driver).unwrap() } else { driver };
    sandbox.write("old.icd", &format!("/.{library}"));
    let choose =
        format!(r#"if grep -q '^/[.]/' "$OCL_ICD_VENDORS"/*; then exec env {old} "$@"; else exec env {new} "$@"; fi"#);
    sandbox.write("choose.sh", &choose);
    sandbox.run(cases, &["--against=old.icd", "--wrapper=sh choose.sh"])
}

fn fault(effect: &str) -> String {
    format!("{FAULT_VARIABLE}={effect}@{IN_FIRST}")
}

#[test]
fn only_what_the_other_driver_does_not_do_counts() {
    let sandbox = Sandbox::clean();
    let crashed = [(FIRST, "crash"), (SECOND, "pass")];
    compare(&sandbox, &fault("abort"), &fault("abort"), &BOTH).expect(0, &crashed).says(0, "fails like this too");
    sandbox.report(&["results.jsonl"]).says(0, "known failure (1)");
    compare(&sandbox, &fault("abort"), "", &BOTH).expect(1, &crashed).says(1, "on the other driver it passes");
    compare(&sandbox, &fault("abort"), &fault("segfault"), &[FIRST]).says(1, "fails, but not like this");
    compare(&sandbox, "", &fault("abort"), &[FIRST]).expect(0, &[(FIRST, "pass")]);
}

#[test]
fn a_lost_capability_counts() {
    compare(&Sandbox::clean(), &format!("{DEVICE_VARIABLE}=without:fp64"), "", &[FIRST]).says(1, "lost capability");
}

#[test]
fn a_driver_that_runs_nothing_excuses_nothing() {
    let broken = format!("{FAULT_VARIABLE}=abort@launch:");
    compare(&Sandbox::clean(), &fault("abort"), &broken, &[FIRST]).says(2, "that driver fails the simplest kernel");
    Sandbox::clean().run(&[FIRST], &["--against=absent.so"]).says(2, "--against: cannot load the driver");
}
