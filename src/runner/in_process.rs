//! `--in-process`: cases run with no supervisor and no worker, for a debugger.

use super::Suite;
use super::catalog::Entry;
use super::environment::{Environment, set_own_variable};
use super::executor::Executor;
use super::protocol::{Event, Identity};
use super::sink::{Ended, Pass, Runner, Sink};
use crate::exit::Fatal;
use std::ops::ControlFlow;
use std::process::Command;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};

pub struct InProcess<'a> {
    executor: Executor,
    events: Receiver<Event>,
    environment: &'a Environment,
}

impl<'a> InProcess<'a> {
    /// Opens the device in the calling process.
    pub fn open(suite: &Suite, environment: &'a Environment) -> Result<(Self, Identity), Fatal> {
        let mut unstarted_worker = Command::new("");
        environment.set_variables(&mut unstarted_worker, &environment.scratch.cache_folder()?.keep());
        for (name, value) in unstarted_worker.get_envs() {
            set_own_variable(name, value)?;
        }
        let (sender, events) = channel();
        let emit = Arc::new(move |event| _ = sender.send(event));
        let (executor, identity) =
            Executor::open(suite, environment.setup.clone(), emit).map_err(Fatal::nothing_tested)?;
        Ok((Self { executor, events, environment }, identity))
    }
}

/// Each case runs alone.
impl Runner for InProcess<'_> {
    fn run(&mut self, entries: &[Entry], pass: Pass, sink: &mut dyn Sink) -> Result<ControlFlow<()>, Fatal> {
        let trace = self.environment.trace_file(0);
        for (position, entry) in (0..pass.repeat).flat_map(|_| entries.iter().enumerate()) {
            sink.started(entry)?;
            self.executor.run_batch(&[(0, entry.clone())], pass.inputs, false, None, trace.as_deref());
            sink.set_aside(entry)?;
            for event in self.events.try_iter() {
                match event {
                    Event::Libraries(libraries) => sink.driver_loaded(libraries),
                    Event::Ended { result, .. } => {
                        if result.has_failed() {
                            self.environment.scratch.check_room()?;
                        }
                        if sink.ended(Ended { position, entry, result, trace: trace.as_deref() })?.is_break() {
                            return Ok(ControlFlow::Break(()));
                        }
                    }
                    _ => {}
                }
            }
        }
        Ok(ControlFlow::Continue(()))
    }
}
