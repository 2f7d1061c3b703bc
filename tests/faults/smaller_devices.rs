//! A device that is older or smaller than the driver's own gets skips, and no failure that the driver does not have.

use crate::run::{FIRST, Finished, IN_FIRST, SECOND, Sandbox};
use cl_utest_layer::DEVICE_VARIABLE;
use std::fs;

fn run_on(sandbox: &Sandbox, device: &str, arguments: &[&str]) -> Finished {
    sandbox.finished(sandbox.command(arguments).env(DEVICE_VARIABLE, device).output().unwrap())
}

/// Runs the cases on `device`, and asserts that each gets its status.
#[track_caller]
fn expect_on(device: &str, passing: &[&str], skipped: &[&str]) {
    let run = run_on(&Sandbox::clean(), device, &[passing, skipped].concat());
    for (names, status) in [(passing, "pass"), (skipped, "skip")] {
        names.iter().for_each(|name| assert_eq!(run.record(name).status, status, "{name}\n{}", run.printed));
    }
}

#[test]
fn the_embedded_profile_may_lack_long_images_and_memory() {
    let passing =
        ["structs::read_constant::aligned::no_options", "compiler::address_space::local_variables::divergent"];
    let skipped = [
        "image::clCreateImage3D",
        "image::clCreateImage::error::too_deep",
        "image::get_image_depth::image3d::read_only",
        "image::clGetSupportedImageFormats::write_only::image2d_array",
        "image::write_imagef::image2d_array::rgba::float",
        "generated::unoptimised_struct_literal::shrunk",
        "generated::seed0::53",
    ];
    expect_on("embedded-1.2", &passing, &skipped);
}

#[test]
fn opencl_1_1_lacks_later_calls_and_logic_on_floats() {
    let skipped = ["compiler::logical_operator::and::float", "builtin::popcount::int", "image::memory_type::image2d"];
    expect_on("opencl-1.1", &["compiler::logical_operator::and::int", "ndrange::offset::x"], &skipped);
}

#[test]
fn opencl_1_0_lacks_offsets_and_vectors_of_three() {
    let passing =
        ["work_item::get_global_id::constant", "ndrange::chosen_groups::2", "ndrange::task", "builtin::cross::float"];
    let skipped = [
        "ndrange::offset::x",
        "work_item::get_global_offset::constant",
        "work_item::get_global_id::offset_31_bits",
        "builtin::clamp::int",
        "structs::read_global::vectors::no_options",
    ];
    expect_on("opencl-1.0", &passing, &skipped);
}

#[test]
fn a_smaller_device_refuses_what_it_does_not_claim() {
    let files = [
        ("embedded-1.2", "", "long wide = 1; *out = wide;"),
        ("embedded-1.2", "", "volatile local int tile[300]; tile[get_local_id(0)] = 1; *out = tile[0];"),
        ("opencl-1.1", "", "*out = popcount(4);"),
        ("opencl-1.0", "", "*out = ((int3)(1)).z;"),
        ("opencl-1.0", "global_offset: 1\n", "*out = 1;"),
        ("without:int32_base", "", "\n#ifdef cl_khr_global_int32_base_atomics\n*out = 1;\n#endif\n"),
    ];
    for (device, launch, body) in files {
        let sandbox = Sandbox::clean();
        let header = format!("/*!\n[config]\n[test]\nkernel_name: k\n{launch}arg_out: 0 buffer int[1] 1\n!*/");
        fs::write(sandbox.path("t.cl"), format!("{header}\nkernel void k(global int *out) {{ {body} }}")).unwrap();
        sandbox.run(&["t.cl"], &[]).expect(0, &[("file::t::k", "pass")]);
        // The harness knows that 1.0 has no offsets, and does not ask for one.
        let (code, status) = if launch.is_empty() { (1, "fail") } else { (125, "skip") };
        run_on(&sandbox, device, &["t.cl"]).expect(code, &[("file::t::k", status)]);
    }
}

#[test]
fn a_smaller_device_combines_with_a_fault() {
    let run = run_on(&Sandbox::with_fault("nothing", IN_FIRST), "opencl-1.0", &[FIRST, SECOND, "ndrange::offset::x"]);
    run.expect(1, &[(FIRST, "fail"), (SECOND, "pass"), ("ndrange::offset::x", "skip")]);
}

fn failures(run: &Finished) -> Vec<&str> {
    let failed = run.records.iter().filter(|record| !["pass", "skip"].contains(&record.status.as_str()));
    failed.map(|record| record.name.as_str()).collect()
}

/// The layer keeps each source that it rewrites, and cannot add a call of OpenCL 1.0 that the driver has dropped. The
/// others catch races of the driver's, which need not come in both runs.
const NOT_COMPARABLE: [&str; 5] = [
    "lifetime::no_growth::refused_options",
    "lifetime::no_growth::unbuilt_program",
    "runtime::clSetCommandQueueProperty",
    "threads::maps_for_reading",
    "threads::user_event_set_once",
];

/// A failure on the smaller device must also be one on the driver's own.
fn expect_no_failure_of_its_own(device: &str) {
    let smaller = run_on(&Sandbox::clean(), device, &["-j2"]);
    let passed = smaller.records.iter().filter(|record| record.status == "pass").count();
    assert!(passed > 1500, "only {passed} cases passed:\n{}", smaller.printed);
    let mut suspects = failures(&smaller);
    suspects.retain(|name| !NOT_COMPARABLE.iter().any(|start| name.starts_with(start)));
    let own = Sandbox::clean().run(&[&suspects[..], &[FIRST]].concat(), &["-j2"]);
    suspects.retain(|name| !failures(&own).contains(name));
    let details: String = suspects.iter().map(|name| format!("{name}: {}\n", smaller.record(name).message)).collect();
    assert!(suspects.is_empty(), "{details}");
}

#[test]
#[ignore = "slow"]
fn slow_whole_suite_on_the_embedded_profile() {
    expect_no_failure_of_its_own("embedded-1.2");
}

#[test]
#[ignore = "slow"]
fn slow_whole_suite_on_opencl_1_1() {
    expect_no_failure_of_its_own("opencl-1.1");
}

#[test]
#[ignore = "slow"]
fn slow_whole_suite_on_opencl_1_0() {
    expect_no_failure_of_its_own("opencl-1.0");
}
