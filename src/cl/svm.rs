//! Shared virtual memory, whose two calls have no status and so do not fit [`call!`](crate::call).

use super::call::loader;
use super::handle::clean_up;
use super::trace::{self, Step};
use super::{Arg, At, Handle};
use crate::{Outcome, Result, Stop, Test, call};

/// An allocation from `clSVMAlloc`. Dropping it waits for the case's queue and frees it.
pub struct Svm<'t> {
    pointer: Handle,
    context: &'t Handle,
    queue: &'t Handle,
}

impl<'t> Svm<'t> {
    /// Allocates `size` bytes; an `alignment` of 0 leaves that to the driver.
    pub fn new(t: &Test<'t>, flags: u64, size: usize, alignment: u32) -> Result<Self> {
        let (context, queue, slot) = (t.context(), t.queue(), Handle::to_be_made_by("clSVMAlloc"));
        let call = format!("clSVMAlloc({context}, {flags:#x}, {size}, {alignment})");
        trace::record(|| Step::Create(format!("{slot} = {call}, status = {slot} ? CL_SUCCESS : CL_INVALID_VALUE")));
        match loader().clSVMAlloc(context.raw(), flags, size, alignment) {
            None => Err(Stop::skip("the OpenCL loader has no clSVMAlloc")),
            Some(raw) if raw.is_null() => {
                trace::record(|| Step::Refused);
                Err(Stop::Refused { call: "clSVMAlloc".into(), code: opencl_sys::CL_INVALID_VALUE })
            }
            Some(raw) => Ok(Self { pointer: slot.holding(raw), context, queue }),
        }
    }

    /// The start of the allocation.
    pub fn pointer(&self) -> &Handle {
        &self.pointer
    }

    /// Leaves it to the caller to free the allocation.
    pub fn into_pointer(self) -> Handle {
        let this = std::mem::ManuallyDrop::new(self);
        this.pointer.holding(this.pointer.raw())
    }
}

impl Drop for Svm<'_> {
    fn drop(&mut self) {
        // SAFETY: no host memory is passed.
        let finished = trace::paused(|| unsafe { call!(clFinish(self.queue)) });
        clean_up(finished.map(|()| _ = loader().clSVMFree(self.context.raw(), self.pointer.raw())));
    }
}

/// As a kernel argument, an address is a pointer into shared virtual memory.
impl Arg for At {
    fn set(&self, kernel: &Handle, index: u32) -> Outcome {
        // SAFETY: the driver only stores the pointer.
        unsafe { call!(clSetKernelArgSVMPointer(kernel, index, *self)) }
    }
}
