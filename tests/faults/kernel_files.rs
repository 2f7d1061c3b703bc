//! Runs the real binary on kernel files.

use crate::run::{self, Sandbox};
use std::fs;

const KERNELS: &str = "
kernel void nothing(global int *out) {}
kernel void store(global float *out, float value) { *out = value; }
kernel void copy(global int *out, global int *in) { out[get_global_id(0)] = in[get_global_id(0)]; }
kernel void pointers(global int3 *out, global int *null, local int *scratch) {
    scratch[2] = null == 0;
    *out = (int3)(scratch[2], 8, -1);
}
";
const GOOD: &str = "kernel_name: store\narg_out: 0 buffer float[1] 2\narg_in: 1 float 2";
const BAD: &str = "kernel_name: store\narg_out: 0 buffer float[1] 2\narg_in: 1 float 3";

/// The first test starts on line 3 of the file, below any lines of `config`.
fn file(config: &str, tests: &[&str]) -> String {
    let tests: String = tests.iter().map(|test| format!("[test]\n{test}\n")).collect();
    format!("/*!\n[config]\n{config}{tests}!*/{KERNELS}")
}

fn holding(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::clean();
    for (name, text) in files {
        let path = sandbox.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    sandbox
}

fn listed(sandbox: &Sandbox, arguments: &[&str]) -> String {
    sandbox.run(arguments, &["--list"]).printed
}

#[test]
fn what_piglits_tester_lets_through_fails() {
    let store = |expected: &str, value: &str| {
        format!("kernel_name: store\narg_out: 0 buffer float[1] {expected}\narg_in: 1 float {value}")
    };
    let no_store = |output: &str| format!("kernel_name: nothing\narg_out: 0 buffer {output}");
    let copy_two = "kernel_name: copy\nglobal_size: 2\narg_out: 0 buffer int[1] 5\narg_in: 1 buffer int[1] 5";
    let cases = [
        ("within", store("1 tolerance 0.5", "1.5"), "pass"),
        ("beyond", store("1 tolerance 0.5", "1.6"), "fail"),
        ("nan", store("nan", "-nan"), "pass"),
        ("not_nan", store("nan tolerance 4 ulp", "1"), "fail"),
        ("not_infinite", store("inf tolerance 4 ulp", "1"), "fail"),
        ("zeros", store("-0", "0"), "pass"),
        ("any", store("1 tolerance 16777216 ulp", "nan"), "pass"),
        ("no_store", no_store("int[4] repeat 0"), "fail"),
        ("no_store_of_poison", no_store("uchar[4] repeat 0xa5"), "fail"),
        ("no_store_near_zero", no_store("half[2] repeat 0 tolerance 1"), "fail"),
        ("no_store_of_any", no_store("float[1] 0 tolerance 16777216 ulp"), "fail"),
        ("overrun", copy_two.to_owned(), "fail"),
        ("fails_as_expected", format!("{BAD}\nexpect_test_fail: true"), "pass"),
        ("should_have_failed", format!("{GOOD}\nexpect_test_fail: true"), "fail"),
        ("never_ran", format!("{}\nexpect_test_fail: true", GOOD.replace("store", "absent")), "fail"),
    ];
    let tests = cases.each_ref().map(|(name, test, _)| format!("name: {name}\n{test}"));
    let run = holding(&[("t.cl", &file("", &tests.each_ref().map(String::as_str)))]).run(&["t.cl"], &[]);
    let names = cases.each_ref().map(|case| format!("file::t::{}", case.0));
    run.expect(1, &Vec::from_iter(names.iter().zip(&cases).map(|(name, case)| (name.as_str(), case.2))));
    assert!(run.record("file::t::beyond").message.starts_with("t.cl:11: argument 0: 1 of 1 float values differ"));
    assert!(run.record("file::t::overrun").message.contains("out of bounds"));
}

#[test]
fn piglits_spellings_run_as_they_do_there() {
    let one_axis = "kernel_name: copy\nglobal_size: 2 2 2\narg_out: 0 buffer int[2] 5 6\narg_in: 1 buffer int[2] 5 6";
    let sandbox = holding(&[
        ("d/short.cl", &file("require_device_features: int64\n", &[GOOD])),
        ("d/long.cl", &file("require_device_features: __opencl_c_int64\n", &[GOOD])),
        ("d/absent.cl", &file("require_device_features: int64 none_such\n", &[GOOD])),
        ("d/unnamed.cl", &file("kernel_name: NULL\n", &[])),
        ("d/axes.cl", &file("", &[one_axis])),
    ]);
    let results = |with_int64| {
        let others = [("file::absent::store", "skip"), ("file::unnamed::build", "pass"), ("file::axes::copy", "pass")];
        [&others[..], &[("file::short::store", with_int64), ("file::long::store", with_int64)]].concat()
    };
    sandbox.run(&["d"], &[]).expect(0, &results("pass"));
    for (device, with_int64) in [("opencl-1.1", "pass"), ("embedded-1.2", "skip")] {
        let run = sandbox.command(&["d"]).env(cl_utest_layer::DEVICE_VARIABLE, device).output().unwrap();
        sandbox.finished(run).expect(0, &results(with_int64));
    }
}

#[test]
fn a_folder_runs_every_kind_of_file_and_fails_the_malformed() {
    let pointers = "kernel_name: pointers\narg_out: 0 buffer int3[1] 1 010 0xffffffff\n\
                    arg_in: 1 buffer int[5] NULL\narg_in: 2 int4 NULL";
    let sandbox = holding(&[
        ("d/pointers.cl", &file("", &[pointers]).replace('\n', "\r\n")),
        ("d/plain.cl", KERNELS),
        ("d/includes.cl", "/*!\n[config]\nkernel_name: copy\n!*/\n#include \"plain.cl\"\n"),
        ("d/beside.program_test", &format!("[config]\nprogram_source_file: plain.cl\n[test]\n{GOOD}")),
        ("d/inline.program_test", &format!("[config]\n[program source]{KERNELS}[test]\n{GOOD}")),
        ("d/refused.cl", &(file("expect_build_fail: true\n", &[]) + "#error")),
        ("d/accepted.cl", &file("expect_build_fail: true\n", &[])),
        ("d/exotic.cl", &file("require_device_extensions: cl_none_such\n", &[GOOD])),
        ("d/typo.cl", &file("", &[&GOOD.replace("arg_out", "arg_outt")])),
    ]);
    let run = sandbox.run(&["d"], &[]);
    run.expect(
        1,
        &[
            ("file::pointers::pointers", "pass"),
            ("file::includes::build", "pass"),
            ("file::beside::store", "pass"),
            ("file::inline::store", "pass"),
            ("file::refused::build", "pass"),
            ("file::accepted::build", "fail"),
            ("file::exotic::store", "skip"),
            ("file::typo::malformed", "fail"),
        ],
    );
    assert_eq!(
        run.record("file::typo::malformed").message,
        "d/typo.cl:5: unknown key `arg_outt`; did you mean arg_out?"
    );
}

#[test]
fn a_malformed_file_is_refused_with_its_line_and_cause() {
    let changed = |from: &str, to: &str| file("", &[&GOOD.replace(from, to)]);
    let cases = [
        (KERNELS.to_owned(), "1: there is no test in this file; describe one in a comment like this:\n\n/*!"),
        (changed("[1] 2", "[2] 2"), "5: arg_out: the type holds 2 value(s), but the line gives 1"),
        (changed("[1] 2", "[1] 2 tolerance -1"), "5: arg_out: expected a finite tolerance"),
        (changed("[1] 2", "[1] 2 tolerance 1 ulps"), "5: arg_out: expected the end of the line"),
        (changed("[1] 2", "[99999999999] repeat 2"), "5: arg_out: the arguments of a test may take at most 256 MiB"),
        (changed("1 float 2", "1 int 2.5"), "6: arg_in: expected a value of type int, found `2.5`"),
        (changed("1 float 2", "2 float 2"), "3: the test gives no argument 1"),
        (changed("arg_in: 1 float", "arg_out: 0 buffer int[1]"), "6: arg_out: argument 0 is already defined"),
        (changed("arg_out", "arg_in"), "3: the test has no arg_out"),
        (file("", &[GOOD]).replace("[test]", "[tset]"), "3: unknown section"),
        (file("", &[GOOD, GOOD]).replace("2\n[test]", "2"), "7: kernel_name is given twice"),
        (file("", &[GOOD]).replace("/*!", "/*"), "2: sections belong in one comment"),
        (file("", &[GOOD]) + &file("", &[BAD]), "16: sections belong in one comment"),
        (" ".repeat(17 << 20), " a kernel file may be at most 16 MiB"),
    ];
    for (text, complaint) in cases {
        let run = holding(&[("t.cl", &text)]).run(&["t.cl"], &[]);
        assert!(run.expect(2, &[]).printed.starts_with(&format!("error: t.cl:{complaint}")), "{}", run.printed);
    }
}

#[test]
fn names_are_unique_and_do_not_depend_on_the_path() {
    let twice = file("", &[&format!("name: a, b*\n{GOOD}"), &format!("name: a b\n{GOOD}")]);
    let once = file("", &[GOOD]);
    let sandbox = holding(&[("d/x/same.cl", &once), ("d/y/same.cl", &once), ("d/y/my twice.cl", &twice)]);
    let names = "file::x::same::store\nfile::my_twice::a_b\nfile::my_twice::a_b-2\nfile::y::same::store\n";
    assert_eq!(listed(&sandbox, &["d"]), names);
    fs::rename(sandbox.path("d"), sandbox.path("e")).unwrap();
    assert_eq!(listed(&sandbox, &["./e/x/../", sandbox.path("e/y/same.cl").to_str().unwrap()]), names);
    assert_eq!(listed(&sandbox, &["e", "a_b"]), "file::my_twice::a_b\n");
    assert_eq!(listed(&sandbox, &["e/y/my twice.cl", "*-2"]), "file::my_twice::a_b-2\n");
}

#[test]
fn the_rerun_command_and_the_reproducer_repeat_one_failure() {
    let sandbox = holding(&[("d/x/same.cl", &file("", &[GOOD, BAD])), ("d/y/same.cl", &file("", &[GOOD]))]);
    let run = sandbox.run(&["d"], &["--repro=repro"]);
    let failure = run.records.iter().find(|record| record.status == "fail").unwrap();
    let mut rerun = sandbox.program("sh");
    rerun.args(["-c", &format!("{} --json=results.jsonl", failure.rerun)]);
    sandbox.finished(rerun.output().unwrap()).expect(1, &[("file::x::same::store-2", "fail")]);
    let reproducer = sandbox.path(failure.message.rsplit_once("reproducer: ").unwrap().1);
    assert!(fs::read_to_string(reproducer).unwrap().contains("got == 2.0"));
}

#[test]
fn a_baseline_may_list_files_that_are_not_selected() {
    let baseline = "file::t::store,Fail\nfile::other::store,Fail\n";
    let sandbox = holding(&[("t.cl", &file("", &[BAD])), ("known.txt", baseline)]);
    let run = sandbox.run(&["t.cl"], &["--baseline=known.txt"]);
    assert!(!run.expect(0, &[("file::t::store", "fail")]).printed.contains("file::other"));
}

#[test]
fn a_folder_named_like_a_family_needs_a_slash() {
    let sandbox = holding(&[("group_size/t.cl", &file("", &[GOOD]))]);
    let by_name = listed(&sandbox, &["group_size"]);
    assert!(by_name.contains(run::FIRST) && by_name.contains("write ./group_size") && !by_name.contains("file::"));
    assert_eq!(listed(&sandbox, &["group_size/"]), "file::t::store\n");
}

#[test]
fn a_file_among_the_kernels_joins_the_family_of_its_folder() {
    let sandbox = holding(&[("k/compiler/added.cl", &file("", &[GOOD]))]);
    let mut command = sandbox.command(&["added", "value_argument_layout", "--list"]);
    let listed = sandbox.finished(command.env("OCL_KERNEL_PATH", "k").output().unwrap()).printed;
    assert_eq!(listed, "compiler::added::store\nstructs::value_argument_layout::padded_and_nested\n");
    let run = sandbox.command(&["added"]).env("OCL_KERNEL_PATH", "k").output().unwrap();
    sandbox.finished(run).expect(0, &[("compiler::added::store", "pass")]);
}

#[test]
fn files_with_the_same_kernel_names_do_not_meet_in_the_driver() {
    let sandbox = Sandbox::with_fault("abort", "namesake");
    for name in ["a", "b"] {
        fs::write(sandbox.path(&format!("{name}.cl")), file("", &[&format!("name: t\n{GOOD}")])).unwrap();
    }
    sandbox.run(&["a.cl", "b.cl"], &[]).expect(0, &[("file::a::t", "pass"), ("file::b::t", "pass")]);
    assert!(sandbox.firings().is_empty());
}
