//! The options that choose and arrange cases, and wrong uses of them.

use crate::binding;
use crate::run::{BOTH, FIRST, IN_FIRST, SECOND, Sandbox, assert_mentions};
use std::collections::HashSet;
use std::fs;

const BOTH_PASS: [(&str, &str); 2] = [(FIRST, "pass"), (SECOND, "pass")];

#[test]
fn list_devices_agrees_with_another_binding() {
    let (device, run) = (binding::device(), Sandbox::clean().run(&[], &["--list-devices"]));
    let printed = &run.expect(0, &[]).printed;
    assert_mentions(printed, &format!("0: {}\n", device.info(cl_sys::CL_DEVICE_NAME)));
    assert_mentions(printed, &device.info(cl_sys::CL_DEVICE_VERSION));
    assert_mentions(printed, &device.info(cl_sys::CL_DRIVER_VERSION));
    let words: HashSet<_> = printed.split_whitespace().collect();
    for extension in device.info(cl_sys::CL_DEVICE_EXTENSIONS).split_whitespace() {
        assert!(words.contains(extension), "{extension} is not listed");
    }
}

#[test]
fn list_loads_no_driver() {
    let sandbox = Sandbox::with_fault("abort", "load");
    assert_eq!(sandbox.run(&BOTH, &["--list"]).expect(0, &[]).printed, format!("{FIRST}\n{SECOND}\n"));
    assert_eq!(sandbox.firings(), [0; 0]);
}

#[test]
fn repeat_tells_a_flake_from_a_failure() {
    let flaky = Sandbox::with_fault("nothing", IN_FIRST).once().run(&[FIRST], &["--repeat=3"]);
    assert_mentions(&flaky.expect(1, &[(FIRST, "flake")]).record(FIRST).message, "1 of 3");
    Sandbox::with_fault("nothing", IN_FIRST).run(&[FIRST], &["--repeat=2"]).expect(1, &[(FIRST, "fail")]);
}

#[test]
fn fail_fast_stops_at_the_first_unexpected_result() {
    let sandbox = Sandbox::with_fault("abort", IN_FIRST);
    sandbox.run(&BOTH, &["--fail-fast"]).expect(1, &[(FIRST, "crash")]);
    fs::write(sandbox.path("known.csv"), format!("{FIRST},Crash\n")).unwrap();
    sandbox.run(&BOTH, &["--fail-fast", "--baseline=known.csv"]).expect(0, &[(FIRST, "crash"), (SECOND, "pass")]);
}

#[test]
fn rerun_failed_runs_only_what_failed() {
    let mut sandbox = Sandbox::with_fault("nothing", IN_FIRST);
    sandbox.run(&BOTH, &[]).expect(1, &[(FIRST, "fail"), (SECOND, "pass")]);
    fs::rename(sandbox.path("results.jsonl"), sandbox.path("before.jsonl")).unwrap();
    sandbox.cure();
    sandbox.run(&[], &["--rerun-failed=before.jsonl"]).expect(0, &[(FIRST, "pass")]);
}

#[test]
fn rerun_failed_asks_for_the_kernel_files_that_failed() {
    let sandbox = Sandbox::clean();
    let header = r#"{"version":1,"device":"","driver":"","opencl":"","seed":1,"cases":1}"#;
    let failure = r#"{"name":"file::t::k","status":"fail","seconds":0,"message":""}"#;
    fs::write(sandbox.path("before.jsonl"), format!("{header}\n{failure}\n")).unwrap();
    assert_mentions(&sandbox.run(&[], &["--rerun-failed=before.jsonl"]).expect(2, &[]).printed, "file::t::k");
    let overwriting = sandbox.run(&[FIRST], &["--require-ran=before.jsonl", "--junit=before.jsonl"]);
    assert_mentions(&overwriting.expect(2, &[]).printed, "another option uses this file");
}

#[test]
fn fail_fast_does_not_wait_for_the_last_repeat() {
    let sandbox = Sandbox::with_fault("nothing", IN_FIRST);
    sandbox.run(&[FIRST], &["--repeat=200", "--fail-fast"]).expect(1, &[(FIRST, "fail")]);
    assert!(sandbox.firings().len() < 10);
}

#[test]
fn a_run_with_no_device_leaves_a_report_that_says_so() {
    for options in [&[][..], &["--resume"]] {
        let sandbox = Sandbox::clean();
        sandbox.run(&[FIRST], &["--junit=all.xml"]).expect(0, &[(FIRST, "pass")]);
        sandbox.run(&[FIRST, "--junit=all.xml", "--driver=./absent.so"], options).expect(125, &[]);
        let xml = fs::read_to_string(sandbox.path("all.xml")).unwrap();
        let document = roxmltree::Document::parse(&xml).unwrap();
        assert_eq!(["tests", "errors"].map(|name| document.root_element().attribute(name).unwrap()), ["1", "1"]);
        assert_mentions(&xml, "absent.so");
    }
}

#[test]
fn quick_samples_each_name_by_itself() {
    let listed = Sandbox::clean().run(&["subgroup::shift_right", "subgroup::reduce_add"], &["--list", "--quick"]);
    assert_mentions(&listed.printed, "subgroup::shift_right::");
}

#[test]
fn isolate_process_keeps_a_corrupted_heap_from_the_next_case() {
    let sandbox = Sandbox::with_fault("segfault", "after:compiler_group_size:compiler_group_size4");
    sandbox.run(&BOTH, &["--isolate=process"]).expect(0, &BOTH_PASS);
}

#[test]
fn quick_samples_every_family_and_its_list_is_current() {
    let sandbox = Sandbox::clean();
    let (whole, quick) = (sandbox.run(&[], &["--list"]).printed, sandbox.run(&[], &["--list", "--quick"]).printed);
    let families = |names: &str| -> HashSet<String> {
        names.lines().filter_map(|name| Some(name.split_once("::")?.0.to_owned())).collect()
    };
    assert_eq!(families(&quick), families(&whole));
    assert!(quick.lines().count() < whole.lines().count() / 4);
    for line in include_str!("../../utests/quick.txt").lines().filter(|line| line.starts_with(char::is_alphabetic)) {
        let glob = globset::GlobBuilder::new(line).empty_alternates(true).build().unwrap().compile_matcher();
        assert!(quick.lines().any(|name| glob.is_match(name)), "{line} matches no case");
    }
}

#[test]
fn shards_split_the_suite_without_gaps_or_overlap() {
    let sandbox = Sandbox::clean();
    let list = |options: &[&str]| sandbox.run(&["--list"], options).printed;
    let (whole, shards) = (list(&[]), ["1/3", "2/3", "3/3"].map(|shard| list(&["--shard", shard])));
    assert!(shards.iter().all(|shard| *shard != whole));
    let mut names: Vec<_> = shards.iter().flat_map(|shard| shard.lines()).collect();
    let mut wanted: Vec<_> = whole.lines().collect();
    names.sort_unstable();
    wanted.sort_unstable();
    assert_eq!(names, wanted);
}

#[test]
fn workers_start_under_the_wrapper() {
    let wrapper = format!("--wrapper=env {}=abort@{IN_FIRST}", cl_utest_layer::FAULT_VARIABLE);
    Sandbox::clean().run(&BOTH, &[&wrapper]).expect(1, &[(FIRST, "crash"), (SECOND, "pass")]);
}

#[test]
fn wrong_usage_exits_2_before_any_driver_loads() {
    let sandbox = Sandbox::with_fault("abort", "load");
    for (argument, complaint) in [
        ("compiler_group_sise1", "did you mean compiler_group_size1"),
        ("--shard=3/2", "K/N"),
        ("--wrapper=./no-such-wrapper", "no-such-wrapper"),
        ("--driver=no-such.icd", "no-such.icd"),
        ("--json=no-such-folder/results.jsonl", "no-such-folder"),
    ] {
        assert_mentions(&sandbox.run(&[FIRST], &[argument]).expect(2, &[]).printed, complaint);
    }
    assert_eq!(sandbox.firings(), [0; 0]);
}

#[test]
fn a_driver_that_does_not_load_gives_the_linkers_error_and_no_other_driver() {
    let sandbox = Sandbox::clean();
    fs::write(sandbox.path("broken.so"), [b'x'; 256]).unwrap();
    assert_mentions(&sandbox.run(&[FIRST], &["--driver=broken.so"]).expect(125, &[]).printed, "invalid ELF header");
}

#[test]
fn a_full_disk_is_an_error() {
    for option in ["--json=/dev/full", "--junit=/dev/full", "--html=/dev/full"] {
        let run = Sandbox::clean().run(&[FIRST], &[option]);
        assert_eq!(run.code, Some(2), "{option}: {}", run.printed);
        assert_mentions(&run.printed, "/dev/full");
    }
}

#[test]
fn an_output_overwrites_no_kernel_file_and_wrong_usage_leaves_no_green_report() {
    let sandbox = Sandbox::clean();
    let text = "/*!\n[config]\n!*/\nkernel void k() {}";
    sandbox.write("k.cl", text);
    fs::hard_link(sandbox.path("k.cl"), sandbox.path("link")).unwrap();
    for output in ["--junit=k.cl", "--html=link"] {
        sandbox.run(&["k.cl"], &[output]).says(2, "another option uses this file");
    }
    assert_eq!(sandbox.read("k.cl"), text);
    sandbox.run(&["k.cl"], &["--junit=all.xml"]).says(0, "1 passed");
    sandbox.run(&["no_such_case"], &["--junit=all.xml"]).says(2, "no_such_case");
    assert_mentions(&sandbox.read("all.xml"), "<error");
}

#[test]
fn show_source_prints_what_a_case_builds_alone_even_if_that_crashes_the_compiler() {
    let cases = ["builtin::abs::int", "builtin::abs::uint", "runtime::clSVMAlloc::error::size_0"];
    for sandbox in [Sandbox::clean(), Sandbox::with_fault("abort", "build")] {
        let run = sandbox.run(&cases, &["--show-source", "--build-options=-DMINE"]);
        let (first, rest) =
            run.says(0, "// builtin::abs::int: program 1 of 1").printed.split_once("// builtin::abs::uint").unwrap();
        assert!(
            first.contains("-DMINE") && first.contains("kernel void evaluate") && first.contains("X_TYPE int"),
            "{first}"
        );
        assert!(!first.contains("X_TYPE uint") && rest.contains("X_TYPE uint"), "{}", run.printed);
        assert_mentions(rest, "size_0 builds no program");
    }
}

#[test]
fn sharing_programs_can_be_switched_off_and_is_recorded() {
    let cases = ["work_item::get_local_size::variable", "work_item::get_local_id::variable"];
    let sandbox = Sandbox::with_fault("abort", "build:#define PART 1");
    for (choice, code, recorded) in [("--share-programs=yes", 1, true), ("--share-programs=no", 0, false)] {
        assert_eq!(sandbox.run(&cases, &[choice]).code, Some(code));
        assert_mentions(&sandbox.read("results.jsonl"), &format!("\"share_programs\":{recorded}"));
    }
}
