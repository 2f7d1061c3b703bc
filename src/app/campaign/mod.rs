//! Runs generated kernels in rounds, and between rounds shrinks and saves what failed.

mod findings;
mod options;
mod progress;
mod watcher;

pub use options::GenerateOptions;

use super::options::Options;
use super::results::Results;
use crate::exit::Fatal;
use crate::generate::{self, Generated, KERNELS_IN_BATCH, Plan, Printer, Recipe, Tried, invent, shrink};
use crate::model::{CaseResult, Failure, Kind, Route};
use crate::report::{Reporter, wording};
use crate::runner::{Entry, Identity, Origin, Pass, Runner, Supervisor, try_out};
use findings::{FailedKernel, Findings, Signature, symptom};
use options::FIRST_TIMED_ROUND;
use progress::Progress;
use std::collections::BTreeSet;
use std::io::Write;
use std::ops::ControlFlow;
use std::time::Instant;
use watcher::Watcher;

/// Candidates are small, and many of them hang if the original did.
const TIMEOUT_DIVISOR: u32 = 3;

pub struct Campaign<'a> {
    options: &'a Options,
    pass: Pass,
    identity: Identity,
    findings: Findings,
    progress: Progress,
    stopped: bool,
}

impl<'a> Campaign<'a> {
    pub fn new(options: &'a Options, pass: Pass, identity: Identity) -> Self {
        let progress = Progress::from_now(options.generation.generate_for);
        Self { options, pass, identity, findings: Findings::default(), progress, stopped: false }
    }

    /// Runs `selected`, and with a time budget the kernels after them. Breaks if the run was stopped early.
    pub fn run(
        &mut self,
        supervisor: &mut Supervisor,
        mut selected: Vec<Entry>,
        results: &mut Results,
    ) -> Result<ControlFlow<()>, Fatal> {
        selected.retain(|entry| results.reporter.awaits(&entry.name));
        let mut selected = &selected[..];
        let generation = &self.options.generation;
        let (mut is_stopped, mut familiar, mut next) = (false, Default::default(), FIRST_TIMED_ROUND);
        loop {
            let size = self.progress.round_size(supervisor.most_workers());
            let mut round = Vec::new();
            if !selected.is_empty() {
                let size = if generation.no_shrink { selected.len() } else { size.min(selected.len()) };
                round = selected.split_off(..size).unwrap_or_default().to_vec();
            } else if generation.generate_for.is_some() && !self.progress.time_left().is_zero() {
                round = generation.entries(self.options.seed, next..next + size as u64);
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
            watcher.failures.into_iter().for_each(|((recipe, name), result)| self.note(name, &recipe, result));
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

    fn note(&mut self, name: String, recipe: &Recipe, result: CaseResult) {
        if let Some(symptom) = symptom(&result).filter(|_| !self.options.generation.no_shrink) {
            let plan = invent(recipe, &self.identity.generator_caps);
            self.findings.add_failure(FailedKernel { name, signature: Signature::of(symptom, &plan), result, plan });
        }
    }

    /// Tells whether there was a failure to shrink, and time for it.
    fn shrink_next(&mut self, supervisor: &mut Supervisor, reporter: &Reporter, sample: bool) -> Result<bool, Fatal> {
        self.stopped |= supervisor.is_interrupted();
        if self.stopped || supervisor.driver_is_broken() || self.progress.time_left().is_zero() {
            return Ok(false);
        }
        let next = self.findings.next_new().or_else(|| sample.then(|| self.findings.next_sample())?);
        let Some(FailedKernel { name, result: first, plan, signature }) = next else { return Ok(false) };
        let (route, _) = Route::split(&name);
        reporter.say(&self.progress.dated(&format!("shrinking {name} ({})", signature.symptom)));
        let fails_alike =
            |result: &Option<CaseResult>| result.as_ref().and_then(symptom).as_ref() == Some(&signature.symptom);
        // Waiting for a hang again would take too long.
        if !first.has(Kind::Hang) && !fails_alike(&self.try_plans(supervisor, route, std::slice::from_ref(&plan))?[0]) {
            self.findings.add_unreproduced(name);
            return Ok(true);
        }
        let (started, limit) = (Instant::now(), self.options.generation.shrink_for);

        // A crash or a hang costs a worker, so one is enough to learn from.
        let widest = if first.fatal_failure().is_none() { KERNELS_IN_BATCH as usize } else { 1 };
        supervisor.set_timeout(self.options.timeout / TIMEOUT_DIVISOR);
        let shrunk = shrink(plan.clone(), &self.identity.generator_caps, widest, |candidates| {
            if supervisor.is_interrupted() || started.elapsed() > limit {
                return Ok(Tried::OutOfTime);
            }
            Ok(self
                .try_plans(supervisor, route, candidates)?
                .iter()
                .position(fails_alike)
                .map_or(Tried::NoneFails, Tried::Fails))
        })?;
        supervisor.set_timeout(self.options.timeout);

        // Haste and shared programs may have misled the shrinker, so what is saved is first seen to fail alone.
        for plan in Some(shrunk).filter(|shrunk| *shrunk != plan).into_iter().chain([plan.clone()]) {
            let result = self.try_plans(supervisor, route, std::slice::from_ref(&plan))?.remove(0);
            if let Some(result) = result.clone().filter(|_| fails_alike(&result)) {
                let signature = Signature::of(signature.symptom, &plan);
                let example = self.save(&name, &plan, &signature, &result)?;
                reporter.say(&self.progress.dated(&format!("{signature}: {example}")));
                self.findings.add_shrunk(signature, example);
                return Ok(true);
            }
        }
        if supervisor.is_interrupted() {
            self.findings.add_failure(FailedKernel { name, result: first, plan, signature });
        } else {
            self.findings.add_unreproduced(name);
        }
        Ok(true)
    }

    /// Each plan's result, unless the run is interrupted.
    fn try_plans(
        &self,
        supervisor: &mut Supervisor,
        route: Option<Route>,
        plans: &[Plan],
    ) -> Result<Vec<Option<CaseResult>>, Fatal> {
        let entry = |plan: &Plan| Entry {
            name: "a candidate".into(),
            group: String::new(),
            origin: Origin::Generated(Generated::Described(Box::new(plan.clone()))),
        };
        let entries = plans.iter().map(entry).map(|entry| route.map(|route| entry.via(route)).unwrap_or(entry));
        try_out(supervisor, &entries.collect::<Vec<_>>(), self.pass)
    }

    /// Writes a finding's file, and gives a line about it.
    fn save(&self, name: &str, plan: &Plan, signature: &Signature, result: &CaseResult) -> Result<String, Fatal> {
        let Identity { device, driver, .. } = &self.identity;
        let extra = self.options.build_options.join(" ");
        let mut remarks = vec![
            format!("Shrunk from {name}: {signature}."),
            format!("On {device} ({driver}):"),
            wording::message(result, result.fatal_failure().unwrap_or(0)),
        ];
        remarks.extend((!extra.is_empty()).then(|| format!("Run it with --build-options \"{extra}\".")));
        let (route, name_of_kernel) = Route::split(name);
        remarks.extend(route.map(|route| format!("Run it with --via {route}.")));
        let lanes = result.failures.iter().find_map(Failure::picture).map_or(&[][..], |picture| &picture.lanes);
        let text = generate::kernel_file(plan, &remarks, device, lanes);

        let folder = self.options.generation.findings_folder();
        // With the hash, a finding on another driver does not replace this one.
        let stem = name_of_kernel.trim_start_matches("generated::").split("::").take(2).collect::<Vec<_>>().join("_");
        let path = folder.join(format!("{stem}_{:04x}.cl", crate::stable_hash(&text) as u16));
        let written = std::fs::create_dir_all(folder).and_then(|()| std::fs::write(&path, text));
        written.map_err(|error| Fatal::file(&path, error))?;
        Ok(format!("{} ({} lines, from {name})", path.display(), Printer::new(plan).source().lines().count()))
    }
}
