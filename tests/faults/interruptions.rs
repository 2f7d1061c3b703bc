//! A run that is stopped leaves nothing behind, is never green, and can be resumed.

use crate::run::{BOTH, FIRST, Finished, SECOND, Sandbox, assert_mentions};
use std::os::unix::process::CommandExt;
use std::process::{Child, Stdio};
use std::time::Duration;

#[track_caller]
pub fn eventually(what: &str, condition: impl Fn() -> bool) {
    for _ in 0..3000 {
        if condition() {
            return;
        }
        std::thread::sleep(Duration::from_millis(20));
    }
    panic!("gave up waiting until {what}");
}

/// An orphan stays a zombie where the first process of a container reaps none.
fn is_running(process: i32) -> bool {
    std::fs::read_to_string(format!("/proc/{process}/stat")).is_ok_and(|stat| !stat.contains(") Z "))
}

/// The trigger that hits [`SECOND`] and spares [`FIRST`].
pub const IN_SECOND: &str = "launch:compiler_group_size4";

/// Starts a run of both cases in a sandbox where [`SECOND`] hangs, and waits until it does.
pub fn start_hanging(sandbox: &Sandbox, options: &[&str]) -> Child {
    let fired = sandbox.firings().len();
    let mut command = sandbox.command(options);
    // Tests that run under `nohup` would otherwise pass on an ignored SIGHUP.
    // SAFETY: `signal` is async-signal-safe, and the closure calls nothing else.
    unsafe {
        command.pre_exec(|| {
            libc::signal(libc::SIGHUP, libc::SIG_DFL);
            Ok(())
        });
    }
    let supervisor = command.args(BOTH).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let lists = ["results.jsonl.running", "results.jsonl.new.running"];
    let noted = |list: &&str| std::fs::read_to_string(sandbox.path(list)).is_ok_and(|log| log.contains(SECOND));
    eventually("the second case hangs", || sandbox.firings().len() > fired && lists.iter().any(noted));
    supervisor
}

pub fn stop(sandbox: &Sandbox, supervisor: Child, signal: i32) -> Finished {
    let worker = sandbox.firings().pop().unwrap();
    assert!(is_running(worker) && !sandbox.litter().is_empty());
    // SAFETY: `kill` touches no memory, and the child keeps its id until it is waited for.
    assert_eq!(unsafe { libc::kill(supervisor.id() as i32, signal) }, 0);
    let run = sandbox.finished(supervisor.wait_with_output().unwrap());
    eventually("the worker is gone", || !is_running(worker));
    eventually("the cache folders are gone", || sandbox.litter().is_empty());
    run
}

/// Sends the supervisor a signal once [`FIRST`] has passed and [`SECOND`] hangs.
pub fn interrupt(signal: i32) -> (Sandbox, Finished) {
    let sandbox = Sandbox::with_fault("hang", IN_SECOND);
    let run = stop(&sandbox, start_hanging(&sandbox, &[]), signal);
    (sandbox, run)
}

#[test]
fn ctrl_c_sigterm_and_a_hang_up_keep_the_results_so_far() {
    for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP] {
        let (mut sandbox, run) = interrupt(signal);
        assert_mentions(&run.expect(1, &[(FIRST, "pass")]).printed, "Incomplete");
        sandbox.cure();
        sandbox.run(&BOTH, &["--resume"]).expect(0, &[(FIRST, "pass"), (SECOND, "pass")]);
    }
}

#[test]
fn after_sigkill_resume_names_the_case_that_was_running() {
    let (sandbox, run) = interrupt(libc::SIGKILL);
    assert_eq!(run.code, None);
    sandbox.report(&["results.jsonl"]).expect(1, &[(FIRST, "pass")]);

    let resumed = sandbox.run(&BOTH, &["--resume"]);
    resumed.expect(1, &[(FIRST, "pass"), (SECOND, "crash")]);
    assert_mentions(&resumed.record(SECOND).message, "was running");
    assert_eq!(sandbox.firings().len(), 1, "the case that took the machine down ran again");
}
