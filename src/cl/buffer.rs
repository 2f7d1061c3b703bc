//! Typed device buffers with guard bands, and their map guards.

use super::handle::clean_up;
use super::trace::{self, Step};
use super::{Data, Handle, NULL, NdRange, Object, Session};
use crate::model::Cause;
use crate::{Outcome, Result, call, create};
use bytemuck::Pod;
use opencl_sys::{CL_MAP_READ, CL_MAP_WRITE, CL_MEM_COPY_HOST_PTR, CL_MEM_READ_ONLY, CL_MEM_READ_WRITE, CL_TRUE};
use std::cell::Cell;
use std::marker::PhantomData;
use std::ops::Deref;

const GUARD_BYTES: usize = 256;

/// A buffer of `T` on the device.
pub struct Buffer<'t, T: Pod> {
    memory: Handle,
    session: &'t Session,
    len: usize,
    /// Elements after the last one, which nothing may write.
    guard: usize,
    guard_byte: u8,
    pub(super) launch: Cell<Option<NdRange>>,
    element: PhantomData<T>,
}

impl<'t, T: Pod> Buffer<'t, T> {
    pub(crate) fn read_only(session: &'t Session, values: &[T]) -> Result<Self> {
        let mut data = Data::new(values);
        // SAFETY: the driver copies exactly the bytes of `data` before it returns.
        let memory = unsafe {
            create!(clCreateBuffer(&session.context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, data.size(), &mut data))
        }?;
        Ok(Self::adopt(session, memory, values.len()))
    }

    /// `len` elements that start with `values` and go on poisoned.
    pub(crate) fn guarded(session: &'t Session, values: &[T], len: usize) -> Result<Self> {
        let guard = GUARD_BYTES.div_ceil(size_of::<T>());
        let mut data = Data::poisoned(len + guard);
        let guard_byte = session.next_guard_byte();
        data.fill_from(len, guard_byte);
        if !values.is_empty() {
            data.write(0, values);
        }
        // SAFETY: the driver copies exactly the bytes of `data` before it returns.
        let memory = unsafe {
            create!(clCreateBuffer(&session.context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, data.size(), &mut data))
        }?;
        Ok(Self { guard, guard_byte, ..Self::adopt(session, memory, len) })
    }

    pub(crate) fn adopt(session: &'t Session, memory: Handle, len: usize) -> Self {
        Self { memory, session, len, guard: 0, guard_byte: 0, launch: Cell::new(None), element: PhantomData }
    }

    /// Waits for the queue and maps the buffer for reading. A written guard band fails the case.
    pub fn map(&self) -> Result<Mapped<'_, T>> {
        let size = (self.len + self.guard) * size_of::<T>();
        // SAFETY: no host memory is passed.
        self.guard_map(unsafe {
            create!(clEnqueueMapBuffer(&self.session.queue, self, CL_TRUE, CL_MAP_READ, 0, size, 0, NULL, NULL))
        }?)
    }

    /// As [`map`](Self::map), for reading and [writing](Data::write).
    pub fn map_mut(&mut self) -> Result<Mapped<'_, T>> {
        let size = (self.len + self.guard) * size_of::<T>();
        // SAFETY: no host memory is passed.
        self.guard_map(unsafe {
            create!(clEnqueueMapBuffer(
                &self.session.queue,
                &*self,
                CL_TRUE,
                CL_MAP_READ | CL_MAP_WRITE,
                0,
                size,
                0,
                NULL,
                NULL
            ))
        }?)
    }

    /// Waits for the queue and copies the buffer to the host. A written guard band fails the case.
    pub fn read(&self) -> Result<Data<T>> {
        let mut data = Data::poisoned(self.len + self.guard);
        // SAFETY: the read is blocking and as long as `data`.
        unsafe {
            call!(clEnqueueReadBuffer(&self.session.queue, self, CL_TRUE, 0, data.size(), &mut data, 0, NULL, NULL))
        }?;
        self.check_guard(&mut data)?;
        Ok(data)
    }

    fn guard_map(&self, pointer: Handle) -> Result<Mapped<'_, T>> {
        // SAFETY: the whole buffer is mapped until `Mapped`, which owns the view, is dropped.
        let data = unsafe { Data::view(&pointer, self.len + self.guard) }?;
        let mut mapped = Mapped { data, pointer, memory: &self.memory, queue: &self.session.queue };
        self.check_guard(&mut mapped.data)?;
        Ok(mapped)
    }

    /// Checks that the launches before the read completed and left the guard band alone, which it then cuts off.
    fn check_guard(&self, data: &mut Data<T>) -> Outcome {
        self.session.confirm_launches()?;
        data.launch = self.launch.get();
        let untouched = self.guard_byte;
        let written = |value: &T| bytemuck::bytes_of(value).iter().any(|&byte| byte != untouched);
        if let Some(past) = data.peek()[self.len..].iter().position(written) {
            let (name, size) = (data.name, size_of::<T>());
            let bytes = (self.len + past) * size..(self.len + past + 1) * size;
            trace::record(|| Step::Mismatch {
                name: name.to_string(),
                statements: bytes
                    .take(8)
                    .map(|at| format!("EXPECT(cl_uchar, {name}, {at}, got == {untouched:#x})"))
                    .collect(),
            });
            self.session.overrun.set(true);
            self.session
                .fail(None, Cause::OutOfBounds { index: self.len + past, len: self.len, launch: data.launch })?;
        }
        data.truncate(self.len);
        Ok(())
    }
}

impl<T: Pod> Object for Buffer<'_, T> {
    fn handle(&self) -> &Handle {
        &self.memory
    }
}

/// A mapped buffer, which is unmapped when dropped.
pub struct Mapped<'a, T: Pod> {
    data: Data<T>,
    pointer: Handle,
    memory: &'a Handle,
    queue: &'a Handle,
}

impl<T: Pod> Mapped<'_, T> {
    /// See [`Data::write`]; the map must come from [`Buffer::map_mut`].
    pub fn write(&mut self, index: usize, values: &[T]) {
        self.data.write(index, values);
    }
}

impl<T: Pod> Deref for Mapped<'_, T> {
    type Target = Data<T>;

    fn deref(&self) -> &Data<T> {
        &self.data
    }
}

impl<T: Pod> std::borrow::Borrow<Data<T>> for Mapped<'_, T> {
    fn borrow(&self) -> &Data<T> {
        &self.data
    }
}

impl<T: Pod> Drop for Mapped<'_, T> {
    fn drop(&mut self) {
        // SAFETY: the pointer came from a map of this buffer, and its view ends here.
        clean_up(unsafe { call!(clEnqueueUnmapMemObject(self.queue, self.memory, &self.pointer, 0, NULL, NULL)) });
    }
}
