//! An OpenCL object that is released when dropped.

use super::trace::{self, Name};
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

    /// The pointer that the driver knows the object by.
    pub fn raw(&self) -> *mut c_void {
        self.raw
    }

    fn empty(kind: Kind) -> Self {
        let (c_type, prefix) = kind.spelling();
        let name = Name::next(prefix);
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
        if self.raw.is_null() {
            return;
        }
        let this = &*self;
        // SAFETY: the handle owns one reference to an object of this kind.
        clean_up(unsafe {
            match this.kind {
                Kind::Context => call!(clReleaseContext(this)),
                Kind::Queue => call!(clReleaseCommandQueue(this)),
                Kind::Memory => call!(clReleaseMemObject(this)),
                Kind::Sampler => call!(clReleaseSampler(this)),
                Kind::Program => call!(clReleaseProgram(this)),
                Kind::Kernel => call!(clReleaseKernel(this)),
                Kind::Event => call!(clReleaseEvent(this)),
                Kind::Platform | Kind::Device | Kind::Pointer => Ok(()),
            }
        });
    }
}
