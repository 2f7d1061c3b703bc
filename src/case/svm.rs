//! How a test gets shared virtual memory. `clSVMAlloc` has no error code, so NULL is judged here.

use super::Test;
use crate::cl::api::SvmAllocation;
use crate::cl::checks::Label;
use crate::cl::{Handle, Svm, route, trace};
use crate::model::trace::{Action, Expectation};
use crate::model::{Outcome, Result, Route, Stop};

impl<'t> Svm<'t> {
    /// Allocates `size` bytes; an `alignment` of 0 leaves that to the driver.
    pub fn new(t: &Test<'t>, flags: u64, size: usize, alignment: u32) -> Result<Self> {
        Self::new_in((t.context(), t.queue()), flags, size, alignment)
    }

    fn new_in(home: (&'t Handle, &'t Handle), flags: u64, size: usize, alignment: u32) -> Result<Self> {
        route::rules_out(&[Route::CommandBuffer], "allocates shared virtual memory");
        let (pointer, made) = Self::allocate(home, flags, size, alignment)?;
        made.ok_or_else(|| {
            trace::record(|| Action::Mismatch(Some(pointer), vec![Expectation::NotNull(pointer)]));
            Stop::fail(format!("clSVMAlloc returned NULL for {size} bytes with the flags {flags:#x}"))
        })
    }

    /// Checks that `clSVMAlloc` returns NULL for these arguments.
    pub fn expect_refused(t: &Test<'t>, flags: u64, size: usize, alignment: u32) -> Outcome {
        let (pointer, made) = Self::allocate((t.context(), t.queue()), flags, size, alignment)?;
        t.rule(Label::Title("clSVMAlloc"), made.is_none(), || {
            let mismatch = Action::Mismatch(Some(pointer), vec![Expectation::Null(pointer)]);
            (mismatch, "clSVMAlloc returned memory, expected NULL".into())
        })
    }
}

impl<'t> Test<'t> {
    /// `size` bytes from `clSVMAlloc`, for use in the case's queue.
    pub fn svm(&self, flags: u64, size: usize) -> Result<SvmAllocation<'t>> {
        SvmAllocation::in_context(self.context(), self.queue(), flags, size)
    }
}

impl<'t> SvmAllocation<'t> {
    /// As [`Test::svm`], for a context of the case's own and a queue of that context.
    pub fn in_context(context: &'t Handle, queue: &'t Handle, flags: u64, size: usize) -> Result<Self> {
        let memory = Svm::new_in((context, queue), flags, size, 0)?;
        // SAFETY: the flags and the size are those just used, and the `Svm` waits for this queue.
        Ok(unsafe { Self::new(memory, queue, flags, size) })
    }
}
