//! How a test gets shared virtual memory. `clSVMAlloc` has no error code, so NULL is judged here.

use super::Test;
use crate::cl::api::SvmAllocation;
use crate::cl::checks::Label;
use crate::cl::{Svm, trace};
use crate::model::trace::{Action, Expectation};
use crate::model::{Outcome, Result, Stop};

impl<'t> Svm<'t> {
    /// Allocates `size` bytes; an `alignment` of 0 leaves that to the driver.
    pub fn new(t: &Test<'t>, flags: u64, size: usize, alignment: u32) -> Result<Self> {
        let (pointer, made) = Self::allocate(t.session(), flags, size, alignment)?;
        made.ok_or_else(|| {
            trace::record(|| Action::Mismatch(Some(pointer), vec![Expectation::NotNull(pointer)]));
            Stop::fail(format!("clSVMAlloc returned NULL for {size} bytes with the flags {flags:#x}"))
        })
    }

    /// Checks that `clSVMAlloc` returns NULL for these arguments.
    pub fn expect_refused(t: &Test<'t>, flags: u64, size: usize, alignment: u32) -> Outcome {
        let (pointer, made) = Self::allocate(t.session(), flags, size, alignment)?;
        t.rule(Label::Title("clSVMAlloc"), made.is_none(), || {
            let mismatch = Action::Mismatch(Some(pointer), vec![Expectation::Null(pointer)]);
            (mismatch, "clSVMAlloc returned memory, expected NULL".into())
        })
    }
}

impl<'t> Test<'t> {
    /// `size` bytes from `clSVMAlloc`, for use in the case's queue.
    pub fn svm(&self, flags: u64, size: usize) -> Result<SvmAllocation<'t>> {
        let memory = Svm::new(self, flags, size, 0)?;
        // SAFETY: the flags and the size are those just used, and an `Svm` waits for its case's queue.
        Ok(unsafe { SvmAllocation::new(memory, self.queue(), flags, size) })
    }
}
