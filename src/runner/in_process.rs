//! `--in-process`: cases run with no supervisor and no worker, for a debugger.

use super::Suite;
use super::catalog::Entry;
use super::environment::Environment;
use super::executor::Executor;
use super::protocol::Event;
use super::results::Sink;
use crate::exit::Fatal;
use std::process::Command;

/// Opens the device in the calling process, which must still have only one thread.
pub fn open(suite: &Suite, environment: &Environment) -> Result<Executor, Fatal> {
    let mut unstarted_worker = Command::new("");
    environment.set_variables(&mut unstarted_worker, &environment.cache_folder()?.keep());
    for (name, value) in unstarted_worker.get_envs() {
        // SAFETY: `main` is called before any thread starts, and the driver is not loaded yet.
        unsafe { value.map_or_else(|| std::env::remove_var(name), |value| std::env::set_var(name, value)) };
    }
    Executor::open(suite, environment.setup.clone()).map_err(Fatal::nothing_tested)
}

/// Runs each case alone. Tells whether the run was stopped early.
pub fn run<'a>(
    executor: &Executor,
    entries: impl Iterator<Item = &'a Entry>,
    environment: &Environment,
    sink: &mut dyn Sink,
) -> Result<bool, Fatal> {
    for entry in entries {
        sink.started(entry)?;
        let trace = environment.trace_file(0);
        let mut ended = Vec::new();
        executor.run_batch(&[(0, entry.clone())], trace.as_deref(), &mut |event| {
            if let Event::Ended { record, .. } = event {
                ended.push(record);
            }
        });
        if sink.ended(Some(entry), ended.remove(0), trace.as_deref())?.is_break() {
            return Ok(true);
        }
    }
    Ok(false)
}
