//! Checks that rest on one reading of the specification, or on a "should", stay out of the default run.

use crate::run::{FIRST, Sandbox, assert_mentions};
use cl_utest_layer::{BUG_VARIABLE, DEVICE_VARIABLE};
use std::collections::BTreeSet;

const ONE_READING: [&str; 11] = [
    "builtin::remainder::float::by_subnormal",
    "builtin::remainder::half::by_subnormal",
    "image::clCreateImage::error::pitch_without_pointer",
    "image::clCreateImage::error::short_row",
    "ndrange::null_local_size::1",
    "ndrange::null_local_size::2",
    "ndrange::null_local_size::3",
    "runtime::clCreateKernel::error::before_build",
    "runtime::flush_keeps_wait_list",
    "subgroup::get_sub_group_size::partial",
    "subgroup::get_sub_group_size::size8::partial",
];

fn listed(arguments: &[&str]) -> Vec<String> {
    Sandbox::clean().run(arguments, &["--list"]).printed.lines().map(Into::into).collect()
}

#[test]
fn a_check_of_one_reading_runs_only_with_all_or_by_name() {
    let families = ["builtin", "image", "ndrange", "runtime", "subgroup", "get_sub_group_size", "remainder"];
    let (by_default, by_family, all, by_name) = (listed(&[]), listed(&families), listed(&["-a"]), listed(&ONE_READING));
    for name in ONE_READING.map(String::from) {
        let is_in = [&by_default, &by_family, &all, &by_name].map(|names| names.contains(&name));
        assert_eq!(is_in, [false, false, true, true], "{name}");
    }
}

#[test]
fn a_saturated_nan_is_judged_only_from_opencl_c_3_1() {
    let (ordinary, nan) = ("builtin::convert_int_sat::float", "builtin::convert_int_sat::float::nan");
    let sandbox = Sandbox::clean();
    let with_bug = |device: Option<&str>| {
        let mut command = sandbox.command(&[ordinary, nan]);
        command.env(BUG_VARIABLE, "convert-sat-of-nan-is-minimum").envs(device.map(|name| (DEVICE_VARIABLE, name)));
        sandbox.finished(command.output().unwrap())
    };
    let older = with_bug(Some("embedded-1.2"));
    assert_mentions(&older.expect(0, &[(ordinary, "pass"), (nan, "skip")]).record(nan).message, "OpenCL C 3.1");
    if crate::binding::device().info(cl_sys::CL_DEVICE_VERSION).as_str() >= "OpenCL 3.1" {
        with_bug(None).expect(1, &[(ordinary, "pass"), (nan, "fail")]);
    }
}

#[test]
fn no_other_case_needs_a_partial_sub_group_to_count_its_work_items() {
    let others =
        ["subgroup::get_sub_group_size", "subgroup::barrier", "lane_3", "reversed", "generated::seed1::118", FIRST];
    let failures = |options: &[&str]| {
        let records = Sandbox::clean().run(&others, options).records;
        assert!(records.len() > others.len());
        let failed = records.into_iter().filter(|record| !["pass", "skip"].contains(&record.status.as_str()));
        failed.map(|record| record.name).collect::<BTreeSet<_>>()
    };
    assert_eq!(failures(&["--build-options=-Dget_sub_group_size=get_max_sub_group_size"]), failures(&[]));
}
