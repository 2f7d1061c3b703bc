//! A planted bug that breaks the build measures nothing, so each one is compiled here.

use cl_utest_layer::bugs::{Kind, catalogue};

#[test]
#[ignore = "compiles every bug"]
fn every_planted_bug_compiles_and_takes_over_its_builtin() {
    let device = crate::binding::device();
    let compile = device.compiler();
    let newest = if device.info(cl_sys::CL_DEVICE_VERSION).starts_with("OpenCL 3") { "CL3.0" } else { "CL1.2" };
    let mut failures = String::new();
    for bug in catalogue() {
        if let Kind::Source(source) = bug.kind
            && let Err(log) = compile(&source.probe(), &format!("-cl-std={newest}"))
        {
            failures += &format!("{}:\n{log}\n", bug.name);
        }
    }
    assert!(failures.is_empty(), "{failures}");
}
