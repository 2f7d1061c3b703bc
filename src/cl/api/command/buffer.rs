//! Commands on buffers, and those on memory objects of any type.

use super::{Command, start_of};
use crate::cl::api::flags::map_flags;
use crate::cl::api::{HostMemory, MappedPointer, Mapping, Pending, Rect};
use crate::{Data, Handle, Outcome, Result};

impl<'a> Command<'a> {
    /// `clEnqueueReadBuffer` to the start of `host`.
    pub fn read_into(
        mut self,
        buffer: &Handle,
        offset: usize,
        size: usize,
        host: Data<u8>,
    ) -> Result<Pending<'a, Data<u8>>> {
        enqueue!(self, clEnqueueReadBuffer(buffer, self.blocking, offset, size, start_of(&host, size)))?;
        Ok(self.using(host))
    }

    /// Reads a range, and waits for it even if the command does not block.
    pub fn read(self, buffer: &Handle, offset: usize, size: usize) -> Result<Data<u8>> {
        self.read_into(buffer, offset, size, Data::poisoned(size))?.wait()
    }

    /// Reads a buffer into all of the memory that it was created on.
    pub fn read_in_place(mut self, buffer: &Handle, host: &HostMemory) -> Outcome {
        enqueue!(self, clEnqueueReadBuffer(buffer, self.blocking, 0, host.size(), host.at(0)))
    }

    /// `clEnqueueWriteBuffer` of all of `host`.
    pub fn write_from(mut self, buffer: &Handle, offset: usize, host: Data<u8>) -> Result<Pending<'a, Data<u8>>> {
        enqueue!(self, clEnqueueWriteBuffer(buffer, self.blocking, offset, host.size(), host.lasting()))?;
        Ok(self.using(host))
    }

    /// Writes a copy of `bytes`.
    pub fn write(self, buffer: &Handle, offset: usize, bytes: &[u8]) -> Outcome {
        self.write_from(buffer, offset, Data::new(bytes)).map(drop)
    }

    /// Writes a buffer from all of the memory that it was created on.
    pub fn write_in_place(mut self, buffer: &Handle, host: &HostMemory) -> Outcome {
        enqueue!(self, clEnqueueWriteBuffer(buffer, self.blocking, 0, host.size(), host.at(0)))
    }

    /// `clEnqueueCopyBuffer`.
    pub fn copy(
        mut self,
        (from, from_offset): (&Handle, usize),
        (to, to_offset): (&Handle, usize),
        size: usize,
    ) -> Outcome {
        enqueue_or_record!(self, clEnqueueCopyBuffer | clCommandCopyBufferKHR(from, to, from_offset, to_offset, size))
    }

    /// `clEnqueueFillBuffer`, which copies the pattern before it returns.
    pub fn fill(mut self, buffer: &Handle, pattern: &Data<u8>, offset: usize, size: usize) -> Outcome {
        enqueue_or_record!(
            self,
            clEnqueueFillBuffer | clCommandFillBufferKHR(buffer, pattern.lasting(), pattern.size(), offset, size)
        )
    }

    /// `clEnqueueReadBufferRect`.
    pub fn read_rect(
        mut self,
        (buffer, from): (&Handle, Rect),
        (host, to): (Data<u8>, Rect),
        region: [usize; 3],
    ) -> Result<Pending<'a, Data<u8>>> {
        let (start, blocking) = (start_of(&host, to.end(region)), self.blocking);
        enqueue!(
            self,
            clEnqueueReadBufferRect(
                buffer,
                blocking,
                &from.origin,
                &to.origin,
                &region,
                from.row,
                from.slice,
                to.row,
                to.slice,
                start
            )
        )?;
        Ok(self.using(host))
    }

    /// `clEnqueueWriteBufferRect`.
    pub fn write_rect(
        mut self,
        (buffer, to): (&Handle, Rect),
        (host, from): (Data<u8>, Rect),
        region: [usize; 3],
    ) -> Result<Pending<'a, Data<u8>>> {
        let (start, blocking) = (start_of(&host, from.end(region)), self.blocking);
        enqueue!(
            self,
            clEnqueueWriteBufferRect(
                buffer,
                blocking,
                &to.origin,
                &from.origin,
                &region,
                to.row,
                to.slice,
                from.row,
                from.slice,
                start
            )
        )?;
        Ok(self.using(host))
    }

    /// `clEnqueueCopyBufferRect`.
    pub fn copy_rect(
        mut self,
        (source, from): (&Handle, Rect),
        (target, to): (&Handle, Rect),
        region: [usize; 3],
    ) -> Outcome {
        enqueue_or_record!(
            self,
            clEnqueueCopyBufferRect
                | clCommandCopyBufferRectKHR(
                    source,
                    target,
                    &from.origin,
                    &to.origin,
                    &region,
                    from.row,
                    from.slice,
                    to.row,
                    to.slice
                )
        )
    }

    /// `clEnqueueMapBuffer`.
    pub fn map<'m>(
        mut self,
        buffer: &'m Handle,
        flags: u64,
        offset: usize,
        size: usize,
    ) -> Result<Pending<'a, Mapping<'m>>> {
        let pointer =
            enqueue!(create, self, clEnqueueMapBuffer(buffer, self.blocking, map_flags(flags), offset, size))?;
        // SAFETY: the driver has just mapped `size` bytes of the buffer.
        let mapping = unsafe { Mapping::new(pointer, buffer, flags, Ok(size)) };
        Ok(Pending::new(mapping, self.completion(), drop))
    }

    /// `clEnqueueUnmapMemObject`.
    pub fn unmap(self, mapping: Mapping) -> Outcome {
        // The view ends first, since the driver may give its memory to another thread's map at once.
        let (memory, pointer) = (mapping.memory, mapping.into_pointer());
        self.unmap_pointer(memory, pointer)
    }

    /// As [`unmap`](Self::unmap), after [`Pending::into_pointer`].
    pub fn unmap_pointer(mut self, memory: &Handle, MappedPointer(pointer): MappedPointer) -> Outcome {
        enqueue!(self, clEnqueueUnmapMemObject(memory, pointer.at(0)))
    }

    /// `clEnqueueMigrateMemObjects`.
    pub fn migrate(mut self, objects: &[&Handle], flags: u64) -> Outcome {
        enqueue!(self, clEnqueueMigrateMemObjects(objects.len() as u32, objects, flags))
    }
}
