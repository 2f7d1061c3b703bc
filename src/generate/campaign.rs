//! Runs generated kernels in rounds, and between rounds shrinks and saves what failed.

use super::findings::{Failure, Findings, Look, symptom};
use super::invent::invent;
use super::options::FIRST_TIMED_ROUND;
use super::plan::Plan;
use super::progress::Progress;
use super::recipe::{KERNELS_IN_BATCH, Recipe};
use super::render::Printer;
use super::save;
use super::shrink::{Tried, shrink};
use super::sinks::{Watcher, try_plans};
use crate::exit::Fatal;
use crate::report::{Record, Status};
use crate::runner::{Entry, Identity, Options, Sink, Supervisor};
use std::io::Write;
use std::path::Path;
use std::time::Instant;

/// Candidates are small, and many of them hang if the original did.
const TIMEOUT_DIVISOR: u32 = 3;

pub struct Campaign<'a> {
    options: &'a Options,
    identity: Identity,
    findings: Findings,
    progress: Progress,
    stopped: bool,
}

impl<'a> Campaign<'a> {
    pub fn new(options: &'a Options, identity: Identity) -> Self {
        let progress = Progress::from_now(options.generation.generate_for);
        Self { options, identity, findings: Findings::default(), progress, stopped: false }
    }

    /// Runs `selected`, and with a time budget the kernels after them. Tells whether the run was stopped early.
    pub fn run(
        &mut self,
        supervisor: &mut Supervisor,
        mut selected: &[Entry],
        sink: &mut dyn Sink,
    ) -> Result<bool, Fatal> {
        let generation = &self.options.generation;
        let (mut failed_fast, mut familiar, mut next) = (false, Default::default(), FIRST_TIMED_ROUND);
        loop {
            let size = self.progress.round_size(supervisor.most_workers());
            let mut round = Vec::new();
            if !selected.is_empty() {
                let size = if generation.no_shrink { selected.len() } else { size.min(selected.len()) };
                round = selected.split_off(..size).unwrap_or_default().to_vec();
            } else if generation.generate_for.is_some() && !self.progress.time_left().is_zero() {
                round = generation.entries(self.options.seed, next..next + size as u64);
                next += size as u64;
                sink.admit(&mut round)?;
            }
            if round.is_empty() {
                break;
            }
            self.progress.begin_round();
            let mut watcher =
                Watcher { sink, failures: Default::default(), familiar: &mut familiar, progress: &mut self.progress };
            failed_fast = supervisor.run(&round, &mut watcher)?;
            watcher.failures.into_iter().for_each(|(recipe, record)| self.note(&recipe, record));
            let news = self.progress.end_round();
            if failed_fast || supervisor.driver_is_broken() {
                break;
            }
            sink.say(&news);
            while self.progress.may_shrink() && self.shrink_next(supervisor, sink, true)? {}
            if self.stopped {
                break;
            }
        }
        while self.shrink_next(supervisor, sink, false)? {}
        Ok(failed_fast || self.stopped)
    }

    /// The findings, for after the run's summary.
    pub fn conclude(&self) {
        let _ = write!(std::io::stdout(), "{}", self.findings);
    }

    fn note(&mut self, recipe: &Recipe, record: Record) {
        if let Some(symptom) = symptom(&record).filter(|_| !self.options.generation.no_shrink) {
            let plan = invent(recipe, &self.identity.offer);
            self.findings.add_failure(Failure { look: Look::of(symptom, &plan), record, plan });
        }
    }

    /// Tells whether there was a failure to shrink, and time for it.
    fn shrink_next(&mut self, supervisor: &mut Supervisor, sink: &dyn Sink, sample: bool) -> Result<bool, Fatal> {
        self.stopped |= supervisor.is_interrupted();
        if self.stopped || supervisor.driver_is_broken() || self.progress.time_left().is_zero() {
            return Ok(false);
        }
        let next = self.findings.next_new().or_else(|| sample.then(|| self.findings.next_sample())?);
        let Some(Failure { record, plan, look }) = next else { return Ok(false) };
        sink.say(&self.progress.dated(&format!("shrinking {} ({})", record.name, look.symptom.text)));
        let fails_alike = |result: &Option<Record>| result.as_ref().and_then(symptom).as_ref() == Some(&look.symptom);
        // Waiting for a hang again would take too long.
        if record.status != Status::Timeout && !fails_alike(&try_plans(supervisor, std::slice::from_ref(&plan))?[0]) {
            self.findings.add_elusive(record.name);
            return Ok(true);
        }
        let (started, limit) = (Instant::now(), self.options.generation.shrink_for);

        // A crash or a hang costs a worker, so one is enough to learn from.
        let widest = if record.status == Status::Fail { KERNELS_IN_BATCH as usize } else { 1 };
        supervisor.set_timeout(self.options.timeout / TIMEOUT_DIVISOR);
        let shrunk = shrink(plan.clone(), &self.identity.offer, widest, |candidates| {
            if supervisor.is_interrupted() || started.elapsed() > limit {
                return Ok(Tried::OutOfTime);
            }
            Ok(try_plans(supervisor, candidates)?.iter().position(fails_alike).map_or(Tried::NoneFails, Tried::Fails))
        })?;
        supervisor.set_timeout(self.options.timeout);

        // Haste and shared programs may have misled the shrinker, so what is saved is first seen to fail alone.
        for plan in Some(shrunk).filter(|shrunk| *shrunk != plan).into_iter().chain([plan.clone()]) {
            let result = try_plans(supervisor, std::slice::from_ref(&plan))?.remove(0);
            if let Some(result) = result.clone().filter(|_| fails_alike(&result)) {
                let look = Look::of(look.symptom, &plan);
                let example = self.save(&record.name, &plan, &look, &result)?;
                sink.say(&self.progress.dated(&format!("{look}: {example}")));
                self.findings.add_shrunk(look, example);
                return Ok(true);
            }
        }
        if supervisor.is_interrupted() {
            self.findings.add_failure(Failure { record, plan, look });
        } else {
            self.findings.add_elusive(record.name);
        }
        Ok(true)
    }

    /// Writes a finding's file, and gives a line about it.
    fn save(&self, name: &str, plan: &Plan, look: &Look, result: &Record) -> Result<String, Fatal> {
        let Identity { device, driver, .. } = &self.identity;
        let extra = self.options.build_options.join(" ");
        let mut remarks =
            vec![format!("Shrunk from {name}: {look}."), format!("On {device} ({driver}):"), result.message.clone()];
        remarks.extend((!extra.is_empty()).then(|| format!("Run it with --build-options \"{extra}\".")));
        let lanes = result.picture.as_ref().map_or(&[][..], |picture| &picture.lanes);
        let text = save::kernel_file(plan, &remarks, device, lanes);

        let folder = self.options.generation.findings.as_deref().unwrap_or(Path::new("findings"));
        // With the hash, a finding on another driver does not replace this one.
        let stem = name.trim_start_matches("generated::").split("::").take(2).collect::<Vec<_>>().join("_");
        let path = folder.join(format!("{stem}_{:04x}.cl", crate::stable_hash(&text) as u16));
        let written = std::fs::create_dir_all(folder).and_then(|()| std::fs::write(&path, text));
        written.map_err(|error| Fatal::file(&path, error))?;
        Ok(format!("{} ({} lines, from {name})", path.display(), Printer::new(plan).source().lines().count()))
    }
}
