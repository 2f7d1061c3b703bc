//! The context that a test function gets.

use super::programs::{Built, Programs, by_program};
use crate::cl::state::{self, lock};
use crate::cl::{Buffer, Device, Handle, Kernel, Program, Session, route};
use crate::model::{Inputs, Measurement, Need, Outcome, Result, Route, Setup, Stop};
use crate::source::{KernelFolder, Renaming, Source, Unit};
use bytemuck::Pod;
use once_cell::sync::OnceCell;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use std::ffi::OsString;
use std::rc::Rc;
use std::sync::{Arc, Mutex, MutexGuard, TryLockError};
use std::thread::{self, ThreadId};
use std::time::Duration;

/// What a worker's cases have in common.
pub struct WorkerState {
    // Fields drop in order, and programs should go before their context.
    pub programs: Mutex<Programs>,
    /// Opened for the first case of the `sub_device` route.
    pub on_sub_device: OnceCell<Result<Session>>,
    pub session: Session,
    pub kernels: KernelFolder,
    pub setup: Arc<Setup>,
    /// From before the driver was loaded. Khronos's loader cuts `OCL_ICD_FILENAMES` short as it reads it.
    pub variables: Vec<(OsString, OsString)>,
    /// How long it took to load the driver and get a context and a queue.
    pub start_up: Duration,
}

/// The device, the helpers and the checks of one running case.
///
/// A failed check fails the case, and so does ending with no check made. After a wrong value the case goes on, so
/// that one bug does not hide another; see [`premise`](Self::premise).
///
/// The threads of a [`std::thread::scope`] can share it, and its kernels and buffers. Give their checks titles of their
/// own, since baselines know an untitled check by its order.
pub struct Test<'t> {
    worker: &'t WorkerState,
    session: &'t Session,
    inputs: Inputs,
    may_defer: bool,
    rng: Mutex<ChaCha8Rng>,
    /// The thread that last took `rng`.
    rng_user: Mutex<Option<ThreadId>>,
    builds: Mutex<Builds>,
    pub(super) measurement: OnceCell<Measurement>,
}

/// What a case has asked to have built.
#[derive(Default)]
pub struct Builds {
    /// The kernels that the case stopped to wait for.
    pub awaited: Vec<Unit>,
    pub asked_for_any: bool,
    pub shared_a_program: bool,
}

impl<'t> Test<'t> {
    pub(crate) fn new(
        worker: &'t WorkerState,
        session: &'t Session,
        name: &str,
        inputs: Inputs,
        may_defer: bool,
    ) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(inputs.seed);
        rng.set_stream(crate::stable_hash(name));
        Self {
            worker,
            session,
            inputs,
            may_defer,
            rng: Mutex::new(rng),
            rng_user: Mutex::new(None),
            builds: Mutex::default(),
            measurement: OnceCell::new(),
        }
    }

    pub(crate) fn take_builds(&self) -> Builds {
        std::mem::take(&mut lock(&self.builds))
    }

    /// The device under test.
    pub fn device(&self) -> &'t Device {
        &self.session.device
    }

    /// The context, which other cases use too.
    pub fn context(&self) -> &'t Handle {
        &self.session.context
    }

    /// The in-order queue that launches and maps use.
    pub fn queue(&self) -> &'t Handle {
        route::rules_out(&[Route::OutOfOrder], "relies on the order of its queue");
        &self.session.queue
    }

    /// A further queue, with these `CL_QUEUE_*` properties.
    pub fn new_queue(&self, properties: u64) -> Result<Handle> {
        self.session.new_queue(properties)
    }

    /// Skips the case unless the device supports `need`. A case that requires an extension counts as exercising it.
    pub fn require(&self, need: Need) -> Outcome {
        if !self.device().supports(need) {
            return Err(Stop::Skip(format!("needs {need}")));
        }
        if need == Need::FrontEnd && route::current() == Some(Route::Spirv) {
            return Err(route::cannot_carry("tests the driver's own front end"));
        }
        state::current().exercised.extend(self.device().extensions_for(need).into_iter().map(Into::into));
        Ok(())
    }

    /// Whether `--thorough` asks for a sweep in place of a sample.
    pub fn thorough(&self) -> bool {
        self.inputs.thorough
    }

    /// The case's random numbers, seeded by the run's seed and the case's name. Draw them before starting threads,
    /// whose order changes from run to run.
    pub fn rng(&self) -> MutexGuard<'_, ChaCha8Rng> {
        let (mut user, this_thread) = (lock(&self.rng_user), thread::current().id());
        let is_taken = matches!(self.rng.try_lock(), Err(TryLockError::WouldBlock));
        // Waiting for itself, the test would look like a driver that hangs.
        assert!(!(is_taken && *user == Some(this_thread)), "the test still holds an earlier `t.rng()`");
        *user = Some(this_thread);
        lock(&self.rng)
    }

    /// `len` values with random bits.
    pub fn random<T: Pod>(&self, len: usize) -> Vec<T> {
        let mut values = vec![T::zeroed(); len];
        self.rng().fill_bytes(bytemuck::cast_slice_mut(&mut values));
        values
    }

    /// Builds a kernel. Ask for it before other work: to share a build, the case may be stopped here
    /// and run again. The driver may know the kernel by another name; see [`program`](Self::program).
    pub fn kernel(&self, source: impl Into<Source>) -> Result<Kernel<'t>> {
        Ok(self.kernels([source.into()])?.remove(0))
    }

    /// Builds several kernels, in one program where they can share it.
    pub fn kernels(&self, sources: impl IntoIterator<Item = Source>) -> Result<Vec<Kernel<'t>>> {
        let sources = Vec::from_iter(sources.into_iter().map(|source| source.renaming(Renaming::Declared)));
        let are_plain = sources.iter().all(Source::is_plain_file);
        let units = sources.into_iter().map(|source| self.resolve(source)).collect::<Result<Vec<_>>>()?;
        // With no options the language is 1.x, whose programs keep nothing from one launch to the next.
        let built = match self.may_defer && are_plain && units.iter().all(|unit| unit.options.is_empty()) {
            true => self.build_once(&units)?,
            false => self.build(&units, self.may_defer)?,
        };
        built.into_iter().map(|built| Kernel::new(self.session, &built.program, &built.kernel, built.part)).collect()
    }

    /// Builds a program, for a test of the build itself or of the program's queries. Its kernels keep
    /// their names, even those that another case has used.
    pub fn program(&self, source: impl Into<Source>) -> Result<Rc<Program>> {
        Ok(Rc::new(self.build(&[self.resolve(source.into())?], false)?.remove(0).program))
    }

    /// As [`program`](Self::program), but built only once in a worker, for cases that are too quick to pay for a build.
    pub(crate) fn lasting_program(&self, source: Source) -> Result<Program> {
        Ok(self.build_once(&[self.resolve(source)?])?.remove(0).program)
    }

    /// A kernel of a program that the test made.
    pub fn kernel_of(&self, program: &Program, name: &str) -> Result<Kernel<'t>> {
        Kernel::new(self.session, program, name, None)
    }

    /// The text of `file`.cl, for a test that builds through [`call!`](crate::call).
    pub fn kernel_text(&self, file: &str) -> Result<Rc<str>> {
        self.worker.kernels.text(&format!("{file}.cl")).map(|text| Rc::from(&*text))
    }

    fn resolve(&self, source: Source) -> Result<Unit> {
        source.resolve(&self.worker.kernels, self.device(), &self.worker.setup.build_options)
    }

    /// Builds whole files, unless an earlier batch of this worker has.
    fn build_once(&self, units: &[Unit]) -> Result<Vec<Built>> {
        // A reproducer needs the build among the recorded calls.
        if !crate::cl::trace::is_on() {
            units.iter().for_each(|unit| lock(&self.worker.programs).recall(unit));
        }
        let built = self.build(units, false)?;
        units.iter().for_each(|unit| lock(&self.worker.programs).keep(unit));
        Ok(built)
    }

    fn build(&self, units: &[Unit], may_defer: bool) -> Result<Vec<Built>> {
        let mut builds = lock(&self.builds);
        builds.asked_for_any = self.device().has_compiler;
        // A case that is run again starts with no failures.
        let may_defer = may_defer && !self.session().has_failed();
        state::current().uses.extend(units.iter().flat_map(Unit::uses).map(Into::into));
        let mut programs = lock(&self.worker.programs);
        let missing: Vec<&Unit> = units.iter().filter(|unit| programs.get(unit).is_none()).collect();
        if may_defer && missing.iter().any(|unit| unit.template.is_some()) {
            builds.awaited.extend(missing.into_iter().filter(|unit| unit.template.is_some()).cloned());
            return Err(Stop::Deferred);
        }
        for program in by_program(missing) {
            programs.build(self.session, &program, false)?;
        }
        let built = units.iter().map(|unit| programs.get(unit).expect("built above")).collect::<Result<Vec<_>>>();
        // The build may have been made for an earlier case, or between cases.
        let built = match built {
            _ if !route::current().is_some_and(Route::changes_builds) => built,
            Err(Stop::Skip(reason)) => Err(route::give_up(reason)),
            _ => {
                route::mark_taken();
                built
            }
        }?;
        builds.shared_a_program |= built.iter().any(|built| built.shared);
        Ok(built)
    }

    /// A read-only buffer that holds `values`.
    pub fn input<T: Pod>(&self, values: &[T]) -> Result<Buffer<'t, T>> {
        Buffer::read_only(self.session, values)
    }

    /// A buffer of `len` [poisoned](crate::POISON) elements, with a guard band after them.
    pub fn output<T: Pod>(&self, len: usize) -> Result<Buffer<'t, T>> {
        Buffer::guarded(self.session, &[], len)
    }

    /// A read-write buffer that holds `values`, with a guard band after them.
    pub fn buffer<T: Pod>(&self, values: &[T]) -> Result<Buffer<'t, T>> {
        Buffer::guarded(self.session, values, values.len())
    }

    /// Takes over a buffer or sub-buffer of `len` elements that came from [`create!`](crate::create).
    pub fn adopt<T: Pod>(&self, memory: Handle, len: usize) -> Buffer<'t, T> {
        Buffer::adopt(self.session, memory, len)
    }

    pub(super) fn worker(&self) -> &'t WorkerState {
        self.worker
    }

    pub(crate) fn session(&self) -> &'t Session {
        self.session
    }
}
