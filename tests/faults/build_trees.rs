//! What `--driver` takes besides an installed library: a folder, a library that is no ICD, a sanitizer build.

use crate::binding::DRIVER_VARIABLE;
use crate::run::{FIRST, Sandbox, assert_mentions};
use std::fs;

/// Builds a library that exports the API itself, and whose `clGetPlatformIDs` does `action` and finds no platform.
fn build_library(sandbox: &Sandbox, path: &str, action: &str, options: &[&str]) {
    let source = format!(
        "#include <stdio.h>\n#include <stdlib.h>\nvoid clCreateContext(void) {{}}\n\
         int clGetPlatformIDs(unsigned room, void *ids, unsigned *count) {{ {action}; return -1001; }}\n"
    );
    sandbox.write("driver.c", &source);
    let compiled = sandbox.program("cc").args(["-shared", "-fPIC", "driver.c", "-o", path]).args(options).status();
    assert!(compiled.unwrap().success());
}

#[test]
fn a_folder_stands_for_its_icd_files() {
    let sandbox = Sandbox::clean();
    let driver = std::env::var(DRIVER_VARIABLE).expect("this test needs a named driver");
    let library = if driver.ends_with(".icd") { fs::read_to_string(driver).unwrap() } else { driver };
    fs::create_dir_all(sandbox.path("build/ocl-vendors")).unwrap();
    sandbox.run(&[FIRST], &["--driver=build"]).says(2, "has no .icd file");
    sandbox.write("build/installed.icd", "/nowhere/libdriver.so");
    sandbox.write("build/ocl-vendors/tests.ICD", &format!("\u{feff}{}\r\n", library.trim()));
    sandbox.run(&[FIRST], &["--driver=build"]).expect(0, &[(FIRST, "pass")]);
    fs::create_dir_all(sandbox.path("prefix/etc/OpenCL/vendors")).unwrap();
    sandbox.write("prefix/etc/OpenCL/vendors/tests.icd", &library);
    sandbox.run(&[FIRST], &["--driver=prefix"]).expect(0, &[(FIRST, "pass")]);
}

#[test]
fn a_library_that_is_no_icd_is_called_and_quoted() {
    let sandbox = Sandbox::clean();
    fs::create_dir_all(sandbox.path("build/lib/CL")).unwrap();
    sandbox.write("build/CMakeCache.txt", "");
    build_library(&sandbox, "build/lib/CL/libOpenCL.so", r#"printf("building: %s\n", getenv("POCL_BUILDING"))"#, &[]);
    for arguments in [&[FIRST][..], &["--list-devices"]] {
        sandbox.run(arguments, &["--driver=build/lib/CL/libOpenCL.so"]).says(125, "driver output:\n| building: 1");
    }
}

#[test]
fn a_sanitizer_s_report_is_kept_whole_and_leads_the_message() {
    let sandbox = Sandbox::clean();
    let action = "volatile char *freed = malloc(8); free((char *)freed); *freed = 1";
    build_library(&sandbox, "libOpenCL.so", action, &["-fsanitize=address", "-w"]);
    let run = sandbox.run(&[FIRST], &["--driver=./libOpenCL.so"]);
    let load = run.says(1, "driver::load").record("driver::load");
    assert_mentions(load.output.lines().next().unwrap(), "ERROR: AddressSanitizer: heap-use-after-free");
    assert_mentions(load.message.lines().next().unwrap(), "AddressSanitizer: heap-use-after-free");
}
