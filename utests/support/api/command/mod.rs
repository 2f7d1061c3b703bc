//! Enqueues commands on buffers, images and shared memory.
//!
//! Host memory is [lasting](Data::lasting), so a case may return while a command still uses it.

use super::Rect;
use super::objects::spelled;
use cl_utest::sys::*;
use cl_utest::{At, Constant, Data, Handle, Kernel, NULL, Object, Outcome, Result, Verbatim, call, constant, create};

/// How a command is enqueued: blocking, with no wait list and no event, unless said otherwise.
#[must_use]
pub struct Command<'a> {
    queue: &'a Handle,
    blocking: Constant<u32>,
    waits: Vec<&'a Handle>,
    event: Option<&'a mut Handle>,
}

pub fn on(queue: &Handle) -> Command<'_> {
    Command { queue, blocking: constant!(CL_TRUE), waits: Vec::new(), event: None }
}

pub fn finish(queue: &Handle) -> Outcome {
    // SAFETY: no host memory is passed.
    unsafe { call!(clFinish(queue)) }
}

pub fn wait(events: &[&Handle]) -> Outcome {
    // SAFETY: the count is that of the list.
    unsafe { call!(clWaitForEvents(events.len() as u32, events)) }
}

/// A region mapped by [`Command::map`] or [`Command::map_image`].
pub struct Mapping<'a> {
    pub pointer: Handle,
    memory: &'a Handle,
    /// Valid once the map has completed.
    pub bytes: Data<u8>,
}

/// Puts the queue before the arguments, and the wait list and the event after them.
///
/// Sizes passed with host memory must be within it, and that memory must last.
macro_rules! enqueue {
    ($how:ident, $command:ident, $function:ident($($argument:expr),*)) => {
        // SAFETY: each wrapper below takes its sizes from the host memory, or asserts that they fit it.
        unsafe {
            $how!($function($command.queue, $($argument,)* $command.waits.len() as u32, &$command.waits[..], $command.event))
        }
    };
    ($command:ident, $($rest:tt)*) => { enqueue!(call, $command, $($rest)*) };
}

mod image;
mod svm;

pub use image::Texels;

fn map_flags(flags: u64) -> Verbatim<u64> {
    spelled(flags, &constant!(CL_MAP_READ, CL_MAP_WRITE, CL_MAP_WRITE_INVALIDATE_REGION))
}

fn holding(host: &Data<u8>, size: usize) -> At {
    assert!(size <= host.size(), "the host memory is too small for the command");
    host.lasting().at(0)
}

impl<'a> Command<'a> {
    pub fn non_blocking(self) -> Self {
        Self { blocking: constant!(CL_FALSE), ..self }
    }

    pub fn after(self, events: &[&'a Handle]) -> Self {
        Self { waits: events.to_vec(), ..self }
    }

    pub fn recording(self, event: &'a mut Handle) -> Self {
        Self { event: Some(event), ..self }
    }

    pub fn marker(self) -> Outcome {
        enqueue!(self, clEnqueueMarkerWithWaitList())
    }

    pub fn barrier(self) -> Outcome {
        enqueue!(self, clEnqueueBarrierWithWaitList())
    }

    /// Launches a kernel whose arguments are set, in groups of one work-item.
    pub fn launch(self, kernel: &impl Object, items: usize) -> Outcome {
        enqueue!(self, clEnqueueNDRangeKernel(kernel, 1, NULL, &[items], &[1_usize]))
    }

    pub fn task(self, kernel: &Kernel) -> Outcome {
        enqueue!(self, clEnqueueTask(kernel))
    }

    pub fn migrate(self, objects: &[&Handle], flags: u64) -> Outcome {
        enqueue!(self, clEnqueueMigrateMemObjects(objects.len() as u32, objects, flags))
    }

    pub fn read_into(self, buffer: &Handle, offset: usize, size: usize, host: &Data<u8>) -> Outcome {
        enqueue!(self, clEnqueueReadBuffer(buffer, self.blocking, offset, size, holding(host, size)))
    }

    pub fn read(self, buffer: &Handle, offset: usize, size: usize) -> Result<Data<u8>> {
        let host = Data::poisoned(size);
        self.read_into(buffer, offset, size, &host).map(|()| host)
    }

    pub fn write_from(self, buffer: &Handle, offset: usize, host: &Data<u8>) -> Outcome {
        enqueue!(self, clEnqueueWriteBuffer(buffer, self.blocking, offset, host.size(), host.lasting()))
    }

    pub fn write(self, buffer: &Handle, offset: usize, bytes: &[u8]) -> Outcome {
        self.write_from(buffer, offset, &Data::new(bytes))
    }

    pub fn copy(self, from: (&Handle, usize), to: (&Handle, usize), size: usize) -> Outcome {
        enqueue!(self, clEnqueueCopyBuffer(from.0, to.0, from.1, to.1, size))
    }

    pub fn fill(self, buffer: &Handle, pattern: &Data<u8>, offset: usize, size: usize) -> Outcome {
        enqueue!(self, clEnqueueFillBuffer(buffer, pattern.lasting(), pattern.size(), offset, size))
    }

    pub fn read_rect(self, (buffer, b): (&Handle, Rect), (host, h): (&Data<u8>, Rect), region: [usize; 3]) -> Outcome {
        let (host, block) = (holding(host, h.end(region)), self.blocking);
        enqueue!(
            self,
            clEnqueueReadBufferRect(buffer, block, &b.origin, &h.origin, &region, b.row, b.slice, h.row, h.slice, host)
        )
    }

    pub fn write_rect(self, (buffer, b): (&Handle, Rect), (host, h): (&Data<u8>, Rect), region: [usize; 3]) -> Outcome {
        let (host, block) = (holding(host, h.end(region)), self.blocking);
        enqueue!(
            self,
            clEnqueueWriteBufferRect(
                buffer, block, &b.origin, &h.origin, &region, b.row, b.slice, h.row, h.slice, host
            )
        )
    }

    pub fn copy_rect(self, (from, f): (&Handle, Rect), (to, t): (&Handle, Rect), region: [usize; 3]) -> Outcome {
        enqueue!(self, clEnqueueCopyBufferRect(from, to, &f.origin, &t.origin, &region, f.row, f.slice, t.row, t.slice))
    }

    pub fn map(self, buffer: &Handle, flags: u64, offset: usize, size: usize) -> Result<Mapping<'_>> {
        let pointer =
            enqueue!(create, self, clEnqueueMapBuffer(buffer, self.blocking, map_flags(flags), offset, size))?;
        // SAFETY: the region is mapped until `unmap` consumes the view, which cannot outlive the buffer.
        let bytes = unsafe { Data::view(&pointer, size) }?;
        Ok(Mapping { pointer, memory: buffer, bytes })
    }

    pub fn unmap(self, mapping: Mapping) -> Outcome {
        self.unmap_pointer(mapping.memory, mapping.pointer.at(0))
    }

    pub fn unmap_pointer(self, memory: &Handle, pointer: At) -> Outcome {
        enqueue!(self, clEnqueueUnmapMemObject(memory, pointer))
    }
}
