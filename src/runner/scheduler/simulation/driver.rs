//! A model of a faulty driver, and of the workers that run on it.

use crate::model::{CaseResult, Cause, Death};
use crate::runner::scheduler::{PROBE_RUN, Report, Run};
use std::collections::VecDeque;
use std::time::Duration;

const TIME_LIMIT: Duration = Duration::from_secs(30);

/// What the driver does to one case.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Behaviour {
    Sound,
    WrongValue,
    /// And leaves the context unusable.
    BreaksContext,
    Crash,
    Hang,
    /// These two also take down any program that the case shares.
    BuildError,
    CompilerCrash,
    WrongOnce,
    CrashOnce,
    /// Passes, and whatever its process does next crashes.
    CorruptsSuccessor,
    /// A program with two of these crashes the compiler.
    CrashesInPairs,
    /// Takes half the time limit to build, so that three in a program pass it.
    SlowToBuild,
    /// A program with two of these takes twice the time limit to build, though each is quick alone.
    SlowInPairs,
    /// A program with two of these is never built.
    HangsInPairs,
    /// Crashes, and then no worker loads.
    TakesDeviceDown,
}

pub struct Driver {
    pub behaviours: Vec<Behaviour>,
    /// Every kernel crashes, the probe too.
    pub is_broken: bool,
    pub is_down: bool,
    /// For each fault that has happened, the runs that it hit; none if it hit a worker that was leaving.
    pub faults: Vec<Vec<Run>>,
    spent: Vec<Run>,
}

/// What a worker has yet to do.
enum Step {
    Load,
    Announce(Report),
    Build(Vec<Run>),
    Run { run: Run, shared_program: bool },
    Quit,
}

pub struct Process {
    steps: VecDeque<Step>,
    is_corrupt: bool,
    has_extended_limit: bool,
}

pub fn crash() -> CaseResult {
    Cause::Crash(Death::Signal(11)).into()
}

fn hang() -> CaseResult {
    CaseResult { seconds: TIME_LIMIT.as_secs_f64(), ..Cause::Hang(TIME_LIMIT).into() }
}

fn build_error() -> CaseResult {
    Cause::Build { file: String::new(), options: String::new(), code: -11, log: String::new() }.into()
}

pub fn wrong_value() -> CaseResult {
    Cause::Rule(String::new()).into()
}

impl Process {
    pub fn new() -> Self {
        Self { steps: [Step::Load].into(), is_corrupt: false, has_extended_limit: false }
    }

    pub fn is_idle(&self) -> bool {
        self.steps.is_empty()
    }

    pub fn run(&mut self, batches: Vec<Vec<Run>>, has_extended_limit: bool, has_grown: bool) {
        self.has_extended_limit = has_extended_limit;
        for batch in batches {
            if let [run] = batch[..] {
                self.start(run, false);
            } else {
                self.steps.extend([Step::Announce(Report::Building(batch.clone())), Step::Build(batch)]);
            }
        }
        self.steps.push_back(Step::Announce(Report::JobDone { has_grown }));
    }

    fn start(&mut self, run: Run, shared_program: bool) {
        let started = Step::Announce(Report::Started { run, neighbours: Vec::new() });
        self.steps.extend([started, Step::Run { run, shared_program }]);
    }

    pub fn quit(&mut self) {
        self.steps.push_back(Step::Quit);
    }

    /// Takes its next step, which may give nothing to report.
    pub fn step(&mut self, driver: &mut Driver) -> Option<Report> {
        let (hit, report) = match self.steps.pop_front()? {
            Step::Load if driver.is_down => return Some(Report::NoDevice("down".into())),
            Step::Load => return Some(Report::Loaded),
            Step::Announce(report) => return Some(report),
            Step::Quit if !self.is_corrupt => return Some(Report::Exited),
            Step::Quit => (Vec::new(), Report::Lost(crash())),
            Step::Build(batch) => match self.build(&batch, driver)? {
                // Slowness is no fault.
                Report::Lost(result) if result.seconds > 0.0 => return Some(Report::Lost(result)),
                report => (batch, report),
            },
            Step::Run { run, shared_program } => match self.execute(run, shared_program, driver) {
                Report::Ended { result, usable, .. } if !result.has_failed() => {
                    return Some(Report::Ended { result, shared_program, usable });
                }
                report => (vec![run], report),
            },
        };
        driver.faults.push(hit);
        Some(report)
    }

    /// Gives the build's failure, or else goes on to its cases.
    fn build(&mut self, batch: &[Run], driver: &Driver) -> Option<Report> {
        let count = |behaviour| batch.iter().filter(|&&run| driver.behaviours[run] == behaviour).count();
        if self.is_corrupt || count(Behaviour::CompilerCrash) > 0 || count(Behaviour::CrashesInPairs) > 1 {
            return Some(Report::Lost(crash()));
        }
        let is_slow = count(Behaviour::SlowToBuild) > 2 || count(Behaviour::SlowInPairs) > 1;
        if is_slow && !self.has_extended_limit || count(Behaviour::HangsInPairs) > 1 {
            return Some(Report::Lost(hang()));
        }
        if count(Behaviour::BuildError) > 0 {
            return Some(Report::BuildFailed(build_error()));
        }
        let later = std::mem::take(&mut self.steps);
        self.steps.extend(is_slow.then_some(Step::Announce(Report::Slow)));
        batch.iter().for_each(|&run| self.start(run, true));
        self.steps.extend(later);
        None
    }

    fn execute(&mut self, run: Run, shared_program: bool, driver: &mut Driver) -> Report {
        let ended = |result, usable| Report::Ended { result, shared_program, usable };
        if self.is_corrupt || driver.is_broken {
            return Report::Lost(crash());
        }
        let behaviour = if run == PROBE_RUN { Behaviour::Sound } else { driver.behaviours[run] };
        let is_first_time = !driver.spent.contains(&run);
        driver.spent.push(run);
        self.is_corrupt = behaviour == Behaviour::CorruptsSuccessor;
        driver.is_down |= behaviour == Behaviour::TakesDeviceDown;
        match behaviour {
            Behaviour::WrongValue => ended(wrong_value(), true),
            Behaviour::WrongOnce if is_first_time => ended(wrong_value(), true),
            Behaviour::BreaksContext => ended(wrong_value(), false),
            Behaviour::BuildError => ended(build_error(), true),
            Behaviour::Crash | Behaviour::CompilerCrash | Behaviour::TakesDeviceDown => Report::Lost(crash()),
            Behaviour::CrashOnce if is_first_time => Report::Lost(crash()),
            Behaviour::Hang => Report::Lost(hang()),
            Behaviour::SlowToBuild => {
                ended(CaseResult { seconds: TIME_LIMIT.as_secs_f64() / 2.0, ..Default::default() }, true)
            }
            _ => ended(CaseResult::default(), true),
        }
    }
}

impl Driver {
    pub fn new(behaviours: Vec<Behaviour>) -> Self {
        Self { behaviours, is_broken: false, is_down: false, faults: Vec::new(), spent: Vec::new() }
    }
}
