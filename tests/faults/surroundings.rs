//! What lies around a run: its variables, its loader and its temporary folder.

use crate::binding::DRIVER_VARIABLE;
use crate::run::{FIRST, Finished, IN_FIRST, Sandbox, assert_mentions};
use cl_utest_layer::DEVICE_VARIABLE;
use std::process::Command;

/// Builds a shared library from C, and gives its path.
fn library(sandbox: &Sandbox, source: &str, flags: &[&str]) -> String {
    sandbox.write("library.c", source);
    let path = sandbox.path("library.so").display().to_string();
    let built =
        Command::new("cc").args(["-shared", "-fPIC", "-o", &path]).arg(sandbox.path("library.c")).args(flags).status();
    assert!(built.expect("these tests need a C compiler").success());
    path
}

#[test]
fn results_rerun_lines_and_reproducers_carry_the_drivers_variables_and_no_others() {
    let mut sandbox = Sandbox::with_fault("nothing", IN_FIRST);
    sandbox.set_variables(&[("RUSTICL_FEATURES", "fp64 $(x)"), ("DEPLOY", "hunter2"), ("MESA_CI_TOKEN", "hunter2")]);
    let run = sandbox.run(&[FIRST], &["--repro=bugs"]);
    let (results, reproducer) = (sandbox.read("results.jsonl"), sandbox.read("bugs/group_size.compiler_group_size1.c"));
    assert_mentions(results.lines().next().unwrap(), r#""RUSTICL_FEATURES":"fp64 $(x)""#);
    assert_mentions(&reproducer, r#"setenv("RUSTICL_FEATURES", "fp64 $(x)", 0);"#);
    assert!(![&results, &reproducer, &run.printed].iter().any(|text| text.contains("hunter2")));

    let mut shell = Command::new("sh");
    shell.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path))).current_dir(sandbox.path(""));
    let again = shell.arg("-c").arg(format!("{} --json results.jsonl", run.record(FIRST).rerun)).output().unwrap();
    sandbox.finished(again).expect(1, &[(FIRST, "fail")]);
    assert_mentions(&sandbox.read("results.jsonl"), r#""RUSTICL_FEATURES":"fp64 $(x)""#);
}

#[test]
fn workers_and_reproducers_override_a_configured_cache() {
    let mut sandbox = Sandbox::with_fault("nothing", IN_FIRST);
    sandbox.set_variables(&[("CLVK_CACHE_DIR", "warm")]);
    sandbox.run(&[FIRST], &["--repro=bugs", r#"--wrapper=sh -c 'env > seen; exec "$@"' sh"#]);
    assert!(sandbox.read("seen").lines().any(|line| line == "CLVK_CACHE_DIR="));
    for setting in [r#"putenv("CLVK_CACHE_DIR=")"#, r#"putenv("POCL_KERNEL_CACHE=0")"#] {
        assert_mentions(&sandbox.read("bugs/group_size.compiler_group_size1.c"), setting);
    }
}

#[test]
fn the_device_comes_from_the_named_library_or_the_run_stops() {
    // A library that gives the test driver's devices, whatever the loader's variables say.
    let source = r#"#include <stdlib.h>
        __attribute__((constructor)) static void insist(void) {
            if (getenv("REAL_DRIVER")) setenv("OCL_ICD_VENDORS", getenv("REAL_DRIVER"), 1); else unsetenv("OCL_ICD_VENDORS");
        }"#;
    let mut sandbox = Sandbox::clean();
    let (stand_in, real) =
        (library(&sandbox, source, &["-Wl,--no-as-needed", "-lOpenCL"]), std::env::var(DRIVER_VARIABLE));
    let variables =
        [("OPENCL_DYLIB_PATH", &*stand_in)].into_iter().chain(real.as_deref().map(|it| ("REAL_DRIVER", it)));
    sandbox.set_variables(&Vec::from_iter(variables));
    sandbox.run(&[FIRST], &[]).expect(0, &[(FIRST, "pass")]);
    sandbox
        .run(&[FIRST], &["--driver=/no/such/libdriver.so"])
        .expect(125, &[])
        .says(125, "none of /no/such/libdriver.so");
    sandbox.set_variables(&[("OPENCL_DYLIB_PATH", "/no/such/libOpenCL.so")]);
    sandbox.run(&[FIRST], &[]).expect(125, &[]).says(125, "OPENCL_DYLIB_PATH");
}

#[test]
fn a_temporary_folder_without_room_is_not_the_drivers_fault() {
    let sandbox = Sandbox::with_fault("nothing", IN_FIRST);
    let run_utests = sandbox.command(&[FIRST, "--repro=bugs", "--write-baseline=known.txt"]);
    // A limit on the size of files stands in for a full disk, which only root could mount.
    let mut limited = sandbox.program("sh");
    limited.args(["-c", r#"trap '' XFSZ; ulimit -f 64; exec "$@""#, "sh"]).arg(run_utests.get_program());
    let run = sandbox.finished(limited.args(run_utests.get_args()).output().unwrap());
    run.expect(2, &[]).says(2, &format!("{}: cannot be used", sandbox.path("tmp").display()));
    assert!(!sandbox.path("known.txt").exists());
}

#[test]
fn a_temporary_folder_that_fails_during_the_run_is_not_the_drivers_fault() {
    let sandbox = Sandbox::with_fault("abort", IN_FIRST);
    let wrapper = r#"--wrapper=sh -c '"$@"; rm -r "$TMPDIR"/cl-utest-*' sh"#;
    sandbox.run(&[FIRST], &[wrapper]).expect(2, &[]).says(2, "set TMPDIR");
}

/// A run of [`FIRST`] that alone sees the mount that these arguments make.
fn run_after_mount(sandbox: &Sandbox, mount: &str) -> Finished {
    let (run_utests, mut command) = (sandbox.command(&[FIRST]), sandbox.program("unshare"));
    command.args(["--map-root-user", "--mount", "bash", "-c", &format!(r#"mount {mount} && exec "$@""#), "bash"]);
    sandbox.finished(command.arg(run_utests.get_program()).args(run_utests.get_args()).output().unwrap())
}

#[test]
#[ignore = "needs user namespaces"]
fn a_full_or_noexec_folder_is_named_and_a_driver_that_does_not_mind_goes_on() {
    let (mut sandbox, noexec) = (Sandbox::clean(), "-t tmpfs -o noexec tmpfs tmp");
    let complaint = format!("{}: cannot be used", sandbox.path("tmp").display());
    run_after_mount(&sandbox, "-t tmpfs -o size=64k tmpfs tmp").expect(2, &[]).says(2, &complaint);
    let run = run_after_mount(&sandbox, noexec);
    assert!(run.code == Some(0) || run.expect(2, &[]).printed.contains(&complaint), "{}", run.printed);
    sandbox.inject("refuse", "launch");
    run_after_mount(&sandbox, noexec).expect(2, &[]).says(2, &complaint);
}

#[test]
#[ignore = "needs user namespaces"]
fn a_run_needs_no_shell() {
    run_after_mount(&Sandbox::clean(), "--bind /dev/null /bin/sh").expect(0, &[(FIRST, "pass")]);
}

#[test]
fn a_device_without_a_compiler_skips_and_has_no_flakes() {
    let mut sandbox = Sandbox::clean();
    sandbox.set_variables(&[(DEVICE_VARIABLE, "no-compiler")]);
    let run = sandbox.run(&["work_item", "builtin::abs"], &[]);
    assert!(run.says(125, "has no compiler").records.iter().all(|record| record.status == "skip"));
}

#[test]
fn a_devices_name_is_listed_as_text() {
    let mut sandbox = Sandbox::clean();
    sandbox.set_variables(&[(DEVICE_VARIABLE, "named:Toy\u{1b}[2J")]);
    sandbox.run(&[], &["--list-devices"]).says(0, "0: Toy\\u{1b}[2J\n");
}

#[test]
fn a_refused_svm_allocation_cites_no_error_code() {
    let (mut sandbox, case) = (Sandbox::clean(), "runtime::svm_argument::coarse");
    sandbox.set_variables(&[(DEVICE_VARIABLE, "no-svm-memory")]);
    let run = sandbox.run(&[case], &[]);
    let message = &run.expect(1, &[(case, "fail")]).record(case).message;
    assert!(message.starts_with("clSVMAlloc returned NULL") && !message.contains("CL_"), "{message}");
}

#[test]
fn a_name_beside_a_kernel_file_may_be_the_suites() {
    let sandbox = Sandbox::clean();
    sandbox.write("my.cl", "/*!\n[config]\n[test]\nkernel_name: k\narg_out: 0 buffer int[1] 1\n!*/");
    sandbox.run(&["generated", "my.cl"], &["--list"]).says(0, "generated::seed0::0\n").says(0, "file::my::k\n");
    assert_eq!(sandbox.run(&["k", "my.cl"], &["--list"]).printed, "file::my::k\n");
}

#[test]
fn an_unwritable_folder_for_findings_is_refused_before_any_kernel_runs() {
    let sandbox = Sandbox::with_fault("abort", "load");
    sandbox.write("findings", "a file");
    sandbox.run(&[], &["--generate=1"]).says(2, "findings: cannot be written");
    assert_eq!(sandbox.firings(), [0; 0]);
}
