//! An OpenCL object that is released when dropped.

use super::state::{self, clean_up};
use super::{At, Data, call, route, trace};
use crate::model::trace::{Action, HostAction};
use crate::model::{Id, ObjectKind, Outcome, Result};
use std::ffi::c_void;
use std::fmt;

/// Anything that stands for an OpenCL object.
pub trait Object {
    /// The object itself.
    fn handle(&self) -> &Handle;
}

/// An OpenCL object, or a pointer that the driver returned. It displays as its name in a reproducer.
pub struct Handle {
    raw: *mut c_void,
    pub(crate) id: Id,
}

// SAFETY: a handle only passes its pointer to the driver, whose calls are thread-safe. The exception, setting arguments
// of one kernel from two threads at once, is refused by `Call`.
unsafe impl Send for Handle {}
// SAFETY: as for `Send`.
unsafe impl Sync for Handle {}

impl Handle {
    /// Room for the event that a command returns.
    pub fn event() -> Self {
        Self::empty(ObjectKind::Event)
    }

    /// As [`event`](Self::event), for one that orders nothing, so that a reproducer may drop its command.
    pub(super) fn launch_event() -> Self {
        Self::empty(ObjectKind::LaunchEvent)
    }

    /// Room for one of the kernels that `clCreateKernelsInProgram` returns.
    pub fn kernel() -> Self {
        Self::empty(ObjectKind::Kernel)
    }

    /// Room for the `mutable_handle` of a command that is recorded.
    pub fn mutable_command() -> Self {
        Self::empty(ObjectKind::MutableCommand)
    }

    /// The pointer that the driver knows the object by.
    pub fn raw(&self) -> *mut c_void {
        self.raw
    }

    /// The address `offset` bytes past a pointer that the driver returned.
    pub fn at(&self, offset: usize) -> At {
        At::new(self.raw, self.id, offset)
    }

    /// Takes a further reference to the object.
    pub fn retain(&self) -> Result<Self> {
        // SAFETY: the handle stands for an object of this kind.
        unsafe {
            match self.id.kind {
                ObjectKind::SubDevice => call!(clRetainDevice(self)),
                ObjectKind::Context => call!(clRetainContext(self)),
                ObjectKind::Queue => call!(clRetainCommandQueue(self)),
                ObjectKind::Memory => call!(clRetainMemObject(self)),
                ObjectKind::Sampler => call!(clRetainSampler(self)),
                ObjectKind::Program => call!(clRetainProgram(self)),
                ObjectKind::Kernel => call!(clRetainKernel(self)),
                ObjectKind::Event | ObjectKind::LaunchEvent => call!(clRetainEvent(self)),
                ObjectKind::CommandBuffer => call!(clRetainCommandBufferKHR(self)),
                ObjectKind::Semaphore => call!(clRetainSemaphoreKHR(self)),
                ObjectKind::Platform
                | ObjectKind::Device
                | ObjectKind::MutableCommand
                | ObjectKind::Pointer
                | ObjectKind::HostData => Ok(()),
            }
        }?;
        Ok(Self::new(self.id, self.raw))
    }

    /// Releases the object as a step of the test. Unlike a drop, this appears in a reproducer.
    pub fn release(self) -> Outcome {
        std::mem::ManuallyDrop::new(self).give_up()
    }

    fn give_up(&self) -> Outcome {
        // SAFETY: the handle owns one reference to an object of this kind.
        unsafe {
            match self.id.kind {
                ObjectKind::SubDevice => call!(clReleaseDevice(self)),
                ObjectKind::Context => call!(clReleaseContext(self)),
                ObjectKind::Queue => call!(clReleaseCommandQueue(self)),
                ObjectKind::Memory => call!(clReleaseMemObject(self)),
                ObjectKind::Sampler => call!(clReleaseSampler(self)),
                ObjectKind::Program => call!(clReleaseProgram(self)),
                ObjectKind::Kernel => call!(clReleaseKernel(self)),
                ObjectKind::Event | ObjectKind::LaunchEvent => call!(clReleaseEvent(self)),
                ObjectKind::CommandBuffer => call!(clReleaseCommandBufferKHR(self)),
                ObjectKind::Semaphore => call!(clReleaseSemaphoreKHR(self)),
                ObjectKind::Platform
                | ObjectKind::Device
                | ObjectKind::MutableCommand
                | ObjectKind::Pointer
                | ObjectKind::HostData => Ok(()),
            }
        }
    }

    /// Takes over one reference.
    pub(super) fn new(id: Id, raw: *mut c_void) -> Self {
        Self { raw, id }
    }

    fn empty(kind: ObjectKind) -> Self {
        Self::new(state::new_id(kind), std::ptr::null_mut())
    }

    /// Takes over the object at `index` of a list that the driver has written.
    pub(super) fn from_list(kind: ObjectKind, list: &Data<usize>, index: usize) -> Self {
        let object = state::new_id(kind);
        trace::record(|| Action::Host(HostAction::Take { object, list: list.id, index }));
        Self::new(object, std::ptr::with_exposed_provenance_mut(list.peek()[index]))
    }

    /// One of the four objects that every reproducer sets up.
    pub(super) fn of_session(kind: ObjectKind, raw: *mut c_void) -> Self {
        Self::new(Id::of_session(kind), raw)
    }

    /// A sub-device becomes the device of reproducers, and like a root device is never released.
    pub(super) fn into_session(mut self) -> Self {
        self.id = Id::of_session(if self.id.kind == ObjectKind::SubDevice { ObjectKind::Device } else { self.id.kind });
        self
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
        // The name may end up in a `Verbatim`, whose text nothing reads.
        trace::record(|| Action::Spelled(self.id));
        self.id.fmt(f)
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        if !self.raw.is_null() {
            clean_up(trace::releasing(|| route::working(|| self.give_up())));
        }
    }
}
