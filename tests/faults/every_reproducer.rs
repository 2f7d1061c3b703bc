//! Whatever calls a test makes, its reproducer compiles, and passes where the test does.

use crate::binding::DRIVER_VARIABLE;
use crate::run::Sandbox;
use crate::whole_suite::{self, Case};
use std::collections::BTreeMap;
use std::process::Command;
use std::sync::Mutex;
use std::{env, fs, thread};

/// A case of each test that runs on this driver: the middle one of those that pass, or else one that fails.
fn one_of_each_test(cases: &BTreeMap<String, Case>) -> Vec<String> {
    let mut tests: BTreeMap<Vec<&str>, Vec<&Case>> = BTreeMap::new();
    for case in cases.values().filter(|case| case.status != "skip" && !case.name.starts_with("driver::")) {
        tests.entry(case.name.split("::").take(2).collect()).or_default().push(case);
    }
    let choose = |cases: &Vec<&Case>| {
        let passing: Vec<_> = cases.iter().filter(|case| case.status == "pass").collect();
        passing.get(passing.len() / 2).map_or(&cases[0].name, |case| &case.name).clone()
    };
    tests.values().map(choose).collect()
}

fn succeed(what: &str, command: &mut Command) -> Result<(), String> {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    let start = printed.lines().take(12).collect::<Vec<_>>().join("\n");
    if output.status.success() { Ok(()) } else { Err(format!("{what} ended with {}\n{start}", output.status)) }
}

/// A failure need not come again, as in a race, so its reproducer only has to compile.
pub fn try_reproducer(sandbox: &Sandbox, case: &Case) -> Result<(), String> {
    let passed = case.status == "pass";
    let Some(source) = &case.reproducer else {
        return if passed { Err("it has no reproducer".into()) } else { Ok(()) };
    };
    let source = sandbox.path("").join(source);
    let program = source.with_extension("out");
    // The suite's binary has libm loaded, and a driver may find a kernel's missing symbol there.
    succeed(
        "cc",
        Command::new("cc")
            .arg(&source)
            .args(["-lOpenCL", "-Wl,--no-as-needed", "-lm", "-Wall", "-Werror", "-o"])
            .arg(&program),
    )?;
    if passed {
        let driver = env::var_os(DRIVER_VARIABLE).map(|driver| ("OCL_ICD_VENDORS", driver));
        succeed("the reproducer", sandbox.program("timeout").arg("120").arg(&program).envs(driver))?;
    }
    fs::remove_file(program).map_err(|error| error.to_string())
}

#[test]
fn extension_functions_and_threads_have_reproducers() {
    let sandbox = Sandbox::clean();
    let names = ["command_buffer::record_and_replay", "threads::shared_queue"].map(String::from);
    let cases = whole_suite::run(&sandbox, &names, &["--repro=repro", "--repro-all"]);
    for name in &names {
        assert_eq!(cases[name].status, "pass", "{name}");
        assert_eq!(try_reproducer(&sandbox, &cases[name]), Ok(()), "{name}");
    }
}

/// With a recorded size, it would exit 0 at once on the next build of the driver.
#[test]
fn a_reproducer_takes_a_binary_of_any_size_and_releases_kernels_before_a_rebuild() {
    let sandbox = Sandbox::clean();
    let names =
        ["runtime::program_binary", "runtime::program_route::rebuilt_after_launch::constants"].map(String::from);
    let cases = whole_suite::run(&sandbox, &names, &["--repro=repro", "--repro-all"]);
    let [reload, rebuild] = names.each_ref().map(|name| {
        assert_eq!(try_reproducer(&sandbox, &cases[name]), Ok(()), "{name}");
        fs::read_to_string(sandbox.path("").join(cases[name].reproducer.as_ref().unwrap())).unwrap()
    });
    assert!(reload.contains("CL_PROGRAM_BINARIES") && !reload.contains("GIVEN"), "{reload}");
    assert!(rebuild.find("clReleaseKernel").is_some_and(|at| Some(at) < rebuild.rfind("clBuildProgram")), "{rebuild}");
}

#[test]
#[ignore = "compiles and runs a program for each test"]
fn slow_each_test_has_a_reproducer_that_agrees_with_it() {
    let chosen = one_of_each_test(&whole_suite::run(&Sandbox::clean(), &whole_suite::selection(), &[]));
    let sandbox = Sandbox::clean();
    let cases = whole_suite::run(&sandbox, &chosen, &["--repro=repro", "--repro-all"]);
    // A name also selects the cases whose names extend it.
    let pending = Mutex::new(chosen.iter().map(|name| &cases[name]));
    let next = || pending.lock().unwrap().next();
    let failures = Mutex::new(Vec::new());
    thread::scope(|scope| {
        for _ in 0..whole_suite::cores() {
            scope.spawn(|| {
                while let Some(case) = next() {
                    if let Err(why) = try_reproducer(&sandbox, case) {
                        failures.lock().unwrap().push(format!("{}: {why}", case.name));
                    }
                }
            });
        }
    });
    let failures = failures.into_inner().unwrap();
    assert!(failures.is_empty(), "{} of {} tests:\n{}", failures.len(), chosen.len(), failures.join("\n\n"));
}
