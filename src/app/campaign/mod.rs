//! Runs generated kernels or sequences of calls in rounds, and between rounds shrinks and saves what failed.

mod findings;
mod options;
mod progress;
mod save;
mod specimen;
mod watcher;

pub use options::GenerateOptions;

use super::options::Options;
use super::results::Results;
use crate::exit::Fatal;
use crate::kernel_file::Library;
use crate::model::{CaseResult, Kind, Route};
use crate::report::Reporter;
use crate::runner::{Entry, Identity, Pass, Runner, Supervisor, try_out};
use crate::shrink::Tried;
use findings::{FailedCase, Findings, Signature, symptom};
use progress::Progress;
use specimen::{Generator, Specimen};
use std::collections::BTreeSet;
use std::io::Write;
use std::ops::ControlFlow;
use std::time::Instant;
use watcher::Watcher;

/// Candidates are small, and many of them hang if the original did.
const TIMEOUT_DIVISOR: u32 = 3;
/// With a time budget, one in this many of the sequences that are likely to hang is run.
const LIKELY_HANGS: u64 = 16;
/// The most candidates that run at once: as many as kernels share a program.
const WIDEST_TRY: usize = crate::generate::KERNELS_IN_BATCH as usize;

pub struct Campaign<'a> {
    options: &'a Options,
    /// The suite's kernel files, with the bugs that earlier campaigns have found.
    files: &'a Library,
    pass: Pass,
    identity: Identity,
    findings: Findings,
    progress: Progress,
    stopped: bool,
}

impl<'a> Campaign<'a> {
    pub fn new(options: &'a Options, files: &'a Library, pass: Pass, identity: Identity) -> Self {
        let progress = Progress::from_now(options.generation.generator(), options.generation.budget());
        Self { options, files, pass, identity, findings: Findings::default(), progress, stopped: false }
    }

    /// Runs `selected`, and with a time budget the cases after them. Breaks if the run was stopped early.
    pub fn run(
        &mut self,
        supervisor: &mut Supervisor,
        mut selected: Vec<Entry>,
        results: &mut Results,
    ) -> Result<ControlFlow<()>, Fatal> {
        selected.retain(|entry| results.reporter.awaits(&entry.name));
        // Named cases come with no option that says what they are.
        selected.first().and_then(Generator::of).into_iter().for_each(|(first, _)| self.progress.generator = first);
        let mut selected = &selected[..];
        let generation = &self.options.generation;
        let (mut is_stopped, mut familiar, mut next) =
            (false, Default::default(), generation.generator().first_round());
        loop {
            let size = self.progress.round_size(supervisor.most_workers());
            let mut round = Vec::new();
            if !selected.is_empty() {
                let size = if generation.no_shrink { selected.len() } else { size.min(selected.len()) };
                round = selected.split_off(..size).unwrap_or_default().to_vec();
            } else if generation.budget().is_some() && !self.progress.time_left().is_zero() {
                round = generation.entries(self.options.seed, next..next + size as u64);
                // Each hang costs the time of thousands of sequences, so those that look like a known one are only sampled.
                let is_sampled = |entry: &Entry| Generator::of(entry).is_some_and(|(_, it)| it % LIKELY_HANGS == 0);
                round.retain(|it| {
                    is_sampled(it) || !self.findings.is_likely_to_hang(|| Specimen::of(it, &self.identity))
                });
                if let routes @ [_, ..] = &self.options.routes.via[..] {
                    let routes = BTreeSet::from_iter(routes);
                    round = routes.into_iter().flat_map(|&route| round.iter().map(move |it| it.via(route))).collect();
                }
                next += size as u64;
                results.reporter.add_cases(round.iter().map(|entry| entry.name.as_str()))?;
                round.retain(|entry| results.reporter.awaits(&entry.name));
            }
            if round.is_empty() {
                break;
            }
            self.progress.begin_round();
            let mut watcher = Watcher {
                results,
                failures: Default::default(),
                familiar: &mut familiar,
                progress: &mut self.progress,
            };
            is_stopped = supervisor.run(&round, self.pass, &mut watcher)?.is_break();
            watcher.failures.into_values().for_each(|(entry, result)| self.note(entry, result));
            let news = self.progress.end_round();
            if is_stopped {
                break;
            }
            results.reporter.say(&news);
            while self.progress.may_shrink() && self.shrink_next(supervisor, results.reporter, true)? {}
            if self.stopped {
                break;
            }
        }
        while self.shrink_next(supervisor, results.reporter, false)? {}
        let flow = if is_stopped || self.stopped { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
        results.conclude(supervisor, flow)
    }

    /// The findings, for after the run's summary.
    pub fn conclude(&self) {
        let _ = write!(std::io::stdout(), "{}", self.findings);
    }

    fn note(&mut self, entry: Entry, result: CaseResult) {
        if !self.options.generation.no_shrink
            && let Some(specimen) = Specimen::of(&entry, &self.identity)
            && let Some(symptom) = symptom(specimen.generator(), &result)
        {
            let signature = Signature::of(symptom, &specimen);
            self.findings.add_failure(FailedCase { name: entry.name, result, specimen, signature });
        }
    }

    /// Tells whether there was a failure to shrink, and time for it.
    fn shrink_next(&mut self, supervisor: &mut Supervisor, reporter: &Reporter, sample: bool) -> Result<bool, Fatal> {
        self.stopped |= supervisor.is_interrupted();
        if self.stopped || supervisor.driver_is_broken() || self.progress.time_left().is_zero() {
            return Ok(false);
        }
        let next = self.findings.next_new().or_else(|| sample.then(|| self.findings.next_sample())?);
        let Some(FailedCase { name, result: first, specimen, signature }) = next else { return Ok(false) };
        let (route, _) = Route::split(&name);
        reporter.say(&self.progress.dated(&format!("shrinking {name} ({})", signature.symptom)));
        let fails_alike =
            |result: &Option<CaseResult>| result.as_ref().is_some_and(|it| signature.symptom.shows_in(it));
        // Waiting for a hang again would take too long.
        if !first.has(Kind::Hang) && !fails_alike(&self.try_all(supervisor, route, std::slice::from_ref(&specimen))?[0])
        {
            self.findings.add_unreproduced(name);
            return Ok(true);
        }
        let (started, limit) = (Instant::now(), self.options.generation.shrink_for);

        // A crash or a hang costs a worker, so one is enough to learn from.
        let widest = if first.fatal_failure().is_none() { WIDEST_TRY } else { 1 };
        supervisor.set_timeout(self.options.timeout / TIMEOUT_DIVISOR);
        let shrunk = specimen.clone().shrink(&self.identity, widest, |candidates| {
            if supervisor.is_interrupted() || started.elapsed() > limit {
                return Ok(Tried::OutOfTime);
            }
            let results = self.try_all(supervisor, route, &candidates)?;
            Ok(results.iter().position(fails_alike).map_or(Tried::NoneFails, Tried::Fails))
        })?;
        supervisor.set_timeout(self.options.timeout);

        // Haste and shared programs may have misled the shrinker, so what is saved is first seen to fail alone.
        for candidate in Some(&shrunk).filter(|&shrunk| *shrunk != specimen).into_iter().chain([&specimen]) {
            let signature = Signature::of(signature.symptom.clone(), candidate);
            if let Some(example) = self.confirm_and_save(supervisor, &name, candidate, &signature)? {
                reporter.say(&self.progress.dated(&format!("{signature}: {example}")));
                self.findings.add_shrunk(signature, example);
                return Ok(true);
            }
        }
        if supervisor.is_interrupted() {
            self.findings.add_failure(FailedCase { name, result: first, specimen, signature });
        } else {
            self.findings.add_unreproduced(name);
        }
        Ok(true)
    }

    /// Each specimen's result, unless the run is interrupted.
    fn try_all(
        &self,
        supervisor: &mut Supervisor,
        route: Option<Route>,
        specimens: &[Specimen],
    ) -> Result<Vec<Option<CaseResult>>, Fatal> {
        let entries = specimens.iter().map(Specimen::entry).map(|entry| route.map(|it| entry.via(it)).unwrap_or(entry));
        try_out(supervisor, &entries.collect::<Vec<_>>(), self.pass)
    }
}
