//! How `scripts/drivers.sh` decides whether the environment names a driver.

use crate::binding::DRIVER_VARIABLE;
use crate::run::Sandbox;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

const LOADER_VARIABLES: [&str; 4] = ["OCL_ICD_VENDORS", "OCL_ICD_FILENAMES", "OPENCL_DYLIB_PATH", "OPENCL_VENDOR_PATH"];

fn with_only<'a>(command: &'a mut Command, variables: &[(&str, &Path)]) -> &'a mut Command {
    for name in LOADER_VARIABLES {
        command.env_remove(name);
    }
    command.envs(variables.iter().copied())
}

fn names_driver(variables: &[(&str, &Path)]) -> bool {
    let script = r#"source "$root/scripts/drivers.sh"; environment_names_driver && echo yes || echo no"#;
    let mut bash = Command::new("bash");
    bash.args(["-euo", "pipefail", "-c", script]).env("root", env!("CARGO_MANIFEST_DIR"));
    let output = with_only(&mut bash, variables).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    output.stdout == b"yes\n"
}

#[test]
fn a_list_of_drivers_counts_only_with_a_loader_that_reads_it() {
    for (loader, reads_list) in [("OCL_ICD_VENDORS\0", false), ("OCL_ICD_VENDORS\0OCL_ICD_FILENAMES\0", true)] {
        let sandbox = Sandbox::clean();
        fs::write(sandbox.path("libOpenCL.so.1"), loader).unwrap();
        let folders = env::join_paths([sandbox.path("tmp"), sandbox.path("")]).unwrap();
        let (search, driver) = (("LD_LIBRARY_PATH", Path::new(&folders)), Path::new("libmine.so"));
        assert!(!names_driver(&[search]));
        assert!(names_driver(&[search, ("OCL_ICD_VENDORS", driver)]));
        assert_eq!(names_driver(&[search, ("OCL_ICD_FILENAMES", driver)]), reads_list);
    }
}

/// The library of the driver under test.
fn driver_library() -> PathBuf {
    let installed = || Path::new("/etc/OpenCL/vendors").read_dir().unwrap().next().unwrap().unwrap().path();
    let driver = env::var_os(DRIVER_VARIABLE).map_or_else(installed, PathBuf::from);
    let is_icd_file = driver.extension().is_some_and(|extension| extension == "icd");
    if is_icd_file { fs::read_to_string(driver).unwrap().trim().into() } else { driver }
}

#[test]
fn the_script_agrees_with_the_real_loader() {
    let (sandbox, library) = (Sandbox::clean(), driver_library());
    let list = ("OCL_ICD_FILENAMES", library.as_path());
    let mut suite = sandbox.program(env!("CARGO_BIN_EXE_run_utests"));
    let no_vendors = sandbox.path("vendors/");
    fs::create_dir(&no_vendors).unwrap();
    let output = with_only(suite.arg("--list-devices"), &[list, ("OCL_ICD_VENDORS", &no_vendors)]).output().unwrap();
    assert_eq!(names_driver(&[list]), output.status.success(), "{output:?}");
}
