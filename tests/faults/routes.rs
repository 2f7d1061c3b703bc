//! `--via`: each route is really taken, and never stands in for a check.

use crate::every_reproducer::try_reproducer;
use crate::run::{FIRST, IN_FIRST, SECOND, SHORT_TIMEOUT, Sandbox, assert_mentions};
use crate::whole_suite;

/// Each route, a call that only it makes, and one of the ordinary route's that it must not make.
const ROUTES: [(&str, &str, &str); 8] = [
    ("spirv", "clCreateProgramWithIL(", "clCreateProgramWithSource("),
    ("binary", "clCreateProgramWithBinary(context,", "clCreateProgramWithSource(context,"),
    ("link", "clLinkProgram(", "clBuildProgram("),
    ("command_buffer", "clEnqueueCommandBufferKHR(", "clEnqueueNDRangeKernel("),
    ("svm", "clSetKernelArgSVMPointer(", "clCreateBuffer("),
    ("usm", "clSetKernelArgMemPointerINTEL(", "clCreateBuffer("),
    ("sub_device", "sub_device_of(", "no call"),
    ("out_of_order", "clEnqueueNDRangeKernel(queue", "clEnqueueNDRangeKernel(queue,"),
];
const GENERATED: &str = "generated::seed0::1";
const KERNEL_FILE: &str = "/*!
[config]
kernel_name: seven
[test]
name: one
arg_out: 0 buffer int[1] 7
!*/
kernel void seven(global int *out) { *out = 7; }
";

fn via(route: &str, case: &str) -> String {
    format!("via::{route}::{case}")
}

fn all_routes() -> String {
    format!("--via={}", ROUTES.map(|(route, ..)| route).join(","))
}

#[test]
fn each_route_reaches_its_own_entry_points_and_has_a_reproducer() {
    let sandbox = Sandbox::clean();
    let cases = whole_suite::run(&sandbox, &[all_routes(), FIRST.into()], &["--repro=repro", "--repro-all"]);
    for (route, own, ordinary) in ROUTES {
        let case = &cases[&via(route, FIRST)];
        // One core cannot be partitioned.
        if route == "sub_device" && whole_suite::cores() == 1 {
            continue;
        }
        assert_eq!(case.status, "pass", "{route}: {}", case.message);
        let text = sandbox.read(case.reproducer.as_ref().unwrap().to_str().unwrap());
        let (_, calls) = text.split_once("int main").unwrap();
        assert!(calls.contains(own) && !calls.contains(ordinary), "{route}:\n{calls}");
        assert_eq!(try_reproducer(&sandbox, case), Ok(()), "{route}");
    }
}

#[test]
fn no_route_passes_a_case_whose_launches_do_nothing() {
    let sandbox = Sandbox::with_fault("nothing", "launch");
    sandbox.write("seven.cl", KERNEL_FILE);
    let run = sandbox.run(&[FIRST, GENERATED, "./seven.cl"], &[&all_routes(), "--keep-going"]);
    assert_eq!(run.records.len(), 3 * ROUTES.len(), "{}", run.printed);
    for record in &run.records {
        let has_one_core = record.name.starts_with("via::sub_device") && whole_suite::cores() == 1;
        assert!(record.status == "fail" || has_one_core, "{record:?}");
    }
}

#[test]
fn a_case_that_a_route_cannot_carry_is_skipped_with_the_reason() {
    let skipped = [
        ("via::spirv::compiler::option_werror", "tests the driver's own front end"),
        ("via::link::runtime::program_rebuild", "builds a program by itself"),
        ("via::command_buffer::runtime::queue_keeps_order", "enqueues a kernel by itself"),
        ("via::out_of_order::runtime::event_query::clEnqueueTask", "relies on the order of its queue"),
        ("via::svm::runtime::user_event", "changes nothing that the case does"),
    ];
    let run = Sandbox::clean().run(&skipped.map(|(name, _)| name), &[]);
    run.expect(125, &skipped.map(|(name, _)| (name, "skip")));
    skipped.iter().for_each(|(name, reason)| assert_mentions(&run.record(name).message, reason));
}

#[test]
fn a_tool_that_fails_is_not_the_driver_s_fault_and_one_that_is_missing_is_named() {
    let (sandbox, name) = (Sandbox::clean(), via("spirv", FIRST));
    sandbox.write("refuse.sh", "[ \"$1\" = --version ] || { echo no such module >&2; exit 1; }\n");
    let run = sandbox.run(&[&name], &["--spirv-val=sh refuse.sh"]);
    let message = &run.expect(125, &[(&name, "skip")]).record(&name).message;
    assert!(message.contains("the validator") && message.contains("no such module"), "{message}");
    sandbox.write("hang.sh", "[ \"$1\" = --version ] || exec sleep 60\n");
    sandbox.run(&[&name], &["--clang=sh hang.sh", SHORT_TIMEOUT]).expect(125, &[(&name, "skip")]);
    sandbox.run(&[&name], &["--clang=./no-clang"]).says(2, "cannot run ./no-clang").says(2, "install clang-19");
}

#[test]
fn a_failure_by_a_route_is_known_if_the_ordinary_case_has_it() {
    let (mut sandbox, name) = (Sandbox::with_fault("nothing", IN_FIRST), via("svm", FIRST));
    sandbox.run(&[FIRST, &name, SECOND], &["--write-baseline=known.txt"]).says(1, "added");
    assert!(!sandbox.read("known.txt").contains("via::"));
    sandbox.run(&[&name], &["--baseline=known.txt"]).expect(0, &[(&name, "fail")]);
    sandbox.inject("abort", IN_FIRST);
    sandbox.run(&[&name], &["--baseline=known.txt"]).says(1, "changed failure");
    sandbox.cure();
    sandbox.run(&[&name], &["--baseline=known.txt"]).expect(0, &[(&name, "pass")]);
}

#[test]
fn a_rerun_takes_the_route_of_the_failure() {
    let (mut sandbox, name) = (Sandbox::with_fault("nothing", IN_FIRST), via("binary", FIRST));
    let run = sandbox.run(&[FIRST, SECOND], &["--via=binary", "--json=first.jsonl"]);
    run.says(1, &name);
    sandbox.cure();
    sandbox.run(&[], &["--rerun-failed=first.jsonl"]).expect(0, &[(&name, "pass")]);
}

#[test]
fn a_kernel_file_can_name_a_module() {
    let sandbox = Sandbox::clean();
    sandbox.write("seven.cl", KERNEL_FILE);
    let tool = |variable| std::env::var(variable).expect("check.sh names the tools");
    let (clang, translator) = (tool("CL_UTEST_CLANG"), tool("CL_UTEST_LLVM_SPIRV"));
    let script = format!("{clang} --target=spir64 -c -emit-llvm seven.cl && {translator} seven.bc");
    assert!(sandbox.program("sh").args(["-c", &script]).status().unwrap().success());
    let test = |module, value| {
        format!(
            "[config]\nprogram_spirv_file: {module}\nkernel_name: seven\n[test]\narg_out: 0 buffer int[1] {value}\n"
        )
    };
    for (module, value, code, words) in
        [("seven.spv", 7, 0, "1 passed"), ("seven.spv", 8, 1, "1 failed"), ("seven.cl", 7, 2, "module.program_test:2")]
    {
        sandbox.write("module.program_test", &test(module, value));
        sandbox.run(&["module.program_test"], &[]).says(code, words);
    }
}

#[test]
fn a_build_that_the_driver_refuses_is_a_failure_and_no_skip() {
    let cases = ["builtin::hadd::int", "builtin::hadd::uint"];
    let run = Sandbox::with_fault("refuse", "build").run(&cases, &["--via=spirv,binary", "--keep-going"]);
    assert!(run.records.len() == 4 && run.records.iter().all(|it| it.status == "fail"), "{}", run.printed);
}
