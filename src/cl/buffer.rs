//! Typed device buffers with guard bands.

use super::route::{self, memory::SharedMemory};
use super::state::{self, lock};
use super::{Arg, Data, Handle, Mapped, MappedMut, NULL, Object, Session, call, create, trace};
use crate::model::trace::{Action, Expectation, Hint};
use crate::model::{Cause, Id, NdRange, Outcome, Result, Route, Type, Want};
use bytemuck::Pod;
use opencl_sys::{CL_MAP_READ, CL_MAP_WRITE, CL_MEM_COPY_HOST_PTR, CL_MEM_READ_ONLY, CL_MEM_READ_WRITE, CL_TRUE};
use std::marker::PhantomData;
use std::sync::Mutex;

const GUARD_BYTES: usize = 256;

/// A buffer of `T` on the device.
pub struct Buffer<'t, T: Pod> {
    storage: Storage<'t>,
    is_writable: bool,
    session: &'t Session,
    len: usize,
    /// Elements after the last one, which nothing may write.
    guard: usize,
    guard_byte: u8,
    launch: Mutex<Option<NdRange>>,
    element: PhantomData<T>,
}

enum Storage<'t> {
    Object(Handle),
    /// On the `svm` and `usm` routes.
    Shared(SharedMemory<'t>),
}

/// The routes that have to see every use of a buffer.
const ROUTES_OF_BUFFERS: &[Route] = &[Route::Svm, Route::Usm, Route::OutOfOrder];

impl<'t, T: Pod> Buffer<'t, T> {
    pub(crate) fn read_only(session: &'t Session, values: &[T]) -> Result<Self> {
        let mut data = Data::new(values);
        // SAFETY: the driver copies exactly the bytes of `data` before it returns.
        let storage = Storage::holding(session, &mut data, |data| unsafe {
            create!(clCreateBuffer(&session.context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, data.size(), &mut *data))
        })?;
        Ok(Self { is_writable: false, ..Self::of(session, storage, values.len()) })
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
        let storage = Storage::holding(session, &mut data, |data| unsafe {
            create!(clCreateBuffer(&session.context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, data.size(), &mut *data))
        })?;
        trace::hint(Hint::GuardBand(storage.handle().id, len * size_of::<T>()));
        Ok(Self { guard, guard_byte, ..Self::of(session, storage, len) })
    }

    pub(crate) fn adopt(session: &'t Session, memory: Handle, len: usize) -> Self {
        route::rules_out(ROUTES_OF_BUFFERS, "creates a buffer by itself");
        Self::of(session, Storage::Object(memory), len)
    }

    fn of(session: &'t Session, storage: Storage<'t>, len: usize) -> Self {
        let launch = Mutex::new(None);
        Self { storage, is_writable: true, session, len, guard: 0, guard_byte: 0, launch, element: PhantomData }
    }

    /// Says that the bytes are elements of a type chosen at run time, as which a reproducer then shows them.
    #[must_use]
    pub fn of_type(self, element: Type) -> Self {
        trace::hint(Hint::Holds(self.storage.handle().id, element));
        self
    }

    /// Waits for the queue and maps the buffer for reading. A written guard band fails the case.
    pub fn map(&self) -> Result<Mapped<'_, T>> {
        if route::current().is_some_and(|route| ROUTES_OF_BUFFERS.contains(&route)) {
            return self.read().map(Mapped::copied);
        }
        let (queue, size) = (&self.session.queue, self.size());
        // SAFETY: no host memory is passed, and the map is blocking and whole.
        unsafe {
            self.mapped_at(create!(clEnqueueMapBuffer(queue, self, CL_TRUE, CL_MAP_READ, 0, size, 0, NULL, NULL))?)
        }
    }

    /// As [`map`](Self::map), for reading and [writing](MappedMut::write).
    pub fn map_mut(&mut self) -> Result<MappedMut<'_, T>> {
        let (queue, memory, size) = (&self.session.queue, self.handle(), self.size());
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
        match &self.storage {
            Storage::Object(memory) => self.read_object(memory, &mut data),
            Storage::Shared(memory) => memory.read_into(&mut data),
        }?;
        self.check_guard(&mut data)?;
        Ok(data)
    }

    fn read_object(&self, memory: &Handle, data: &mut Data<T>) -> Outcome {
        let is_out_of_order = route::current() == Some(Route::OutOfOrder);
        let own = is_out_of_order.then(|| route::out_of_order::prepare(self.session, &[memory.id])).transpose()?;
        let queue = own.as_ref().map_or(&self.session.queue, |(queue, _)| queue);
        let events: Vec<&Handle> = own.iter().flat_map(|(_, events)| events).map(AsRef::as_ref).collect();
        let (size, count) = (data.size(), events.len() as u32);
        // SAFETY: the read is blocking and as long as `data`, and the count is that of the list.
        unsafe { call!(clEnqueueReadBuffer(queue, memory, CL_TRUE, 0, size, data, count, &events[..], NULL)) }
    }

    /// The size in bytes, with the guard band.
    fn size(&self) -> usize {
        self.len.checked_add(self.guard).and_then(|len| len.checked_mul(size_of::<T>())).expect("a sane length")
    }

    /// # Safety
    /// `pointer` must come from a blocking map of the whole buffer.
    unsafe fn mapped_at(&self, pointer: Handle) -> Result<Mapped<'_, T>> {
        // SAFETY: the caller vouches for the map.
        let mut mapped = unsafe { Mapped::new(&self.session.queue, self.handle(), pointer, self.len + self.guard) }?;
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

impl<'t> Storage<'t> {
    /// `create` makes the memory object, where the case's route has one.
    fn holding<T: Pod>(
        session: &'t Session,
        data: &mut Data<T>,
        create: impl FnOnce(&mut Data<T>) -> Result<Handle>,
    ) -> Result<Self> {
        SharedMemory::for_route(session, data)?
            .map_or_else(|| create(data).map(Self::Object), |it| Ok(Self::Shared(it)))
    }

    fn handle(&self) -> &Handle {
        match self {
            Self::Object(memory) => memory,
            Self::Shared(memory) => &memory.pointer,
        }
    }
}

impl<T: Pod> Object for Buffer<'_, T> {
    fn handle(&self) -> &Handle {
        // No call is made after this on a route whose buffers are not memory objects.
        route::rules_out(ROUTES_OF_BUFFERS, "passes a buffer to a call of its own");
        self.storage.handle()
    }
}

impl<T: Pod> Arg for Buffer<'_, T> {
    fn set(&self, kernel: &Handle, index: u32) -> Outcome {
        match &self.storage {
            Storage::Object(memory) => memory.set(kernel, index),
            Storage::Shared(memory) => memory.set_as_argument(kernel, index),
        }
    }

    fn launched(&self, range: Option<NdRange>) {
        *lock(&self.launch) = range;
    }

    fn writable_object(&self) -> Option<Id> {
        self.is_writable.then_some(self.storage.handle().id)
    }
}
