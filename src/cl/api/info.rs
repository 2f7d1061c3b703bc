//! The `clGet*Info` calls behind one interface.

use super::host::assert_fits;
use crate::{Constant, Data, Device, Handle, NULL, Outcome, Result, Stop, Type, call, query};
use bytemuck::Pod;
use opencl_sys::CL_PROGRAM_BINARIES;

/// The host's `size_t`.
pub const SIZE_T: Type = if size_of::<usize>() == 8 { Type::Ulong } else { Type::Uint };

/// An object, with the call that describes it.
#[derive(Clone, Copy)]
pub enum Info<'a> {
    /// `clGetPlatformInfo`.
    Platform(&'a Handle),
    /// `clGetDeviceInfo`.
    Device(&'a Device),
    /// `clGetContextInfo`.
    Context(&'a Handle),
    /// `clGetCommandQueueInfo`.
    Queue(&'a Handle),
    /// `clGetMemObjectInfo`.
    Memory(&'a Handle),
    /// `clGetImageInfo`.
    Image(&'a Handle),
    /// `clGetPipeInfo`.
    Pipe(&'a Handle),
    /// `clGetSamplerInfo`.
    Sampler(&'a Handle),
    /// `clGetProgramInfo`.
    Program(&'a Handle),
    /// `clGetProgramBuildInfo`.
    Build(&'a Handle, &'a Device),
    /// `clGetKernelInfo`.
    Kernel(&'a Handle),
    /// `clGetKernelWorkGroupInfo`.
    WorkGroup(&'a Handle, &'a Device),
    /// `clGetKernelWorkGroupInfo` with a NULL device.
    WorkGroupOfOnlyDevice(&'a Handle),
    /// `clGetKernelArgInfo`.
    Argument(&'a Handle, u32),
    /// `clGetEventInfo`.
    Event(&'a Handle),
    /// `clGetEventProfilingInfo`.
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
            Info::WorkGroupOfOnlyDevice(kernel) => $how!(clGetKernelWorkGroupInfo(kernel, NULL, $($rest),+)),
            Info::Argument(kernel, index) => $how!(clGetKernelArgInfo(kernel, index, $($rest),+)),
            Info::Event(event) => $how!(clGetEventInfo(event, $($rest),+)),
            Info::Profiling(event) => $how!(clGetEventProfilingInfo(event, $($rest),+)),
        }
    };
}

impl Info<'_> {
    /// The whole answer, of the size that the driver announces.
    pub fn get<T: Pod>(self, name: Constant<u32>) -> Result<Data<T>> {
        assert_answers_in_place(name);
        // SAFETY: `query!` sizes the answer.
        unsafe { dispatch!(self, query, name) }
    }

    /// An answer that is one number.
    pub fn value<T: Pod>(self, name @ Constant(_, spelling): Constant<u32>) -> Result<T> {
        let answer = self.get::<T>(name)?;
        match *answer {
            [value] => Ok(value),
            _ => Err(Stop::fail(format!("{spelling} has {} bytes, not {}", answer.size(), size_of::<T>()))),
        }
    }

    /// Only the size of the answer.
    pub fn size(self, name: Constant<u32>) -> Result<usize> {
        let mut size = Data::<usize>::poisoned(1);
        // SAFETY: only the size is asked for.
        unsafe { dispatch!(self, call, name, 0, NULL, &mut size) }?;
        Ok(size[0])
    }

    /// Asks with room for `size` bytes. More memory follows them, so that a faulty driver harms nothing.
    pub fn get_into(self, name: Constant<u32>, size: usize) -> Result<Data<u8>> {
        let mut answer = Data::poisoned(size.saturating_add(256));
        self.ask(name, size, Some(&mut answer), None)?;
        Ok(answer)
    }

    /// The call itself: the driver is told of `room` bytes in `answer`, and `None` is NULL.
    pub fn ask(
        self,
        name: Constant<u32>,
        room: usize,
        answer: Option<&mut Data<u8>>,
        size_ret: Option<&mut Data<usize>>,
    ) -> Outcome {
        assert_answers_in_place(name);
        answer.iter().for_each(|answer| assert_fits(room, answer.size()));
        size_ret.iter().for_each(|size| assert_fits(size_of::<usize>(), size.size()));
        // SAFETY: no size is more than that of the memory that goes with it.
        unsafe { dispatch!(self, call, name, room, answer, size_ret) }
    }
}

/// The driver takes the room for this one answer as pointers, and writes through them.
fn assert_answers_in_place(Constant(name, _): Constant<u32>) {
    assert_ne!(name, CL_PROGRAM_BINARIES, "`program_binary` asks for CL_PROGRAM_BINARIES");
}

/// `clGetDeviceIDs` with room for `room` devices: their addresses, and `num_devices`.
pub fn device_ids(platform: &Handle, device_type: u64, room: u32) -> Result<(Data<usize>, u32)> {
    let (mut devices, mut count) = (Data::<usize>::poisoned(room as usize), Data::<u32>::poisoned(1));
    // SAFETY: there is room for as many devices as are asked for.
    unsafe { call!(clGetDeviceIDs(platform, device_type, room, &mut devices, &mut count)) }?;
    Ok((devices, count[0]))
}
