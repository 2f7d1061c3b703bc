//! The `host_ptr` of a memory object.

use crate::{At, Data};
use opencl_sys::CL_MEM_USE_HOST_PTR;
use std::cell::Cell;
use std::mem::ManuallyDrop;

/// Host memory to create a buffer or an image from.
///
/// After `CL_MEM_USE_HOST_PTR` the driver may use it at any time, so it is then never freed, and only
/// [`contents`](Self::contents) reaches it.
pub struct HostMemory {
    data: ManuallyDrop<Data<u8>>,
    is_shared: Cell<bool>,
}

impl HostMemory {
    /// A copy of `bytes`.
    pub fn new(bytes: &[u8]) -> Self {
        Self::holding(Data::new(bytes))
    }

    /// `size` bytes of [`POISON`](crate::POISON).
    pub fn poisoned(size: usize) -> Self {
        Self::holding(Data::poisoned(size))
    }

    /// A copy of `bytes` that is placed as by [`Data::at_page_end`].
    pub fn at_page_end(bytes: &[u8]) -> Self {
        Self::holding(Data::at_page_end(bytes))
    }

    fn holding(data: Data<u8>) -> Self {
        Self { data: ManuallyDrop::new(data), is_shared: Cell::new(false) }
    }

    /// The size in bytes.
    pub fn size(&self) -> usize {
        self.data.size()
    }

    /// The address of a byte. It can be a kernel's argument, so the memory is shared with the driver from now on.
    pub fn at(&self, offset: usize) -> At {
        self.is_shared.set(true);
        self.data.at(offset)
    }

    /// Overwrites memory that the driver has only copied. Panics if it is shared.
    pub fn write(&mut self, offset: usize, bytes: &[u8]) {
        assert!(!self.is_shared.get(), "the driver may be using the host memory");
        self.data.write(offset, bytes);
    }

    /// The bytes, shared or not.
    ///
    /// # Safety
    /// No command that uses the memory may be running, and no map of it be read or written, while the result is in use.
    /// The `Data` must not be replaced or moved out.
    pub unsafe fn contents(&mut self) -> &mut Data<u8> {
        &mut self.data
    }

    /// The `host_ptr` for an object that is created with these flags.
    pub(super) fn pointer_for(&self, flags: u64, offset: usize) -> At {
        if flags & CL_MEM_USE_HOST_PTR != 0 { self.at(offset) } else { self.data.lasting().at(offset) }
    }
}

impl Drop for HostMemory {
    fn drop(&mut self) {
        if !self.is_shared.get() {
            // SAFETY: this is the last use of the field.
            unsafe { ManuallyDrop::drop(&mut self.data) }
        }
    }
}

/// Guards each call that is given a size together with host memory.
pub(super) fn assert_fits(needed: usize, available: usize) {
    assert!(needed <= available, "the call needs {needed} bytes of host memory, and is given {available}");
}

#[cfg(test)]
mod tests {
    use super::HostMemory;
    use opencl_sys::{CL_MEM_COPY_HOST_PTR, CL_MEM_USE_HOST_PTR};

    fn write_after_creation(flags: u64) {
        let mut host = HostMemory::new(&[0; 4]);
        host.pointer_for(flags, 0);
        host.write(0, &[1]);
    }

    #[test]
    fn copied_memory_may_be_written() {
        write_after_creation(CL_MEM_COPY_HOST_PTR);
    }

    #[test]
    #[should_panic(expected = "the driver may be using")]
    fn used_memory_may_not_be_written() {
        write_after_creation(CL_MEM_USE_HOST_PTR);
    }
}
