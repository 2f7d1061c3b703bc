//! The routes on which a buffer is shared memory.

use super::working;
use crate::cl::svm::free_when_idle;
use crate::cl::{Data, Handle, NULL, Session, call, create};
use crate::model::{Outcome, Result, Route, Stop};
use bytemuck::Pod;
use opencl_sys::*;

pub(super) const USM_EXTENSION: &str = "cl_intel_unified_shared_memory";

/// What stands in for a `cl_mem`.
pub struct SharedMemory<'t> {
    pub pointer: Handle,
    session: &'t Session,
    is_usm: bool,
}

impl<'t> SharedMemory<'t> {
    /// A copy of `data`, or none if the case's route has ordinary buffers.
    pub fn for_route<T: Pod>(session: &'t Session, data: &Data<T>) -> Result<Option<Self>> {
        let (Session { context, device, .. }, size) = (session, data.size());
        let is_usm = match super::current() {
            Some(Route::Svm) => false,
            Some(Route::Usm) => true,
            _ => return Ok(None),
        };
        super::mark_taken();
        let can_share =
            || device.info::<u64>(CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL).is_ok_and(|it| it != 0);
        // SAFETY: no host memory is passed.
        let pointer = unsafe {
            match is_usm {
                false => create!(clSVMAlloc(context, CL_MEM_READ_WRITE, size, 0)),
                true if can_share() => create!(clSharedMemAllocINTEL(context, device, NULL, size, 0)),
                true => create!(clDeviceMemAllocINTEL(context, device, NULL, size, 0)),
            }
        }?;
        if pointer.raw().is_null() {
            return Err(Stop::fail(format!("clSVMAlloc returned NULL for {size} bytes")));
        }
        let memory = Self { pointer, session, is_usm };
        memory.copy(memory.pointer.at(0), data.at(0), size)?;
        Ok(Some(memory))
    }

    /// Waits for the queue. `data` is as large as this memory.
    pub fn read_into<T: Pod>(&self, data: &mut Data<T>) -> Outcome {
        self.copy(data.at(0), self.pointer.at(0), data.size())
    }

    fn copy(&self, to: crate::At, from: crate::At, size: usize) -> Outcome {
        let queue = &self.session.queue;
        // SAFETY: the copy is blocking, and both callers pass the size that both sides have.
        unsafe {
            match self.is_usm {
                true => call!(clEnqueueMemcpyINTEL(queue, CL_TRUE, to, from, size, 0, NULL, NULL)),
                false => call!(clEnqueueSVMMemcpy(queue, CL_TRUE, to, from, size, 0, NULL, NULL)),
            }
        }
    }

    pub fn set_as_argument(&self, kernel: &Handle, index: u32) -> Outcome {
        let start = self.pointer.at(0);
        // SAFETY: the driver only stores the pointer.
        unsafe {
            match self.is_usm {
                true => call!(clSetKernelArgMemPointerINTEL(kernel, index, start)),
                false => call!(clSetKernelArgSVMPointer(kernel, index, start)),
            }
        }
    }
}

impl Drop for SharedMemory<'_> {
    fn drop(&mut self) {
        let Session { context, queue, .. } = self.session;
        // SAFETY: the pointer came from this context, and no command is left that could use it.
        let free = || unsafe {
            match self.is_usm {
                true => call!(clMemFreeINTEL(context, &self.pointer)),
                false => call!(clSVMFree(context, &self.pointer)),
            }
        };
        working(|| free_when_idle(queue, free));
    }
}
