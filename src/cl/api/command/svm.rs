//! Commands on shared virtual memory. A place in it is an allocation and an offset.

use super::{Command, start_of};
use crate::cl::api::flags::map_flags;
use crate::cl::api::{Pending, SvmAllocation};
use crate::{Data, NULL, Outcome, Result};

impl<'a> Command<'a> {
    /// `clEnqueueSVMMemcpy` within shared memory.
    pub fn svm_copy(
        mut self,
        (from, from_offset): (&SvmAllocation, usize),
        (to, to_offset): (&SvmAllocation, usize),
        size: usize,
    ) -> Outcome {
        let (from, to) = (from.range(self.queue, from_offset, size), to.range(self.queue, to_offset, size));
        enqueue!(self, clEnqueueSVMMemcpy(self.blocking, to, from, size))
    }

    /// `clEnqueueSVMMemcpy` to all of `host`.
    pub fn svm_read(
        mut self,
        (from, offset): (&SvmAllocation, usize),
        host: Data<u8>,
    ) -> Result<Pending<'a, Data<u8>>> {
        let size = host.size();
        let from = from.range(self.queue, offset, size);
        enqueue!(self, clEnqueueSVMMemcpy(self.blocking, start_of(&host, size), from, size))?;
        Ok(self.using(host))
    }

    /// `clEnqueueSVMMemcpy` from all of `host`.
    pub fn svm_write(mut self, (to, offset): (&SvmAllocation, usize), host: Data<u8>) -> Result<Pending<'a, Data<u8>>> {
        let size = host.size();
        let to = to.range(self.queue, offset, size);
        enqueue!(self, clEnqueueSVMMemcpy(self.blocking, to, start_of(&host, size), size))?;
        Ok(self.using(host))
    }

    /// `clEnqueueSVMMemFill`.
    pub fn svm_fill(mut self, (to, offset): (&SvmAllocation, usize), pattern: &[u8], size: usize) -> Outcome {
        let (to, pattern) = (to.range(self.queue, offset, size), Data::new(pattern));
        enqueue!(self, clEnqueueSVMMemFill(to, pattern.lasting(), pattern.size(), size))
    }

    /// `clEnqueueSVMMigrateMem` of the first `size` bytes, or with 0 of all.
    pub fn svm_migrate(mut self, memory: &SvmAllocation, size: usize, flags: u64) -> Outcome {
        let start = memory.range(self.queue, 0, size);
        enqueue!(self, clEnqueueSVMMigrateMem(1, &[start], &[size], flags))
    }

    /// `clEnqueueSVMFree`.
    pub fn svm_free(mut self, allocation: SvmAllocation) -> Outcome {
        let start = allocation.range(self.queue, 0, 0);
        // The command frees the memory, so its destructor must not.
        let _pointer = allocation.memory.into_pointer();
        enqueue!(self, clEnqueueSVMFree(1, &[start], NULL, NULL))
    }

    pub(in crate::cl::api) fn svm_map(mut self, memory: &SvmAllocation, flags: u64, size: usize) -> Outcome {
        let start = memory.range(self.queue, 0, size);
        enqueue!(self, clEnqueueSVMMap(self.blocking, map_flags(flags), start, size))
    }

    pub(in crate::cl::api) fn svm_unmap(mut self, memory: &SvmAllocation) -> Outcome {
        let start = memory.range(self.queue, 0, 0);
        enqueue!(self, clEnqueueSVMUnmap(start))
    }
}
