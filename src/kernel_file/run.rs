//! The bodies of a kernel file's cases.

use super::argument::Argument;
use super::memory::{self, OnDevice, Verdict};
use super::program::{self, Origin};
use super::{Code, KernelFile, Launch};
use crate::cl::trace;
use crate::{Arg, Handle, Local, NULL, Need, Outcome, Result, Stop, Test, Work};
use opencl_sys::{CL_BUILD_PROGRAM_FAILURE, CL_INVALID_ARG_SIZE, CL_INVALID_BUILD_OPTIONS, CL_SUCCESS};

pub fn build_only(t: &Test, file: &KernelFile, origin: &Origin) -> Outcome {
    if t.is_timed() {
        return Err(Stop::skip("the file launches nothing to time"));
    }
    if file.expect_build_fail && matches!(file.code, Code::Source { .. }) {
        t.require(Need::FrontEnd)?;
    }
    let built = program::build(t, file, origin);
    if file.expect_build_fail {
        return t.expect_error(built, &[CL_BUILD_PROGRAM_FAILURE, CL_INVALID_BUILD_OPTIONS]);
    }
    let program = built?;
    t.expect_error(Ok(()), &[CL_SUCCESS])?;
    file.kernel_name.as_ref().map_or(Ok(()), |name| t.kernel_of(&program, name).map(drop))
}

pub fn launch(t: &Test, file: &KernelFile, origin: &Origin, test: &Launch) -> Outcome {
    let program = program::build(t, file, origin)?;
    t.is_at(format!("{}:{}: kernel {}", origin.location, test.line, test.kernel_name));
    let kernel = t.kernel_of(&program, &test.kernel_name)?;
    let bind =
        || test.arguments.iter().map(|argument| Bound::new(t, argument, test.expect_fail)).collect::<Result<Vec<_>>>();
    let mut bound = bind()?;
    kernel.launch(test.range, Vec::from_iter(bound.iter().map(Bound::arg)).as_slice())?;
    judge(t, origin, test, &bound)?;
    if !t.is_timed() {
        return Ok(());
    }
    t.time_on_device(Work::Calls(1), |command| {
        // A kernel may change its inputs, and need not be safe to run on what it has left.
        bound = bind()?;
        kernel.set_args(Vec::from_iter(bound.iter().map(Bound::arg)).as_slice())?;
        command.launch_range(&kernel, test.range)
    })?;
    judge(t, origin, test, &bound)
}

fn judge(t: &Test, origin: &Origin, test: &Launch, bound: &[Bound]) -> Outcome {
    let place = |line: usize| format!("{}:{line}", origin.location);
    for (index, pair) in test.arguments.iter().zip(bound).enumerate() {
        if let (Argument::Memory(memory), Bound::Memory(on_device)) = pair {
            let expected = memory.output.as_ref();
            let place = place(expected.map_or(test.line, |output| output.line));
            let verdict = Verdict { place, index, expected, items: test.range.items(), inverted: test.expect_fail };
            on_device.judge(t, &verdict)?;
        }
    }
    Ok(())
}

/// An argument that is ready to be set.
enum Bound<'a> {
    Plain(Box<dyn Arg + 'a>),
    Memory(Box<dyn OnDevice + 'a>),
}

impl<'a> Bound<'a> {
    fn new(t: &Test<'a>, argument: &'a Argument, inverted: bool) -> Result<Self> {
        Ok(match argument {
            Argument::Value(bytes) => Self::Plain(Box::new(bytes.as_slice())),
            Argument::Local(size) => Self::Plain(Box::new(Local(*size))),
            Argument::NullBuffer(size) => Self::Plain(Box::new(LocalOrNull(Local(*size)))),
            Argument::Sampler(sampler) => Self::Plain(Box::new(sampler.create(t)?)),
            Argument::Memory(memory) => Self::Memory(memory::create(t, memory, inverted)?),
        })
    }

    fn arg(&self) -> &dyn Arg {
        match self {
            Self::Plain(plain) => plain.as_ref(),
            Self::Memory(memory) => memory.arg(),
        }
    }
}

/// The format spells both alike. Only a global or constant parameter refuses a size that is not a handle's.
struct LocalOrNull(Local);

impl Arg for LocalOrNull {
    fn set(&self, kernel: &Handle, index: u32) -> Outcome {
        match trace::paused(|| self.0.set(kernel, index)) {
            Err(Stop::Refused { code: CL_INVALID_ARG_SIZE, .. }) => NULL.set(kernel, index),
            _ => self.0.set(kernel, index),
        }
    }
}
