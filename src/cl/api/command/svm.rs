//! Commands on shared virtual memory. A place in it is an allocation and an offset.

use super::{Command, start_of};
use crate::cl::api::flags::map_flags;
use crate::cl::api::{Pending, SvmAllocation};
use crate::{At, Callback, Data, NULL, Outcome, Result};

impl<'a> Command<'a> {
    /// `clEnqueueSVMMemcpy` within shared memory.
    pub fn svm_copy(
        mut self,
        (from, from_offset): (&SvmAllocation, usize),
        (to, to_offset): (&SvmAllocation, usize),
        size: usize,
    ) -> Outcome {
        let (from, to) = (from.range(from_offset, size), to.range(to_offset, size));
        enqueue!(self, clEnqueueSVMMemcpy(self.blocking, to, from, size))
    }

    /// `clEnqueueSVMMemcpy` to all of `host`.
    pub fn svm_read(
        mut self,
        (from, offset): (&SvmAllocation, usize),
        host: Data<u8>,
    ) -> Result<Pending<'a, Data<u8>>> {
        let size = host.size();
        let from = from.range(offset, size);
        enqueue!(self, clEnqueueSVMMemcpy(self.blocking, start_of(&host, size), from, size))?;
        Ok(self.using(host))
    }

    /// `clEnqueueSVMMemcpy` from all of `host`.
    pub fn svm_write(mut self, (to, offset): (&SvmAllocation, usize), host: Data<u8>) -> Result<Pending<'a, Data<u8>>> {
        let size = host.size();
        let to = to.range(offset, size);
        enqueue!(self, clEnqueueSVMMemcpy(self.blocking, to, start_of(&host, size), size))?;
        Ok(self.using(host))
    }

    /// `clEnqueueSVMMemcpy` of all of `from` to the start of `to`, neither of which is shared memory.
    pub fn svm_copy_on_host(mut self, from: &Data<u8>, to: Data<u8>) -> Result<Pending<'a, Data<u8>>> {
        let size = from.size();
        enqueue!(self, clEnqueueSVMMemcpy(self.blocking, start_of(&to, size), start_of(from, size), size))?;
        Ok(self.using(to))
    }

    /// `clEnqueueSVMMemFill`. The driver has to copy the pattern, so that is overwritten after the call.
    pub fn svm_fill(mut self, (to, offset): (&SvmAllocation, usize), pattern: &[u8], size: usize) -> Outcome {
        let (to, mut passed) = (to.range(offset, size), Data::new(pattern));
        enqueue!(self, clEnqueueSVMMemFill(to, passed.lasting(), passed.size(), size))?;
        passed.write(0, &pattern.iter().map(|byte| !byte).collect::<Vec<_>>());
        Ok(())
    }

    /// `clEnqueueSVMMigrateMem` of the first `size` bytes, or with 0 of all.
    pub fn svm_migrate(self, memory: &SvmAllocation, size: usize, flags: u64) -> Outcome {
        self.svm_migrate_ranges(&[memory.range(0, size)], &[size], flags)
    }

    /// `clEnqueueSVMMigrateMem`; an empty list is NULL.
    pub fn svm_migrate_ranges(mut self, starts: &[At], sizes: &[usize], flags: u64) -> Outcome {
        assert!(sizes.is_empty() || sizes.len() == starts.len(), "each range has a size, or none has");
        enqueue!(self, clEnqueueSVMMigrateMem(starts.len() as u32, starts, sizes, flags))
    }

    /// `clEnqueueSVMFree` of one allocation.
    pub fn svm_free(self, allocation: SvmAllocation) -> Outcome {
        self.svm_free_all(vec![allocation])
    }

    /// `clEnqueueSVMFree`.
    pub fn svm_free_all(mut self, allocations: Vec<SvmAllocation>) -> Outcome {
        // The command frees the memory, so the destructors must not.
        let starts: Vec<At> = allocations.into_iter().map(|freed| freed.memory.into_pointer().at(0)).collect();
        enqueue!(self, clEnqueueSVMFree(starts.len() as u32, &starts[..], NULL, NULL))
    }

    /// `clEnqueueSVMFree` with a callback that frees nothing, so that the memory stays the test's.
    pub fn svm_free_by_callback(mut self, starts: &[At]) -> Result<Callback> {
        let callback = Callback::default();
        enqueue!(self, clEnqueueSVMFree(starts.len() as u32, starts, &callback, &callback)).map(|()| callback)
    }

    /// `clEnqueueSVMMap`.
    pub fn svm_map(mut self, (memory, offset): (&SvmAllocation, usize), flags: u64, size: usize) -> Outcome {
        enqueue!(self, clEnqueueSVMMap(self.blocking, map_flags(flags), memory.range(offset, size), size))
    }

    /// `clEnqueueSVMUnmap`.
    pub fn svm_unmap(mut self, (memory, offset): (&SvmAllocation, usize)) -> Outcome {
        enqueue!(self, clEnqueueSVMUnmap(memory.at(offset)))
    }
}
