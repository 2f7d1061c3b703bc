//! Runs batches of cases on an open device.

use super::Suite;
use super::bodies::Bodies;
use super::catalog::Entry;
use super::protocol::{Event, Identity};
use super::scheduler::Run;
use crate::Stop;
use crate::case::programs::by_program;
use crate::case::{Test, WorkerState};
use crate::cl::checks::Checks;
use crate::cl::route::{self, Chosen};
use crate::cl::state::{self, lock};
use crate::cl::{Session, capabilities, libraries, platform};
use crate::model::{CaseResult, Cause, Inputs, Route, Setup, Skip, Status};
use crate::source::Unit;
use crate::text::shortened;
use once_cell::sync::OnceCell;
use std::any::Any;
use std::cell::RefCell;
use std::collections::HashSet;
use std::fs::File;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Instant;

/// How often a case may be stopped to share a build. Each time repeats its work so far.
const ROUNDS: usize = 4;

pub struct Executor {
    bodies: Bodies,
    worker: WorkerState,
    emit: Arc<dyn Fn(Event) + Send + Sync>,
    /// The libraries that have been announced, or were there before the driver.
    known_libraries: RefCell<HashSet<String>>,
}

struct Pending<'a> {
    run: Run,
    entry: &'a Entry,
    awaited: Vec<Unit>,
    /// The case's share of builds, and its stopped attempts.
    seconds: f64,
}

impl Executor {
    pub fn open(
        suite: &Suite,
        setup: Setup,
        emit: Arc<dyn Fn(Event) + Send + Sync>,
    ) -> Result<(Self, Identity), String> {
        let variables = std::env::vars_os().collect();
        let preloaded = libraries::defining("clGetPlatformIDs");
        let ours = libraries::loaded().into_iter().filter(|path| preloaded.as_deref() != Some(Path::new(path)));
        let known_libraries = RefCell::new(ours.collect());
        let began = Instant::now();
        let device = platform::choose(platform::devices(&setup.libraries)?, setup.device.as_deref())?;
        if device
            .info::<u32>(opencl_sys::CL_DEVICE_ENDIAN_LITTLE)
            .is_ok_and(|little| (little != 0) != cfg!(target_endian = "little"))
        {
            return Err("the device's byte order differs from the host's, which is not supported".into());
        }
        let announce = Arc::clone(&emit);
        let session = Session::open(device, Arc::new(move |failure| announce(Event::Failed(failure.clone()))))
            .map_err(|stop| format!("cannot use the device: {stop}"))?;
        let start_up = began.elapsed();
        let (programs, kernels) = (Mutex::default(), suite.kernel_folder());
        let worker = WorkerState {
            programs,
            on_sub_device: OnceCell::new(),
            session,
            kernels,
            setup: Arc::new(setup),
            variables,
            start_up,
        };
        let executor = Self { bodies: Bodies::new(suite), worker, emit, known_libraries };
        let identity = executor.identity();
        Ok((executor, identity))
    }

    fn identity(&self) -> Identity {
        let Session { device, context, .. } = &self.worker.session;
        Identity {
            device: device.name.clone(),
            platform: device.platform_name.clone(),
            driver: format!("{} {}", device.platform_name, device.driver_version),
            opencl: device.version_text.clone(),
            is_cpu: device.kind & opencl_sys::CL_DEVICE_TYPE_CPU != 0,
            capabilities: Some(capabilities::of(device, context)),
            libraries: self.new_libraries(),
            generator_caps: crate::generate::DeviceCaps::of(device),
            sequence_caps: crate::sequence::DeviceCaps::of(device),
        }
    }

    /// Less the kernels that a driver has compiled and loaded, which are in its cache folder.
    fn new_libraries(&self) -> Vec<String> {
        let cache = std::env::var_os(crate::model::variables::CACHE_FOLDERS[0]).unwrap_or_default();
        let mut known = self.known_libraries.borrow_mut();
        let is_new = |path: &String| !Path::new(path).starts_with(&cache) && known.insert(path.clone());
        libraries::loaded().into_iter().filter(is_new).collect()
    }

    /// The cases that have not begun by `last_start` are left out.
    pub fn run_batch(
        &self,
        batch: &[(Run, Entry)],
        inputs: Inputs,
        shares_programs: bool,
        last_start: Option<Instant>,
        trace: Option<&Path>,
    ) {
        lock(&self.worker.programs).start_batch();
        let mut pending: Vec<Pending> =
            batch.iter().map(|(run, entry)| Pending { run: *run, entry, awaited: Vec::new(), seconds: 0.0 }).collect();
        for round in 0..=ROUNDS {
            let neighbours: Vec<Vec<Run>> = pending.iter().map(|case| kernel_neighbours(case, &pending)).collect();
            let may_defer = batch.len() > 1 && round < ROUNDS && shares_programs;
            let mut deferred = Vec::new();
            for (case, neighbours) in pending.into_iter().zip(neighbours) {
                (self.emit)(Event::Started { run: case.run, neighbours });
                // The supervisor notices a folder that takes no file, and ends the run.
                let trace = trace.and_then(|path| File::create(path).ok());
                let chosen = case.entry.route().map(|route| Chosen { route, setup: Arc::clone(&self.worker.setup) });
                self.session_for(case.entry).unwrap_or(&self.worker.session).begin_case(chosen, trace);
                deferred.extend(self.attempt(case, inputs, may_defer));
                if round == 0 && last_start.is_some_and(|last| Instant::now() > last) {
                    break;
                }
            }
            pending = deferred;
            self.build_awaited(&mut pending);
        }
    }

    fn session_for(&self, entry: &Entry) -> crate::Result<&Session> {
        let WorkerState { session, on_sub_device, .. } = &self.worker;
        if entry.route() != Some(Route::SubDevice) {
            return Ok(session);
        }
        on_sub_device.get_or_init(|| session.on_sub_device()).as_ref().map_err(Stop::clone)
    }

    fn run_body(&self, entry: &Entry, test: &Test) -> crate::Outcome {
        if entry.route() == Some(Route::SubDevice) {
            route::sub_device::enter();
        }
        route::require(&self.session_for(entry)?.device)?;
        self.bodies.of(entry)?(test)
    }

    /// Gives the case back if it stopped to wait for a build.
    fn attempt<'a>(&self, mut case: Pending<'a>, inputs: Inputs, may_defer: bool) -> Option<Pending<'a>> {
        let (session, started) = (self.session_for(case.entry).unwrap_or(&self.worker.session), Instant::now());
        let test = Test::new(&self.worker, session, Route::ordinary(&case.entry.name), inputs, may_defer);
        let ended = catch_unwind(AssertUnwindSafe(|| self.run_body(case.entry, &test)));
        let builds = test.take_builds();
        case.awaited = builds.awaited;
        let mut skip = None;
        let error = match ended {
            Ok(Ok(())) => None,
            Ok(Err(Stop::Deferred)) if !case.awaited.is_empty() => None,
            Ok(Err(Stop::Skip(reason))) => {
                skip = Some(reason);
                None
            }
            Ok(Err(stop)) => Some(stop),
            Err(panic) => Some(note_panic(session, &*panic)),
        };
        if let Some(stop) = error.or_else(|| session.settle().err()) {
            end_with(session, stop);
        }
        case.seconds += started.elapsed().as_secs_f64();
        let Checks { any_passed, mut failures, .. } = session.end_case();
        if !case.awaited.is_empty() && failures.is_empty() {
            return Some(case);
        }
        if failures.is_empty() && skip.is_none() && !any_passed {
            failures.push(Cause::Unchecked.into());
        }
        let has_failed = !failures.is_empty();
        let mut skip = skip.map(if builds.asked_for_any { Skip::AfterBuild } else { Skip::Capability });
        if let Some(reason) = route::reason_to_skip(skip.is_some()) {
            (skip, failures) = (Some(Skip::Route(reason)), Vec::new());
        }
        let mut result = CaseResult { failures, skip, seconds: case.seconds, ..CaseResult::default() };
        result.measurement = test.measurement();
        if result.status() != Status::Skip {
            result.extensions.extend(std::mem::take(&mut state::current().exercised));
            result.uses = std::mem::take(&mut state::current().uses);
        }
        let usable = !has_failed || session.is_usable();
        let libraries = if builds.asked_for_any { self.new_libraries() } else { Vec::new() };
        if !libraries.is_empty() {
            (self.emit)(Event::Libraries(libraries));
        }
        (self.emit)(Event::Ended { result, shared_program: builds.shared_a_program, usable });
        None
    }

    fn build_awaited(&self, pending: &mut Vec<Pending>) {
        let units: Vec<Unit> = pending.iter().flat_map(|case| case.awaited.clone()).collect();
        for program in by_program(&units) {
            let uses_it = |case: &Pending| case.awaited.iter().any(|unit| program.contains(&unit));
            let users: Vec<&Pending> = pending.iter().filter(|case| uses_it(case)).collect();
            if users.is_empty() {
                continue;
            }
            let shared = users.iter().any(|case| program.iter().any(|unit| !case.awaited.contains(unit)));
            let (count, started) = (users.len(), Instant::now());
            // The case that ended last may have met an obstacle to its route.
            route::start_afresh();
            (self.emit)(Event::Building(users.iter().map(|case| case.run).collect()));
            let session = self.session_for(users[0].entry).unwrap_or(&self.worker.session);
            match lock(&self.worker.programs).build(session, &program, shared) {
                Ok(()) => {
                    let share = started.elapsed().as_secs_f64() / count as f64;
                    pending.iter_mut().filter(|case| uses_it(case)).for_each(|case| case.seconds += share);
                }
                // Each case meets the same reason when it builds for itself.
                Err(Stop::Skip(_)) => {}
                Err(stop) => {
                    (self.emit)(Event::BuildFailed(cause_of(stop, None).into()));
                    pending.retain(|case| !uses_it(case));
                }
            }
        }
    }
}

/// After a failed check, a panic only shows that the test relied on that check.
fn note_panic(session: &Session, panic: &dyn Any) -> Stop {
    let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
    if !session.has_failed() {
        let _ = session.fail(None, Cause::Panic(shortened(text.unwrap_or("no message").to_owned())));
    }
    Stop::Failed
}

/// Records the error that has ended the case, and waits for its queue.
fn end_with(session: &Session, stop: Stop) {
    if !(matches!(stop, Stop::Failed) && session.has_failed()) {
        let argument = state::current().checks.refused_argument;
        let _ = session.fail(None, cause_of(stop, argument));
    }
    session.settle_after_error();
}

fn kernel_neighbours(case: &Pending, all: &[Pending]) -> Vec<Run> {
    let fused = |a: &Unit, b: &Unit| a.part != b.part && a.can_share_kernel(b) && a.can_share_program(b);
    let is_neighbour = |other: &&Pending| {
        other.run != case.run && other.awaited.iter().any(|a| case.awaited.iter().any(|b| fused(a, b)))
    };
    all.iter().filter(is_neighbour).map(|other| other.run).collect()
}

fn cause_of(stop: Stop, refused_argument: Option<u32>) -> Cause {
    match stop {
        Stop::Refused { call, code } => {
            Cause::ErrorCode { call: Some(call), argument: refused_argument, code, expected: Vec::new() }
        }
        Stop::Build { label, options, code, log } => Cause::Build { file: label, options, code, log: shortened(log) },
        other => Cause::Other(shortened(other.to_string())),
    }
}
