//! `--show-source`: the OpenCL C that each case builds when it runs alone.

use super::options::Options;
use crate::exit::{Exit, Fatal};
use crate::model::trace::{self, sources::program_sources};
use crate::model::{CaseResult, Isolation};
use crate::report::{one_line, wording};
use crate::runner::{Ended, Entry, Environment, Identity, Pass, Runner, Sink, Supervisor, Wishes};
use std::fmt::Write;
use std::ops::ControlFlow;

/// The text for each case, in the order of the selection.
struct Sources(Vec<Option<String>>);

impl Sink for Sources {
    fn ended(&mut self, Ended { position, entry, result, trace }: Ended) -> Result<ControlFlow<()>, Fatal> {
        let bytes = trace.map(|path| std::fs::read(path).map_err(|error| Fatal::file(path, error))).transpose()?;
        let (name, sources) = (one_line(&entry.name), program_sources(&trace::parse(&bytes.unwrap_or_default())));
        let mut text = String::new();
        for (number, source) in (1..).zip(&sources) {
            let _ = writeln!(text, "// {name}: program {number} of {}", sources.len());
            source.builds.iter().for_each(|options| _ = writeln!(text, "// options: {:?}", options.trim()));
            source.text.lines().for_each(|line| _ = writeln!(text, "{}", one_line(line)));
            text.push('\n');
        }
        if sources.is_empty() {
            let reason = wording::message(&result, 0);
            let reason = reason.lines().next().map_or(String::new(), |line| format!(": {}", one_line(line)));
            text = format!("// {name} builds no program on this device{reason}\n");
        }
        self.0[position] = Some(text);
        Ok(ControlFlow::Continue(()))
    }

    fn needs_retry(&self, _: &Entry, _: &CaseResult) -> bool {
        false
    }
}

/// A case that fails or crashes still shows what it has built by then.
pub fn print(options: &Options, selected: &[Entry]) -> Result<Exit, Fatal> {
    let environment = Environment::prepare(Wishes { records_traces: true, ..options.wishes() })?;
    // In a process of its own, no kernel has to change its name.
    let pass =
        Pass { isolation: Isolation::Process, repeat: 1, stops_if_broken: false, ..options.pass(&Identity::default()) };
    let (mut supervisor, mut sources) =
        (Supervisor::new(options.limits(), &environment)?, Sources(vec![None; selected.len()]));
    supervisor.connect(selected, pass)?;
    let flow = supervisor.run(selected, pass, &mut sources)?;
    super::print(&sources.0.into_iter().flatten().collect::<String>())?;
    match supervisor.shut_down()?.values().next() {
        Some(failure) if flow.is_break() => Err(Fatal::nothing_tested(wording::message(failure, 0))),
        _ => Ok(if flow.is_break() { Exit::Unexpected } else { Exit::AsExpected }),
    }
}
