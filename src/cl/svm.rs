//! Shared virtual memory.

use super::api::finish;
use super::state::{self, clean_up};
use super::{Arg, At, Handle, call, create, trace};
use crate::model::{Id, Outcome, Result};

/// An allocation from `clSVMAlloc`. Dropping it waits for the queue that it is for and frees it, unless another of the
/// case's queues has not been finished.
pub struct Svm<'t> {
    pointer: Handle,
    context: &'t Handle,
    queue: &'t Handle,
}

impl<'t> Svm<'t> {
    /// Gives what the trace knows the returned pointer by, and the allocation if there is one.
    pub(crate) fn allocate(
        (context, queue): (&'t Handle, &'t Handle),
        flags: u64,
        size: usize,
        alignment: u32,
    ) -> Result<(Id, Option<Self>)> {
        // SAFETY: no host memory is passed.
        let pointer = unsafe { create!(clSVMAlloc(context, flags, size, alignment)) }?;
        Ok((pointer.id, (!pointer.raw().is_null()).then(|| Self { pointer, context, queue })))
    }

    /// The start of the allocation.
    pub fn pointer(&self) -> &Handle {
        &self.pointer
    }

    /// Leaves it to the caller to free the allocation.
    pub fn into_pointer(self) -> Handle {
        let this = std::mem::ManuallyDrop::new(self);
        Handle::new(this.pointer.id, this.pointer.raw())
    }
}

impl Drop for Svm<'_> {
    fn drop(&mut self) {
        // SAFETY: the pointer came from `clSVMAlloc` in this context, and no command is left that could use it.
        free_when_idle(self.queue, || unsafe { call!(clSVMFree(self.context, &self.pointer)) });
    }
}

/// Waits for `queue`, and calls `free` unless another of the case's queues has not been finished.
pub(super) fn free_when_idle(queue: &Handle, free: impl FnOnce() -> Outcome) {
    clean_up(trace::paused(|| {
        finish(queue)?;
        let are_idle = state::current().queues.are_idle();
        if are_idle { free() } else { Ok(()) }
    }));
}

/// As a kernel argument, an address is a pointer into shared virtual memory.
impl Arg for At {
    fn set(&self, kernel: &Handle, index: u32) -> Outcome {
        // SAFETY: the driver only stores the pointer.
        unsafe { call!(clSetKernelArgSVMPointer(kernel, index, *self)) }
    }
}
