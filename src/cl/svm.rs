//! Shared virtual memory, whose two calls have no status and so do not fit [`call!`](crate::call).

use super::call::loader;
use super::checks::Label;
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
        let (slot, made) = Self::allocate(t, flags, size, alignment)?;
        made.ok_or_else(|| {
            trace::record(|| Step::Mismatch { name: slot.to_string(), statements: vec![format!("REQUIRE({slot})")] });
            Stop::fail(format!("clSVMAlloc returned NULL for {size} bytes with the flags {flags:#x}"))
        })
    }

    /// Checks that `clSVMAlloc` returns NULL for these arguments. It has no error code.
    pub fn expect_refused(t: &Test<'t>, flags: u64, size: usize, alignment: u32) -> Outcome {
        let (slot, made) = Self::allocate(t, flags, size, alignment)?;
        t.rule(Label::Title("clSVMAlloc"), made.is_none(), || {
            let step = Step::Mismatch { name: slot.to_string(), statements: vec![format!("REQUIRE(!{slot})")] };
            (step, "clSVMAlloc returned memory, expected NULL".into())
        })
    }

    /// Gives the variable that a reproducer has the pointer in, and the allocation if there is one.
    fn allocate(t: &Test<'t>, flags: u64, size: usize, alignment: u32) -> Result<(Handle, Option<Self>)> {
        let (context, queue, slot) = (t.context(), t.queue(), Handle::to_be_made_by("clSVMAlloc"));
        trace::record(|| Step::Statement(format!("{slot} = clSVMAlloc({context}, {flags:#x}, {size}, {alignment})")));
        let raw = loader().clSVMAlloc(context.raw(), flags, size, alignment);
        let raw = raw.ok_or_else(|| Stop::skip("the OpenCL loader has no clSVMAlloc"))?;
        let made = (!raw.is_null()).then(|| Self { pointer: slot.holding(raw), context, queue });
        Ok((slot, made))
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
