//! The context that a test function gets.

use super::programs::{Programs, by_program};
use super::{Check, IntoWant, Need, Outcome, Result, Scalar, Stop};
use crate::cl::trace::{self, Name, Step};
use crate::cl::{Session, status_name};
use crate::report::Picture;
use crate::source::{KernelFolder, Renaming, Unit};
use crate::{Buffer, Data, Device, Handle, Kernel, Program, Source};
use bytemuck::Pod;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};
use std::borrow::Borrow;
use std::cell::{Cell, RefCell, RefMut};
use std::fmt::Debug;
use std::rc::Rc;

/// The options of a run that change what a case does.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Settings {
    pub seed: u64,
    pub thorough: bool,
    pub build_options: String,
}

/// What a worker's cases have in common.
pub struct Bench {
    // Fields drop in order, and programs should go before their context.
    pub programs: RefCell<Programs>,
    pub session: Session,
    pub kernels: KernelFolder,
    pub settings: Settings,
}

/// The device, the helpers and the checks of one running case.
///
/// A failed check fails the case even if its result is dropped, and so does ending with no check made.
pub struct Test<'t> {
    bench: &'t Bench,
    may_defer: bool,
    rng: RefCell<ChaCha8Rng>,
    pub(crate) checked: Cell<bool>,
    /// Goes with the first failure.
    pub(crate) picture: Cell<Option<Picture>>,
    /// The kernels that the case stopped to wait for.
    pub(crate) awaited: RefCell<Vec<Unit>>,
    pub(crate) shared_a_program: Cell<bool>,
}

impl<'t> Test<'t> {
    pub(crate) fn new(bench: &'t Bench, name: &str, may_defer: bool) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(bench.settings.seed);
        rng.set_stream(crate::stable_hash(name));
        bench.session.failure.take();
        let (checked, picture, awaited, shared_a_program) = Default::default();
        Self { bench, may_defer, rng: RefCell::new(rng), checked, picture, awaited, shared_a_program }
    }

    /// The device under test.
    pub fn device(&self) -> &'t Device {
        &self.bench.session.device
    }

    /// The context, which other cases use too.
    pub fn context(&self) -> &'t Handle {
        &self.bench.session.context
    }

    /// The in-order queue that launches and maps use.
    pub fn queue(&self) -> &'t Handle {
        &self.bench.session.queue
    }

    /// A further queue, with these `CL_QUEUE_*` properties.
    pub fn new_queue(&self, properties: u64) -> Result<Handle> {
        self.bench.session.new_queue(properties)
    }

    /// Skips the case unless the device offers `need`.
    pub fn require(&self, need: Need) -> Outcome {
        if self.device().offers(need) { Ok(()) } else { Err(Stop::Skip(format!("needs {need}"))) }
    }

    /// Whether `--thorough` asks for a sweep in place of a sample.
    pub fn thorough(&self) -> bool {
        self.bench.settings.thorough
    }

    /// The case's random numbers, seeded by the run's seed and the case's name.
    pub fn rng(&self) -> RefMut<'_, ChaCha8Rng> {
        self.rng.borrow_mut()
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
        let units = sources
            .into_iter()
            .map(|source| self.resolve(source.renaming(Renaming::Declared)))
            .collect::<Result<Vec<_>>>()?;
        let kernel =
            |built: super::programs::Built| Kernel::new(&self.bench.session, &built.program, &built.kernel, built.part);
        self.build(&units, self.may_defer)?.into_iter().map(kernel).collect()
    }

    /// Builds a program, for a test of the build itself or of the program's queries. Its kernels keep
    /// their names, even those that another case has used.
    pub fn program(&self, source: impl Into<Source>) -> Result<Rc<Program>> {
        Ok(self.build(&[self.resolve(source.into())?], false)?.remove(0).program)
    }

    /// A kernel of a program that the test made.
    pub fn kernel_of(&self, program: &Program, name: &str) -> Result<Kernel<'t>> {
        Kernel::new(&self.bench.session, program, name, None)
    }

    /// The text of `file`.cl, for a test that builds through [`call!`](crate::call).
    pub fn kernel_text(&self, file: &str) -> Result<Rc<str>> {
        self.bench.kernels.text(&format!("{file}.cl"))
    }

    fn resolve(&self, source: Source) -> Result<Unit> {
        source.resolve(&self.bench.kernels, self.device(), &self.bench.settings.build_options)
    }

    fn build(&self, units: &[Unit], may_defer: bool) -> Result<Vec<super::programs::Built>> {
        let mut programs = self.bench.programs.borrow_mut();
        let missing: Vec<&Unit> = units.iter().filter(|unit| programs.get(unit).is_none()).collect();
        if may_defer && missing.iter().any(|unit| unit.template.is_some()) {
            self.awaited.borrow_mut().extend(missing.into_iter().filter(|unit| unit.template.is_some()).cloned());
            return Err(Stop::Deferred);
        }
        for program in by_program(missing) {
            programs.build(&self.bench.session, &program, false)?;
        }
        let built = units.iter().map(|unit| programs.get(unit).expect("built above")).collect::<Result<Vec<_>>>()?;
        self.shared_a_program.set(self.shared_a_program.get() || built.iter().any(|built| built.shared));
        Ok(built)
    }

    /// A read-only buffer that holds `values`.
    pub fn input<T: Pod>(&self, values: &[T]) -> Result<Buffer<'t, T>> {
        Buffer::read_only(&self.bench.session, values)
    }

    /// A buffer of `len` [poisoned](crate::POISON) elements, with a guard band after them.
    pub fn output<T: Pod>(&self, len: usize) -> Result<Buffer<'t, T>> {
        Buffer::guarded(&self.bench.session, &[], len)
    }

    /// A read-write buffer that holds `values`, with a guard band after them.
    pub fn buffer<T: Pod>(&self, values: &[T]) -> Result<Buffer<'t, T>> {
        Buffer::guarded(&self.bench.session, values, values.len())
    }

    /// Takes over a buffer or sub-buffer of `len` elements that came from [`create!`](crate::create).
    pub fn adopt<T: Pod>(&self, memory: Handle, len: usize) -> Buffer<'t, T> {
        Buffer::adopt(&self.bench.session, memory, len)
    }

    /// Compares each element with what `expected` gives for its index: a value, an optional value
    /// or a [`Want`](crate::Want).
    pub fn expect_each<T: Scalar, W: IntoWant<T>>(
        &self,
        data: &impl Borrow<Data<T>>,
        expected: impl FnMut(usize) -> W,
    ) -> Outcome {
        self.check(data).each(expected)
    }

    /// As [`expect_each`](Self::expect_each), with more said about the elements first.
    pub fn check<'a, T: Pod>(&'a self, data: &'a impl Borrow<Data<T>>) -> Check<'a, T> {
        Check::new(self, data.borrow())
    }

    /// Says that later expectations are derived from `data`, which another right driver may report
    /// differently. A reproducer then judges only a driver that reports the same.
    pub fn given<T: Pod>(&self, data: &Data<T>) {
        trace::record(|| Step::Given {
            name: data.name.to_string(),
            bytes: bytemuck::cast_slice(data.peek()).to_vec(),
        });
    }

    /// Checks a rule over values that the case has read back. Where elements can be compared,
    /// [`expect_each`](Self::expect_each) gives a better report and a better reproducer.
    pub fn expect(&self, holds: bool, message: impl FnOnce() -> String) -> Outcome {
        if holds {
            self.passed(None);
            return Ok(());
        }
        trace::record(|| Step::RuleBroken);
        self.failed(Stop::Fail(message()), None)
    }

    /// [`expect`](Self::expect) for two values that must be equal.
    pub fn expect_eq<V: PartialEq + Debug>(&self, what: &str, got: V, expected: V) -> Outcome {
        self.expect(got == expected, || format!("{what}: expected {expected:?}, got {got:?}"))
    }

    /// Checks that the call just made returned one of `codes`, which may include `CL_SUCCESS`.
    pub fn expect_error<T>(&self, result: Result<T>, codes: &[i32]) -> Outcome {
        let (call, code) = match result {
            Ok(_) => ("the call".to_owned(), 0),
            Err(Stop::Refused { call, code }) => (call, code),
            Err(Stop::Build { code, .. }) => ("clBuildProgram".to_owned(), code),
            Err(other) => return Err(other),
        };
        let names: Vec<String> = codes.iter().map(|&code| status_name(code)).collect();
        trace::record(|| Step::ExpectStatus(names.clone()));
        if codes.contains(&code) {
            self.passed(None);
            return Ok(());
        }
        self.failed(Stop::Fail(format!("{call} returned {}, expected {}", status_name(code), names.join(" or "))), None)
    }

    pub(super) fn passed(&self, subject: Option<Name>) {
        self.checked.set(true);
        trace::record(|| Step::Passed(subject.map(|name| name.to_string())));
    }

    pub(super) fn failed(&self, stop: Stop, picture: Option<Picture>) -> Outcome {
        if self.first_failure().is_none() {
            self.picture.set(picture);
        }
        self.bench.session.fail(stop)
    }

    pub(crate) fn first_failure(&self) -> Option<Stop> {
        self.bench.session.failure.borrow().clone()
    }
}
