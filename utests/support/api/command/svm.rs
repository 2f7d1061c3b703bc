//! Commands on shared virtual memory. Their addresses must lead to enough memory, which must last.

use super::{Command, map_flags};
use cl_utest::{At, Data, NULL, Outcome, Svm, call};

impl Command<'_> {
    pub fn svm_copy(self, from: At, to: At, size: usize) -> Outcome {
        enqueue!(self, clEnqueueSVMMemcpy(self.blocking, to, from, size))
    }

    pub fn svm_fill(self, to: At, pattern: &[u8], size: usize) -> Outcome {
        enqueue!(self, clEnqueueSVMMemFill(to, Data::new(pattern).lasting(), pattern.len(), size))
    }

    pub fn svm_map(self, start: At, flags: u64, size: usize) -> Outcome {
        enqueue!(self, clEnqueueSVMMap(self.blocking, map_flags(flags), start, size))
    }

    pub fn svm_unmap(self, start: At) -> Outcome {
        enqueue!(self, clEnqueueSVMUnmap(start))
    }

    pub fn svm_migrate(self, start: At, size: usize, flags: u64) -> Outcome {
        enqueue!(self, clEnqueueSVMMigrateMem(1, &[start], &[size], flags))
    }

    pub fn svm_free(self, memory: Svm) -> Outcome {
        enqueue!(self, clEnqueueSVMFree(1, &[memory.into_pointer().at(0)], NULL, NULL))
    }
}
