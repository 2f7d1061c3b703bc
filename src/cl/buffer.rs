//! Typed device buffers with guard bands.

use super::state::{self, lock};
use super::{Data, Handle, Mapped, MappedMut, NULL, Object, Session, call, create, trace};
use crate::model::trace::{Action, Expectation};
use crate::model::{Cause, NdRange, Outcome, Result, Type, Want};
use bytemuck::Pod;
use opencl_sys::{CL_MAP_READ, CL_MAP_WRITE, CL_MEM_COPY_HOST_PTR, CL_MEM_READ_ONLY, CL_MEM_READ_WRITE, CL_TRUE};
use std::marker::PhantomData;
use std::sync::Mutex;

const GUARD_BYTES: usize = 256;

/// A buffer of `T` on the device.
pub struct Buffer<'t, T: Pod> {
    memory: Handle,
    session: &'t Session,
    len: usize,
    /// Elements after the last one, which nothing may write.
    guard: usize,
    guard_byte: u8,
    pub(super) launch: Mutex<Option<NdRange>>,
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
        let mut data = Data::poisoned(len.saturating_add(guard));
        let guard_byte = state::current().next_guard_byte();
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
        Self { memory, session, len, guard: 0, guard_byte: 0, launch: Mutex::new(None), element: PhantomData }
    }

    /// Waits for the queue and maps the buffer for reading. A written guard band fails the case.
    pub fn map(&self) -> Result<Mapped<'_, T>> {
        let (queue, size) = (&self.session.queue, self.size());
        // SAFETY: no host memory is passed, and the map is blocking and whole.
        unsafe {
            self.mapped_at(create!(clEnqueueMapBuffer(queue, self, CL_TRUE, CL_MAP_READ, 0, size, 0, NULL, NULL))?)
        }
    }

    /// As [`map`](Self::map), for reading and [writing](MappedMut::write).
    pub fn map_mut(&mut self) -> Result<MappedMut<'_, T>> {
        let (queue, memory, size) = (&self.session.queue, &self.memory, self.size());
        // SAFETY: no host memory is passed, and the map is blocking and whole.
        unsafe {
            let pointer = create!(clEnqueueMapBuffer(
                queue,
                memory,
                CL_TRUE,
                CL_MAP_READ | CL_MAP_WRITE,
                0,
                size,
                0,
                NULL,
                NULL
            ))?;
            self.mapped_at(pointer).map(MappedMut)
        }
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

    /// The size in bytes, with the guard band.
    fn size(&self) -> usize {
        self.len.checked_add(self.guard).and_then(|len| len.checked_mul(size_of::<T>())).expect("a sane length")
    }

    /// # Safety
    /// `pointer` must come from a blocking map of the whole buffer.
    unsafe fn mapped_at(&self, pointer: Handle) -> Result<Mapped<'_, T>> {
        // SAFETY: the caller vouches for the map.
        let mut mapped = unsafe { Mapped::new(&self.session.queue, &self.memory, pointer, self.len + self.guard) }?;
        self.check_guard(&mut mapped.data)?;
        Ok(mapped)
    }

    /// Checks that the launches before the read completed and left the guard band alone, which it then cuts off.
    fn check_guard(&self, data: &mut Data<T>) -> Outcome {
        self.session.confirm_launches()?;
        data.launch = *lock(&self.launch);
        let untouched = self.guard_byte;
        let written = |value: &T| bytemuck::bytes_of(value).iter().any(|&byte| byte != untouched);
        if let Some(past) = data.peek()[self.len..].iter().position(written) {
            let (memory, start) = (data.id, (self.len + past) * size_of::<T>());
            let want = Want::Exactly(untouched.into());
            let unchanged = |index| Expectation::Element {
                memory,
                element: Type::Uchar,
                index,
                want: want.clone(),
                was_unwritten: false,
            };
            trace::record(|| {
                Action::Mismatch(Some(memory), (start..).take(size_of::<T>().min(8)).map(unchanged).collect())
            });
            state::current().overrun = true;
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
