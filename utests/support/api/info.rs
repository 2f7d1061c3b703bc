//! The `clGet*Info` calls behind one interface.

use cl_utest::bytemuck::{self, Pod};
use cl_utest::{Constant, Data, Device, Handle, NULL, Outcome, Result, Stop, Test, Type, call, query};

pub const SIZE_T: Type = if size_of::<usize>() == 8 { Type::Ulong } else { Type::Uint };

/// An object, with the call that describes it.
#[derive(Clone, Copy)]
pub enum Info<'a> {
    Platform(&'a Handle),
    Device(&'a Device),
    Context(&'a Handle),
    Queue(&'a Handle),
    Memory(&'a Handle),
    Image(&'a Handle),
    Pipe(&'a Handle),
    Sampler(&'a Handle),
    Program(&'a Handle),
    Build(&'a Handle, &'a Device),
    Kernel(&'a Handle),
    WorkGroup(&'a Handle, &'a Device),
    Argument(&'a Handle, u32),
    Event(&'a Handle),
    Profiling(&'a Handle),
}

macro_rules! dispatch {
    ($info:expr, $how:ident, $($rest:expr),+) => {
        match $info {
            Info::Platform(platform) => $how!(clGetPlatformInfo(platform, $($rest),+)),
            Info::Device(device) => $how!(clGetDeviceInfo(device, $($rest),+)),
            Info::Context(context) => $how!(clGetContextInfo(context, $($rest),+)),
            Info::Queue(queue) => $how!(clGetCommandQueueInfo(queue, $($rest),+)),
            Info::Memory(memory) => $how!(clGetMemObjectInfo(memory, $($rest),+)),
            Info::Image(image) => $how!(clGetImageInfo(image, $($rest),+)),
            Info::Pipe(pipe) => $how!(clGetPipeInfo(pipe, $($rest),+)),
            Info::Sampler(sampler) => $how!(clGetSamplerInfo(sampler, $($rest),+)),
            Info::Program(program) => $how!(clGetProgramInfo(program, $($rest),+)),
            Info::Build(program, device) => $how!(clGetProgramBuildInfo(program, device, $($rest),+)),
            Info::Kernel(kernel) => $how!(clGetKernelInfo(kernel, $($rest),+)),
            Info::WorkGroup(kernel, device) => $how!(clGetKernelWorkGroupInfo(kernel, device, $($rest),+)),
            Info::Argument(kernel, index) => $how!(clGetKernelArgInfo(kernel, index, $($rest),+)),
            Info::Event(event) => $how!(clGetEventInfo(event, $($rest),+)),
            Info::Profiling(event) => $how!(clGetEventProfilingInfo(event, $($rest),+)),
        }
    };
}

impl Info<'_> {
    /// The whole answer, of the size that the driver announces.
    pub fn get<T: Pod>(self, name: Constant<u32>) -> Result<Data<T>> {
        // SAFETY: `query!` sizes the answer.
        unsafe { dispatch!(self, query, name) }
    }

    /// Asks with room for `size` bytes. More memory follows them, so that a faulty driver harms nothing.
    pub fn get_into(self, name: Constant<u32>, size: usize) -> Result<Data<u8>> {
        let mut answer = Data::poisoned(size + 256);
        // SAFETY: the answer has more than `size` bytes.
        unsafe { dispatch!(self, call, name, size, &mut answer, NULL) }?;
        Ok(answer)
    }

    /// Checks an answer that is an object or an address.
    pub fn expect_address(
        self,
        t: &Test,
        name: Constant<u32>,
        expected: impl cl_utest::Param<*mut std::ffi::c_void>,
    ) -> Outcome {
        t.expect_address(name.1, &self.get(name)?, expected)
    }
}

/// An answer that is one number.
pub fn value_of<T: Pod>(info: Info, name: Constant<u32>) -> Result<T> {
    let answer = info.get::<T>(name)?;
    match *answer {
        [value] => Ok(value),
        _ => Err(Stop::fail(format!("{} has {} bytes, not {}", name.1, answer.size(), size_of::<T>()))),
    }
}

/// Checks the size and the value of an answer, which is a number or an array of them.
pub fn expect_value<T: Pod>(t: &Test, info: Info, name: Constant<u32>, expected: T) -> Outcome {
    let word = if align_of::<T>() == 8 { Type::Ulong } else { Type::Int };
    let expected: Vec<u64> = word.decode(bytemuck::bytes_of(&expected)).collect();
    let answer = info.get::<u8>(name)?;
    t.premise(|| t.expect_eq(&format!("the size of {}", name.1), answer.size(), size_of::<T>()))?;
    t.check(&answer).title(name.1).each_as(word, |index| expected[index])
}

/// Checks an answer that is a string, with its NUL.
pub fn expect_text(t: &Test, info: Info, name: Constant<u32>, expected: &str) -> Outcome {
    let answer = info.get::<u8>(name)?;
    t.expect_eq(name.1, &*String::from_utf8_lossy(&answer), &format!("{expected}\0"))
}
