//! Runs the scheduler with many workers on a model driver, in a seeded order of events.

mod driver;

use super::*;
use crate::model::{Kind, Replay, Status};
use driver::{Behaviour, Driver, Process};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

const SEEDS: u64 = 1500;
const MOST_STEPS: usize = 200_000;

/// Cases named by their numbers.
struct Numbered;

impl Cases for Numbered {
    fn name(&self, run: Run) -> String {
        run.to_string()
    }

    fn is_unexpected(&self, run: Run, result: &CaseResult) -> bool {
        self.needs_retry(run, result)
    }

    fn needs_retry(&self, _: Run, _: &CaseResult) -> bool {
        true
    }
}

struct Simulation {
    rng: ChaCha8Rng,
    scheduler: Scheduler,
    driver: Driver,
    processes: BTreeMap<WorkerId, Process>,
    results: BTreeMap<Run, CaseResult>,
    has_shared_a_build: bool,
}

impl Simulation {
    /// A run to its end, of up to 300 cases of which some have one of these faults.
    fn random(seed: u64, faults: &[Behaviour]) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let (cases, share) = (rng.random_range(1..300), *[0.01, 0.05, 0.3, 0.9].choose(&mut rng).unwrap());
        let mut behaviour =
            |_| if rng.random_bool(share) { *faults.choose(&mut rng).unwrap() } else { Behaviour::Sound };
        Self::run(seed, Driver::new((0..cases).map(&mut behaviour).collect()))
    }

    fn run(seed: u64, driver: Driver) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let group_size = *[1, 5, 40, 300].choose(&mut rng).unwrap();
        let groups: Vec<String> = (0..driver.behaviours.len()).map(|case| (case / group_size).to_string()).collect();
        let batches = batches(&Vec::from_iter(groups.iter().map(String::as_str)), 1, true);
        let policy = Policy {
            fresh_processes: false,
            wants_traces: rng.random_bool(0.2),
            fails_fast: rng.random_bool(0.2),
            stops_if_broken: true,
        };
        let scheduler = Scheduler { limit: *[1, 2, 3, 16].choose(&mut rng).unwrap(), ..Scheduler::default() };
        let mut this = Self {
            rng,
            scheduler,
            driver,
            processes: BTreeMap::new(),
            results: BTreeMap::new(),
            has_shared_a_build: false,
        };
        this.tell(Input::Begin { batches, policy });
        this.go_on_until(|this| this.scheduler.is_done());
        this.tell(Input::Dismiss);
        this.go_on_until(|this| this.processes.is_empty());
        this
    }

    fn go_on_until(&mut self, has_ended: fn(&Self) -> bool) {
        for _ in 0..MOST_STEPS {
            if has_ended(self) {
                return;
            }
            let active = self.processes.iter().filter(|(_, process)| !process.is_idle()).map(|(&id, _)| id);
            let id = *Vec::from_iter(active).choose(&mut self.rng).expect("work is waiting, and no worker is active");
            if let Some(report) = self.processes.get_mut(&id).unwrap().step(&mut self.driver) {
                self.tell(Input::Worker(id, report));
            }
        }
        panic!("the run does not end");
    }

    fn tell(&mut self, input: Input) {
        for action in self.scheduler.on(input, &Numbered) {
            match action {
                Action::Spawn(id) => assert!(self.processes.insert(id, Process::new()).is_none()),
                Action::Run { id, mut batches, has_extended_limit, may_end_early } => {
                    if may_end_early && self.rng.random_bool(0.2) {
                        let begun = self.rng.random_range(1..=batches[0].len());
                        batches[0].truncate(begun);
                    }
                    self.has_shared_a_build |= batches.iter().any(|batch| batch.len() > 1);
                    let process = self.processes.get_mut(&id).unwrap();
                    assert!(process.is_idle(), "a busy worker was given a job");
                    process.run(batches, has_extended_limit, self.rng.random_bool(0.05));
                }
                Action::Quit(id) => self.processes.get_mut(&id).unwrap().quit(),
                Action::Remove(id) => assert!(self.processes.remove(&id).is_some()),
                Action::Settle(Settled { run, result, .. }) => {
                    assert!(self.results.insert(run, result).is_none(), "run {run} has settled twice");
                }
            }
            assert!(self.processes.len() <= self.scheduler.limit);
        }
    }

    /// Whether a failing result is of a faulty case, or else names one that can have caused it.
    fn blames_rightly(&self, run: Run, result: &CaseResult) -> bool {
        let spreads = |name: &String| {
            matches!(
                self.driver.behaviours[name.parse::<Run>().unwrap()],
                Behaviour::CorruptsSuccessor | Behaviour::CrashesInPairs
            )
        };
        let names_a_cause = |note: &Note| matches!(note, Note::Neighbours { built_with, beside, .. } if built_with.iter().chain(beside).any(spreads));
        let is_innocent = matches!(
            self.driver.behaviours[run],
            Behaviour::Sound | Behaviour::SlowToBuild | Behaviour::CorruptsSuccessor | Behaviour::CrashesInPairs
        );
        !is_innocent || result.notes.iter().any(names_a_cause)
    }

    fn assert_no_fault_is_lost(&self, seed: u64) {
        for hit in &self.driver.faults {
            let is_reported = match &hit[..] {
                [] => self.scheduler.driver_failures.contains_key(TEARDOWN),
                runs => runs.iter().any(|run| self.results.get(run).is_some_and(CaseResult::has_failed)),
            };
            assert!(is_reported, "seed {seed}: the fault that hit {hit:?} is lost");
        }
    }
}

const OWN_FAULTS: [(Behaviour, Kind); 6] = [
    (Behaviour::WrongValue, Kind::WrongValue),
    (Behaviour::BreaksContext, Kind::WrongValue),
    (Behaviour::Crash, Kind::Crash),
    (Behaviour::Hang, Kind::Hang),
    (Behaviour::BuildError, Kind::Build),
    (Behaviour::CompilerCrash, Kind::Crash),
];

fn own_fault(behaviour: Behaviour) -> Option<Kind> {
    OWN_FAULTS.into_iter().find(|&(own, _)| own == behaviour).map(|(_, kind)| kind)
}

#[test]
fn steady_faults_fail_just_their_own_cases_with_any_number_of_workers() {
    let faults = [&OWN_FAULTS.map(|(behaviour, _)| behaviour)[..], &[Behaviour::SlowToBuild]].concat();
    for seed in 0..SEEDS / 3 {
        let simulation = Simulation::random(seed, &faults);
        for (run, &behaviour) in simulation.driver.behaviours.iter().enumerate() {
            let result = &simulation.results[&run];
            let kinds: Vec<Kind> = result.failures.iter().map(|failure| failure.kind()).collect();
            assert_eq!(
                (kinds, result.is_flaky()),
                (Vec::from_iter(own_fault(behaviour)), false),
                "seed {seed}, run {run}"
            );
        }
        assert!(simulation.scheduler.driver_failures.is_empty(), "seed {seed}");
    }
}

#[test]
fn among_all_faults_each_case_settles_once_no_innocent_is_blamed_and_no_fault_is_lost() {
    use Behaviour::{CorruptsSuccessor, CrashOnce, CrashesInPairs, SlowToBuild, WrongOnce};
    let others = [WrongOnce, CrashOnce, CorruptsSuccessor, CrashesInPairs, SlowToBuild];
    let faults = [&OWN_FAULTS.map(|(behaviour, _)| behaviour)[..], &others].concat();
    for seed in 0..SEEDS {
        // Few kinds at a time, so that one is not always hidden by another.
        let faults: Vec<_> =
            faults.sample(&mut ChaCha8Rng::seed_from_u64(seed), 1 + seed as usize % 4).copied().collect();
        let simulation = Simulation::random(seed, &faults);
        for (run, &behaviour) in simulation.driver.behaviours.iter().enumerate() {
            let result = &simulation.results[&run];
            let shows_own = own_fault(behaviour).is_none_or(|kind| result.has(kind) && result.has_failed());
            let is_fair = !result.has_failed() || simulation.blames_rightly(run, result);
            assert!(shows_own && is_fair, "seed {seed}: run {run}, {behaviour:?} among {faults:?}: {result:?}");
        }
        simulation.assert_no_fault_is_lost(seed);
    }
}

#[test]
fn a_shared_build_that_is_only_slow_fails_no_case() {
    for seed in 0..SEEDS / 10 {
        let simulation = Simulation::random(seed, &[Behaviour::SlowInPairs]);
        assert_eq!(simulation.results.len(), simulation.driver.behaviours.len(), "seed {seed}");
        assert!(!simulation.results.values().any(CaseResult::has_failed), "seed {seed}");
    }
}

#[test]
fn a_shared_build_that_never_ends_is_a_hang_though_its_cases_pass_alone() {
    let mut hangs = 0;
    for seed in 0..20 {
        let simulation = Simulation::run(seed, Driver::new(vec![Behaviour::HangsInPairs; 2]));
        let hung = simulation.results.values().filter(|result| result.status() == Status::Timeout).count();
        assert_eq!(hung, usize::from(simulation.has_shared_a_build), "seed {seed}");
        hangs += hung;
    }
    assert!(hangs > 0);
}

#[test]
fn a_device_that_goes_down_leaves_its_culprit_failed_and_other_cases_without_a_result() {
    for seed in 0..SEEDS / 3 {
        let simulation = Simulation::random(seed, &[Behaviour::TakesDeviceDown]);
        for (&run, result) in &simulation.results {
            assert_eq!(result.has_failed(), simulation.driver.behaviours[run] != Behaviour::Sound, "seed {seed}");
        }
        simulation.assert_no_fault_is_lost(seed);
        let is_incomplete = simulation.results.len() < simulation.driver.behaviours.len();
        assert!(!is_incomplete || simulation.scheduler.driver_failures.contains_key(LOADING), "seed {seed}");
    }
}

#[test]
fn a_driver_that_is_broken_throughout_is_given_up_soon_with_one_result() {
    for seed in 0..50 {
        let mut driver = Driver::new(vec![Behaviour::Sound; 5000]);
        driver.is_broken = true;
        let Simulation { scheduler, driver, results, .. } = Simulation::run(seed, driver);
        assert!(results.is_empty() && driver.faults.len() < 500, "seed {seed}: {} faults", driver.faults.len());
        assert!(scheduler.driver_failures.keys().eq(&[PROBE]));
    }
}

#[test]
fn a_driver_that_fails_every_case_but_not_the_probe_is_not_given_up() {
    let simulation = Simulation::run(1, Driver::new(vec![Behaviour::Crash; 500]));
    assert_eq!(simulation.results.values().filter(|result| result.status() == Status::Crash).count(), 500);
}

#[test]
fn a_replay_that_ends_before_its_case_is_inconclusive() {
    let mut scheduler = Scheduler { limit: 1, ..Scheduler::default() };
    let started = |run| Report::Started { run, neighbours: Vec::new() };
    let passed = || Report::Ended { result: CaseResult::default(), shared_program: false, usable: true };
    let together = [Report::Loaded, started(0), passed(), started(1), Report::Lost(driver::crash())];
    let alone = [Report::Loaded, started(1), passed(), Report::JobDone { has_grown: false }, Report::Exited];
    let replay = [Report::Loaded, started(0), Report::Lost(driver::crash())];
    let mut actions = scheduler.on(Input::Begin { batches: vec![vec![0, 1]], policy: Policy::default() }, &Numbered);
    for (worker, reports) in (1..).zip([Vec::from(together), alone.into(), replay.into()]) {
        actions.extend(reports.into_iter().flat_map(|report| scheduler.on(Input::Worker(worker, report), &Numbered)));
    }
    let Some(Action::Settle(Settled { run: 1, result, .. })) = actions.pop() else { panic!("run 1 has not settled") };
    assert!(matches!(result.notes[..], [Note::Neighbours { replay: Replay::Inconclusive, .. }]), "{result:?}");
}
