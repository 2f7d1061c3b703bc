//! Runs batches of cases on an open device.

use super::Suite;
use super::bodies::Bodies;
use super::catalog::Entry;
use super::protocol::{Event, Identity, Run, Setup};
use crate::case::programs::by_program;
use crate::case::{Bench, Test};
use crate::cl::{Session, platform, trace};
use crate::report::{Record, Status};
use crate::source::Unit;
use crate::{Outcome, Stop};
use std::fs::File;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::time::Instant;

/// How often a case may be stopped to share a build. Each time repeats its work so far.
const ROUNDS: usize = 4;
const LONGEST_MESSAGE: usize = 8192;

pub struct Executor {
    bodies: Bodies,
    bench: Bench,
}

struct Pending<'a> {
    run: Run,
    entry: &'a Entry,
    awaited: Vec<Unit>,
    /// The case's share of builds, and its stopped attempts.
    seconds: f64,
}

impl Executor {
    pub fn open(suite: &Suite, setup: Setup) -> Result<Self, String> {
        let device = platform::choose(platform::devices(setup.library.as_deref())?, setup.device.as_deref())?;
        if device
            .info::<u32>(opencl_sys::CL_DEVICE_ENDIAN_LITTLE)
            .is_ok_and(|little| (little != 0) != cfg!(target_endian = "little"))
        {
            return Err("the device's byte order differs from the host's, which is not supported".into());
        }
        let session = Session::open(device).map_err(|stop| format!("cannot use the device: {stop}"))?;
        let kernels = suite.kernel_folder();
        let bench = Bench { programs: Default::default(), session, kernels, settings: setup.settings };
        Ok(Self { bodies: Bodies::new(suite), bench })
    }

    pub fn identity(&self) -> Identity {
        let device = &self.bench.session.device;
        Identity {
            device: device.name.clone(),
            driver: format!("{} {}", device.platform_name, device.driver_version),
            opencl: device.version_text.clone(),
            is_cpu: device.kind & opencl_sys::CL_DEVICE_TYPE_CPU != 0,
            offer: crate::generate::Offer::of(device),
        }
    }

    pub fn run_batch(&self, batch: &[(Run, Entry)], trace: Option<&Path>, emit: &mut dyn FnMut(Event)) {
        self.bench.programs.borrow_mut().start_batch();
        trace::redirect(trace.map(|path| File::create(path).expect("cannot create the trace for the reproducer")));
        let mut pending: Vec<Pending> =
            batch.iter().map(|(run, entry)| Pending { run: *run, entry, awaited: Vec::new(), seconds: 0.0 }).collect();
        for round in 0..=ROUNDS {
            let mates: Vec<Vec<Run>> = pending.iter().map(|case| kernel_mates(case, &pending)).collect();
            let may_defer = batch.len() > 1 && round < ROUNDS && self.sharing_pays();
            let attempts = pending.into_iter().zip(mates);
            pending = attempts.filter_map(|(case, mates)| self.attempt(case, mates, may_defer, emit)).collect();
            self.build_awaited(&mut pending, emit);
        }
        trace::redirect(None);
    }

    /// Rusticl's builds are cheap, but it compiles a whole kernel again at each use, so that sharing
    /// costs it many times what it saves.
    fn sharing_pays(&self) -> bool {
        self.bench.session.device.platform_name != "rusticl"
    }

    /// Gives the case back if it stopped to wait for a build.
    fn attempt<'a>(
        &self,
        mut case: Pending<'a>,
        mates: Vec<Run>,
        may_defer: bool,
        emit: &mut dyn FnMut(Event),
    ) -> Option<Pending<'a>> {
        emit(Event::Started { run: case.run, mates });
        let started = Instant::now();
        let test = Test::new(&self.bench, &case.entry.name, may_defer);
        let outcome = catch_unwind(AssertUnwindSafe(|| self.bodies.of(case.entry)?(&test))).unwrap_or_else(|panic| {
            let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            Err(Stop::fail(format!("the test panicked: {}", text.unwrap_or("no message"))))
        });
        case.awaited = test.awaited.take();
        let is_failure = !matches!(outcome, Ok(()) | Err(Stop::Skip(_) | Stop::Deferred));
        // The reproducer of a failure ends with that failure.
        let settled =
            if is_failure { trace::paused(|| self.bench.session.settle()) } else { self.bench.session.settle() };
        case.seconds += started.elapsed().as_secs_f64();
        if !case.awaited.is_empty() && settled.is_ok() && test.first_failure().is_none() {
            return Some(case);
        }
        let outcome = if is_failure { outcome } else { settled.and(outcome) };
        let record = Record { seconds: case.seconds, ..judge(&case.entry.name, &test, outcome) };
        let usable = !record.status.is_failure() || trace::paused(|| self.bench.session.is_usable());
        emit(Event::Ended { record, shared: test.shared_a_program.get(), usable });
        None
    }

    fn build_awaited(&self, pending: &mut Vec<Pending>, emit: &mut dyn FnMut(Event)) {
        let units: Vec<Unit> = pending.iter().flat_map(|case| case.awaited.clone()).collect();
        for program in by_program(&units) {
            let uses_it = |case: &Pending| case.awaited.iter().any(|unit| program.contains(&unit));
            let users: Vec<&Pending> = pending.iter().filter(|case| uses_it(case)).collect();
            if users.is_empty() {
                continue;
            }
            let shared = users.iter().any(|case| program.iter().any(|unit| !case.awaited.contains(unit)));
            let (count, started) = (users.len(), Instant::now());
            emit(Event::Building(users.iter().map(|case| case.run).collect()));
            match self.bench.programs.borrow_mut().build(&self.bench.session, &program, shared) {
                Ok(()) => {
                    let share = started.elapsed().as_secs_f64() / count as f64;
                    pending.iter_mut().filter(|case| uses_it(case)).for_each(|case| case.seconds += share);
                }
                Err(stop) => {
                    emit(Event::BuildFailed(record_of("", &stop)));
                    pending.retain(|case| !uses_it(case));
                }
            }
        }
    }
}

fn kernel_mates(case: &Pending, all: &[Pending]) -> Vec<Run> {
    let fused = |a: &Unit, b: &Unit| a.part != b.part && a.can_share_kernel(b) && a.can_share_program(b);
    let is_mate = |other: &&Pending| {
        other.run != case.run && other.awaited.iter().any(|a| case.awaited.iter().any(|b| fused(a, b)))
    };
    all.iter().filter(is_mate).map(|other| other.run).collect()
}

fn judge(name: &str, test: &Test, outcome: Outcome) -> Record {
    let picture = test.picture.take();
    match (test.first_failure(), outcome) {
        // The test may have added to the message of its failed check.
        (Some(first), Err(Stop::Fail(message))) if message.contains(&first.to_string()) => {
            Record { picture, ..record_of(name, &Stop::Fail(message)) }
        }
        (Some(first), _) => Record { picture, ..record_of(name, &first) },
        (None, Err(stop)) => record_of(name, &stop),
        (None, Ok(())) if test.checked.get() => Record::new(name, Status::Pass, ""),
        (None, Ok(())) => Record::new(name, Status::Fail, "the case ended without checking anything"),
    }
}

fn record_of(name: &str, stop: &Stop) -> Record {
    let mut message = stop.to_string();
    if message.len() > LONGEST_MESSAGE {
        message.truncate(message.floor_char_boundary(LONGEST_MESSAGE));
        message.push_str("\n[cut]");
    }
    let status = if matches!(stop, Stop::Skip(_)) { Status::Skip } else { Status::Fail };
    Record { build_failed: matches!(stop, Stop::Build { .. }), ..Record::new(name, status, message) }
}
