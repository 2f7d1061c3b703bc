//! Buffers after which a kernel can read and write nothing.

use super::Test;
use crate::cl::Buffer;
use crate::cl::api::{HostMemory, create_buffer};
use crate::model::Result;
use bytemuck::Pod;
use opencl_sys::{CL_MEM_READ_WRITE, CL_MEM_USE_HOST_PTR};

impl<'t> Test<'t> {
    /// A `CL_MEM_USE_HOST_PTR` buffer that holds `values`, in memory that is placed as by
    /// [`Data::at_page_end`](crate::Data::at_page_end). A driver that works in that memory crashes if it goes too far.
    ///
    /// The buffer's start is aligned, as the specification asks, for each OpenCL type whose size divides the buffer's.
    /// Some drivers work in a copy unless the size is also a multiple of `CL_DEVICE_MEM_BASE_ADDR_ALIGN`.
    pub fn buffer_at_page_end<T: Pod>(&self, values: &[T]) -> Result<Buffer<'t, T>> {
        let host = HostMemory::at_page_end(bytemuck::cast_slice(values));
        let memory = create_buffer(self.context(), CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, host.size(), Some(&host))?;
        Ok(self.adopt(memory, values.len()))
    }
}
