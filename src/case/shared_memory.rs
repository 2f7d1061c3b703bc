//! Shared virtual memory in a case's context.

use super::{Result, Test};
use crate::Svm;
use crate::api::SvmAllocation;

impl<'t> Test<'t> {
    /// `size` bytes from `clSVMAlloc`, for use in the case's queue.
    pub fn svm(&self, flags: u64, size: usize) -> Result<SvmAllocation<'t>> {
        let memory = Svm::new(self, flags, size, 0)?;
        // SAFETY: the flags and the size are those just used, and an `Svm` waits for its case's queue.
        Ok(unsafe { SvmAllocation::new(memory, self.queue(), flags, size) })
    }
}
