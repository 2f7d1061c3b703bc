//! An OpenCL object that is released when dropped.

use super::At;
use super::trace::{self, Name, Step};
use crate::{Outcome, Stop, call};
use std::cell::RefCell;
use std::ffi::c_void;
use std::fmt;

/// Anything that stands for an OpenCL object.
pub trait Object {
    /// The object itself.
    fn handle(&self) -> &Handle;
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Platform,
    Device,
    Context,
    Queue,
    Memory,
    Sampler,
    Program,
    Kernel,
    Event,
    /// Mapped or shared memory, which has no release call.
    Pointer,
}

impl Kind {
    fn release_function(self) -> Option<&'static str> {
        Some(match self {
            Self::Context => "clReleaseContext",
            Self::Queue => "clReleaseCommandQueue",
            Self::Memory => "clReleaseMemObject",
            Self::Sampler => "clReleaseSampler",
            Self::Program => "clReleaseProgram",
            Self::Kernel => "clReleaseKernel",
            Self::Event => "clReleaseEvent",
            Self::Platform | Self::Device | Self::Pointer => return None,
        })
    }

    /// The C type, and the prefix of variable names.
    fn spelling(self) -> (&'static str, &'static str) {
        match self {
            Self::Platform => ("cl_platform_id", "platform"),
            Self::Device => ("cl_device_id", "device"),
            Self::Context => ("cl_context", "context"),
            Self::Queue => ("cl_command_queue", "queue"),
            Self::Memory => ("cl_mem", "buffer"),
            Self::Sampler => ("cl_sampler", "sampler"),
            Self::Program => ("cl_program", "program"),
            Self::Kernel => ("cl_kernel", "kernel"),
            Self::Event => ("cl_event", "event"),
            Self::Pointer => ("void *", "mapped"),
        }
    }
}

/// An OpenCL object, or a pointer that the driver returned. It displays as its name in a reproducer.
pub struct Handle {
    raw: *mut c_void,
    kind: Kind,
    pub(super) name: Name,
}

thread_local! {
    static FAILED_CLEAN_UP: RefCell<Option<Stop>> = const { RefCell::new(None) };
}

/// Keeps an error met in a destructor, for the end of the case.
pub(super) fn clean_up(outcome: Outcome) {
    if let Err(stop) = outcome {
        FAILED_CLEAN_UP.set(Some(stop));
    }
}

pub(super) fn clean_up_outcome() -> Outcome {
    FAILED_CLEAN_UP.take().map_or(Ok(()), Err)
}

impl Handle {
    /// Room for the event that a command returns.
    pub fn event() -> Self {
        Self::empty(Kind::Event)
    }

    /// As [`event`](Self::event), for one that orders nothing, so that a reproducer may drop its command.
    pub(super) fn launch_event() -> Self {
        Self::named(Kind::Event, "launch")
    }

    /// The pointer that the driver knows the object by.
    pub fn raw(&self) -> *mut c_void {
        self.raw
    }

    /// The address `offset` bytes past a pointer that the driver returned.
    pub fn at(&self, offset: usize) -> At {
        At(self.raw, self.name, offset)
    }

    /// Room for one of the kernels that `clCreateKernelsInProgram` returns.
    pub fn kernel() -> Self {
        Self::empty(Kind::Kernel)
    }

    /// Takes a further reference to the object.
    pub fn retain(&self) -> crate::Result<Self> {
        // SAFETY: the handle stands for an object of this kind.
        unsafe {
            match self.kind {
                Kind::Context => call!(clRetainContext(self)),
                Kind::Queue => call!(clRetainCommandQueue(self)),
                Kind::Memory => call!(clRetainMemObject(self)),
                Kind::Sampler => call!(clRetainSampler(self)),
                Kind::Program => call!(clRetainProgram(self)),
                Kind::Kernel => call!(clRetainKernel(self)),
                Kind::Event => call!(clRetainEvent(self)),
                Kind::Platform | Kind::Device | Kind::Pointer => Ok(()),
            }
        }?;
        Ok(self.holding(self.raw))
    }

    /// Releases the object as a step of the test. Unlike a drop, this appears in a reproducer.
    pub fn release(self) -> Outcome {
        std::mem::ManuallyDrop::new(self).give_up()
    }

    fn give_up(&self) -> Outcome {
        // SAFETY: the handle owns one reference to an object of this kind.
        unsafe {
            match self.kind {
                Kind::Context => call!(clReleaseContext(self)),
                Kind::Queue => call!(clReleaseCommandQueue(self)),
                Kind::Memory => call!(clReleaseMemObject(self)),
                Kind::Sampler => call!(clReleaseSampler(self)),
                Kind::Program => call!(clReleaseProgram(self)),
                Kind::Kernel => call!(clReleaseKernel(self)),
                Kind::Event => call!(clReleaseEvent(self)),
                Kind::Platform | Kind::Device | Kind::Pointer => Ok(()),
            }
        }
    }

    fn empty(kind: Kind) -> Self {
        Self::named(kind, kind.spelling().1)
    }

    fn named(kind: Kind, prefix: &'static str) -> Self {
        let (c_type, name) = (kind.spelling().0, Name::next(prefix));
        trace::declare(name, || format!("static {c_type} {name};"));
        Self { raw: std::ptr::null_mut(), kind, name }
    }

    pub(super) fn to_be_made_by(function: &str) -> Self {
        let kinds = [
            ("Context", Kind::Context),
            ("Queue", Kind::Queue),
            ("Sampler", Kind::Sampler),
            ("Program", Kind::Program),
            ("Kernel", Kind::Kernel),
            ("Event", Kind::Event),
            ("clCreate", Kind::Memory),
        ];
        Self::empty(kinds.iter().find(|(word, _)| function.contains(word)).map_or(Kind::Pointer, |found| found.1))
    }

    pub(super) fn holding(&self, raw: *mut c_void) -> Self {
        Self { raw, kind: self.kind, name: self.name }
    }

    /// One of the four objects that every reproducer sets up.
    pub(super) fn of_session(kind: Kind, raw: *mut c_void) -> Self {
        Self { raw, kind, name: Name::fixed(kind.spelling().1) }
    }

    pub(super) fn into_session(mut self) -> Self {
        self.name = Name::fixed(self.kind.spelling().1);
        self
    }

    pub(super) fn c_type(&self) -> &'static str {
        self.kind.spelling().0
    }

    pub(super) fn as_out_pointer(&mut self) -> *mut *mut c_void {
        &raw mut self.raw
    }
}

impl Object for Handle {
    fn handle(&self) -> &Handle {
        self
    }
}

impl fmt::Display for Handle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.name.fmt(f)
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        if let Some(function) = self.kind.release_function().filter(|_| !self.raw.is_null()) {
            trace::record(|| Step::Release(format!("{function}({self})")));
            clean_up(trace::paused(|| self.give_up()));
        }
    }
}
