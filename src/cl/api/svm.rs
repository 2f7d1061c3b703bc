//! Shared virtual memory of a known size.

use super::host::assert_fits;
use super::{finish, on};
use crate::{AddressOf, At, Data, Handle, Object, Outcome, Result, Svm, call};
use opencl_sys::{CL_KERNEL_EXEC_INFO_SVM_PTRS, CL_MAP_READ, CL_MAP_WRITE, CL_MEM_SVM_FINE_GRAIN_BUFFER};

/// An [`Svm`] that commands and the host can use safely. The host's accesses follow the commands of the queue that it
/// was allocated for; those of other queues are for the test to wait for.
pub struct SvmAllocation<'t> {
    pub(super) memory: Svm<'t>,
    queue: &'t Handle,
    size: usize,
    is_fine_grained: bool,
}

impl<'t> SvmAllocation<'t> {
    /// # Safety
    /// `memory` must have been allocated with these flags and this size, and wait for `queue` when dropped.
    pub(crate) unsafe fn new(memory: Svm<'t>, queue: &'t Handle, flags: u64, size: usize) -> Self {
        Self { memory, queue, size, is_fine_grained: flags & CL_MEM_SVM_FINE_GRAIN_BUFFER != 0 }
    }

    /// The address of a byte, as a kernel's argument.
    pub fn at(&self, offset: usize) -> At {
        self.range(offset, 0)
    }

    /// The pointer that `clSVMAlloc` returned.
    pub fn pointer(&self) -> &Handle {
        self.memory.pointer()
    }

    /// Names this as the one allocation that the kernel reaches other than through its arguments.
    pub fn set_exec_info(&self, kernel: &impl Object) -> Outcome {
        let pointers = AddressOf(self.memory.pointer());
        // SAFETY: the size is that of the one pointer whose address is passed.
        unsafe { call!(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, size_of::<usize>(), pointers)) }
    }

    /// Lets the host read the memory, after the commands before.
    pub fn inspect(&mut self, work: impl FnOnce(&Data<u8>) -> Outcome) -> Outcome {
        self.access(CL_MAP_READ, |bytes| work(bytes))
    }

    /// Overwrites the bytes from `offset` on, after the commands before.
    pub fn write(&mut self, offset: usize, bytes: &[u8]) -> Outcome {
        assert_fits(offset.saturating_add(bytes.len()), self.size);
        self.access(CL_MAP_WRITE, |memory| {
            memory.write(offset, bytes);
            Ok(())
        })
    }

    /// The host reaches coarse-grained memory through a map, and fine-grained memory whenever the device is idle.
    fn access(&mut self, flags: u64, work: impl FnOnce(&mut Data<u8>) -> Outcome) -> Outcome {
        if self.is_fine_grained { finish(self.queue) } else { on(self.queue).svm_map((self, 0), flags, self.size) }?;
        // SAFETY: the allocation has `size` bytes, its commands have completed, and `&mut self` keeps new ones away.
        let view: Result<Data<u8>> = unsafe { Data::view(self.memory.pointer(), self.size) };
        work(&mut view?)?;
        if self.is_fine_grained { Ok(()) } else { on(self.queue).svm_unmap((self, 0)) }
    }

    /// The start of `size` bytes that a command may use.
    pub(super) fn range(&self, offset: usize, size: usize) -> At {
        assert_fits(offset.saturating_add(size), self.size);
        self.memory.pointer().at(offset)
    }
}
