//! `--bench` on a real driver. A planted slowdown is so large that no load on the machine can hide it.

use crate::binding::DRIVER_VARIABLE;
use crate::run::{Sandbox, assert_mentions};
use cl_utest_layer::FAULTY_DRIVER_VARIABLE;
use serde_json::{Value, json};
use std::{env, fs};

const LATENCY: &str = "bench::launch::latency";
/// The same driver under two spellings of its path, of which the layer tells one from the other.
const FAULTY: &str = "faulty.icd";
const SOUND: &str = "sound.icd";

/// Absent where the tests are given no driver by its path.
fn with_two_drivers(effect: &str, trigger: &str) -> Option<Sandbox> {
    let driver = env::var(DRIVER_VARIABLE).ok()?;
    let library = if driver.ends_with(".icd") { fs::read_to_string(driver).unwrap() } else { driver };
    let (folder, file) = library.trim().rsplit_once('/')?;
    let mut sandbox = Sandbox::with_fault(effect, trigger);
    sandbox.write(SOUND, &format!("{folder}/{file}"));
    sandbox.write(FAULTY, &format!("{folder}/././{file}"));
    sandbox.set_variables(&[(FAULTY_DRIVER_VARIABLE, "/././")]);
    Some(sandbox)
}

fn lines(sandbox: &Sandbox, file: &str) -> Vec<Value> {
    sandbox.read(file).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn a_slower_launch_fails_the_run_and_every_output_says_so() {
    let Some(sandbox) = with_two_drivers("slow:1000", "launch") else { return };
    let outputs = ["--junit=junit.xml", "--html=page.html"];
    let run = sandbox.run(&[LATENCY], &[&["--bench", "--driver", FAULTY, "--against", SOUND][..], &outputs].concat());
    run.says(1, "1 slower");
    assert_eq!(lines(&sandbox, "results.jsonl")[1]["bench"]["comparison"]["verdict"], "slower");
    assert_mentions(&sandbox.read("junit.xml"), "<failure message=\"slower");
    assert_mentions(&sandbox.read("page.html"), "<b>slower</b>");
    sandbox.report(&["results.jsonl"]).says(1, "1 slower");
}

#[test]
#[ignore = "takes a minute on a busy machine"]
fn a_slower_compiler_is_slower_and_the_other_way_round_faster() {
    let Some(sandbox) = with_two_drivers("slow:200", "build") else { return };
    let compare = |new, old| sandbox.run(&["compile::small"], &["--bench", "--driver", new, "--against", old]);
    compare(FAULTY, SOUND).says(1, "1 slower");
    compare(SOUND, FAULTY).says(0, "1 faster");
}

#[test]
fn a_fast_wrong_answer_is_a_failure_and_has_no_time() {
    let sandbox = Sandbox::with_fault("nothing", "launch:count");
    let run = sandbox.run(&[LATENCY], &["--bench"]);
    assert_mentions(&run.expect(1, &[(LATENCY, "fail")]).record(LATENCY).rerun, "--bench");
    assert_eq!(lines(&sandbox, "results.jsonl")[1]["bench"], json!({}));
}

#[test]
fn only_the_new_driver_s_crash_fails_a_comparison() {
    let Some(sandbox) = with_two_drivers("abort", "launch:count") else { return };
    let compare = |new, old| sandbox.run(&[LATENCY], &["--bench", "--driver", new, "--against", old]);
    compare(FAULTY, SOUND).expect(1, &[(LATENCY, "crash")]);
    compare(SOUND, FAULTY).says(125, "1 not compared");
}

#[test]
fn a_kernel_file_is_timed_and_too_little_time_decides_nothing() {
    let Some(sandbox) = with_two_drivers("slow:0", "launch") else { return };
    let test = "[test]\nname: once\nkernel_name: twice\narg_in: 0 buffer int[1] 3\narg_out: 0 buffer int[1] 6";
    sandbox.write("twice.cl", &format!("/*!\n[config]\n{test}\n!*/\nkernel void twice(global int *x) {{ *x *= 2; }}"));
    let run = sandbox.run(&["twice.cl"], &["--bench", "--against", SOUND, "--bench-for=0.001"]);
    run.expect(0, &[("file::twice::once", "pass")]).says(0, "1 undecided");
}

#[test]
fn benchmarks_are_listed_and_described_only_on_request() {
    let sandbox = Sandbox::clean();
    assert!(!sandbox.run(&[], &["--list", "-a"]).says(0, "").printed.contains("bench::"));
    assert!(sandbox.run(&[], &["--list", "--bench"]).printed.lines().all(|name| name.starts_with("bench::")));
    let described = sandbox.run(&[], &["--describe", "--bench"]);
    let text = &described.says(0, "kernels/bench/count.cl").printed;
    let count = |label| text.matches(label).count();
    assert!(!text.contains("not found") && count("Spec:") == count("<https://"), "{text}");
}

#[test]
fn stored_runs_are_compared_by_their_samples() {
    let sandbox = Sandbox::clean();
    sandbox.run(&["start_up::context"], &["--bench", "--repeat=2"]).says(0, "1 measured");
    let [header, record] = &lines(&sandbox, "results.jsonl")[..] else { panic!("one result is expected") };
    assert_eq!(record["bench"]["series"]["samples"].as_array().unwrap().len(), 2);
    let store = |file: &str, factor: f64, spread: f64| {
        let mut record = record.clone();
        record["name"] = json!("bench::<script>");
        record["bench"]["series"]["samples"] = (0..6).map(|step| factor * (1.0 + spread * f64::from(step))).collect();
        sandbox.write(file, &format!("{header}\n{record}\n"));
    };
    store("old.jsonl", 1.0, 0.002);
    for (factor, spread, code, verdict) in [
        (1.2, 0.002, 1, "1 slower"),
        (0.8, 0.002, 0, "1 faster"),
        (1.0, 0.002, 0, "1 unchanged"),
        (0.7, 0.2, 0, "1 undecided"),
    ] {
        store("new.jsonl", factor, spread);
        sandbox.report(&["old.jsonl", "new.jsonl", "--html=page.html"]).says(code, verdict);
        assert!(!sandbox.read("page.html").contains("<script>"));
    }
    store("new.jsonl", -1.0, 0.0);
    sandbox.report(&["old.jsonl", "new.jsonl"]).says(2, "positive times");
}
