//! A capability that the device claims and does not deliver is a failure, and no skip.

use crate::run::{FIRST, Finished, Sandbox};
use cl_utest_layer::BUG_VARIABLE;

const OF_SIZE_8: &str = "subgroup::get_max_sub_group_size::size8::full";
const OF_EACH_SIZE: &str = "subgroup::each_listed_size";

/// Runs the cases with this definition of the attribute's name. Gives nothing if the device lacks the attribute.
fn with_attribute(definition: &str) -> Option<Finished> {
    let option = format!("--build-options=-Dintel_reqd_sub_group_size{definition}");
    let run = Sandbox::clean().run(&[OF_SIZE_8, OF_EACH_SIZE, FIRST], &[&option]);
    if crate::binding::device().info(cl_sys::CL_DEVICE_EXTENSIONS).contains("cl_intel_required_subgroup_size") {
        return Some(run);
    }
    run.expect(0, &[(OF_SIZE_8, "skip"), (OF_EACH_SIZE, "skip"), (FIRST, "pass")]);
    None
}

#[test]
fn a_compiler_that_refuses_every_listed_sub_group_size_fails() {
    if let Some(run) = with_attribute("=+") {
        run.expect(1, &[(OF_SIZE_8, "fail"), (OF_EACH_SIZE, "fail"), (FIRST, "pass")]);
    }
}

#[test]
fn a_compiler_may_refuse_one_listed_sub_group_size() {
    if let Some(run) = with_attribute("(n)=intel_reqd_sub_group_size(n/(n!=8))") {
        run.expect(0, &[(OF_SIZE_8, "skip"), (OF_EACH_SIZE, "pass"), (FIRST, "pass")]);
    }
}

#[test]
fn a_required_image_format_that_is_not_listed_fails() {
    let (required, optional) = ("image::read_imagef::image2d::rgba::float", "image::read_imagef::image2d::ra::float");
    let sandbox = Sandbox::clean();
    let run = sandbox.command(&[required, optional]).env(BUG_VARIABLE, "image-formats-are-not-listed").output();
    sandbox.finished(run.unwrap()).expect(1, &[(required, "fail"), (optional, "skip")]);
}
