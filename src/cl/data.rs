//! Host memory that the driver reads or writes, and that checks can point a reproducer at.

use super::param::{Keep, Param};
use super::{At, Handle, state, trace};
use crate::model::trace::{Action, Contents, HostAction, HostData};
use crate::model::{Id, NdRange, ObjectKind, POISON, Result, Stop};
use bytemuck::Pod;
use std::any::TypeId;
use std::ffi::c_void;
use std::ops::Deref;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

mod allocation;

pub use allocation::Allocation;

/// An array in host memory; it reads as a slice.
///
/// Its elements must have a size:
///
/// ```compile_fail,E0080
/// cl_utest::Data::<()>::poisoned(1);
/// ```
pub struct Data<T: Pod> {
    start: *mut T,
    len: usize,
    /// Absent where the driver owns the memory.
    allocation: Option<Allocation>,
    pub(crate) id: Id,
    /// The launch that last had the buffer this came from.
    pub(crate) launch: Option<NdRange>,
    /// The driver may have written since the host last looked.
    unseen: AtomicBool,
    lasting: AtomicBool,
}

// SAFETY: as a `Vec<T>`. The driver writes only during calls whose callers vouch that nothing reads meanwhile.
unsafe impl<T: Pod + Send> Send for Data<T> {}
// SAFETY: as for `Send`; the host writes only through `&mut self`.
unsafe impl<T: Pod + Sync> Sync for Data<T> {}

impl<T: Pod> Data<T> {
    /// A copy of `values`.
    pub fn new(values: &[T]) -> Self {
        let data = Self::copy_of(values, state::new_id(ObjectKind::HostData));
        data.record_allocation(bytemuck::cast_slice(values));
        data
    }

    /// `len` elements of [`POISON`], for the driver to overwrite.
    pub fn poisoned(len: usize) -> Self {
        let mut data = Self::owning(Allocation::of::<T>(len), len, state::new_id(ObjectKind::HostData));
        data.record_allocation(&[]);
        data.fill_from(0, POISON);
        data
    }

    /// A copy of `values` that ends right before a page that can be neither read nor written, so that a driver that
    /// goes too far crashes. Its start is aligned only to the largest power of two that divides its size.
    pub fn at_page_end(values: &[T]) -> Self {
        let allocation = Allocation::at_page_end::<T>(values.len());
        let data = Self::copy_into(allocation, values, state::new_id(ObjectKind::HostData));
        data.record_allocation(bytemuck::cast_slice(values));
        data
    }

    /// A view of memory that the driver handed out, by a map or an SVM allocation.
    ///
    /// # Safety
    /// `pointer` must lead to `len` elements for as long as the view is read or written, and nothing else may write
    /// them meanwhile.
    pub unsafe fn view(pointer: &Handle, len: usize) -> Result<Self> {
        let start = pointer.raw().cast::<T>();
        if !start.is_aligned() {
            return Err(Stop::fail(format!("the driver returned the misaligned pointer {start:p}")));
        }
        let view = Self::from_parts(start, len, None, pointer.id);
        view.unseen.store(true, Relaxed);
        Ok(view)
    }

    /// What the memory `id` holds at this moment. The driver may go on writing that memory, and a reproducer reads it
    /// in the copy's place.
    pub(super) fn snapshot(values: &[T], id: Id) -> Self {
        let data = Self::copy_of(values, id);
        data.unseen.store(true, Relaxed);
        data
    }

    /// Overwrites the elements from `index` on.
    pub fn write(&mut self, index: usize, values: &[T]) {
        assert!(index <= self.len && values.len() <= self.len - index, "a write past the end of the data");
        trace::record(|| {
            Action::Host(HostAction::Copy { to: self.id, offset: index * size_of::<T>(), from: Self::new(values).id })
        });
        // SAFETY: the range was checked above, and `&mut self` excludes overlap with `values`.
        unsafe { self.start.add(index).copy_from_nonoverlapping(values.as_ptr(), values.len()) };
    }

    /// Stores an object or an address `offset` bytes in, for a struct or a list of properties. A reproducer stores its
    /// own there.
    pub fn write_address(&mut self, offset: usize, address: impl Param<*mut c_void>) {
        assert!(offset.saturating_add(size_of::<usize>()) <= self.size(), "a write past the end of the data");
        trace::record(|| Action::Host(HostAction::Store { memory: self.id, offset, address: address.recorded() }));
        let address = address.raw(&Keep::default()).expose_provenance();
        // SAFETY: the range was checked above, and any bytes are a valid `Pod`.
        unsafe { self.start.byte_add(offset).cast::<usize>().write_unaligned(address) };
    }

    /// Keeps the memory allocated until the case has ended and each of its queues has been finished, even if the data
    /// is dropped sooner. For non-blocking commands and `CL_MEM_USE_HOST_PTR`.
    pub fn lasting(&self) -> &Self {
        self.lasting.store(true, Relaxed);
        self
    }

    /// The address of the element at `index`.
    pub fn at(&self, index: usize) -> At {
        assert!(index <= self.len, "an address past the end of the data");
        At::new(self.lend().cast(), self.id, index * size_of::<T>())
    }

    /// Sets every byte of the elements from `index` on.
    pub fn fill_from(&mut self, index: usize, byte: u8) {
        let count = self.len.saturating_sub(index);
        let (offset, size) = (index * size_of::<T>(), count * size_of::<T>());
        trace::record(|| Action::Host(HostAction::Fill { memory: self.id, offset, size, byte }));
        // SAFETY: the last `count` elements are ours, and any bytes are a valid `Pod`.
        unsafe { self.start.add(self.len - count).write_bytes(byte, count) };
    }

    /// The size in bytes.
    pub fn size(&self) -> usize {
        self.len * size_of::<T>()
    }

    fn from_parts(start: *mut T, len: usize, allocation: Option<Allocation>, id: Id) -> Self {
        Self { start, len, allocation, id, launch: None, unseen: false.into(), lasting: false.into() }
    }

    /// The caller has to initialise every element.
    fn owning(allocation: Allocation, len: usize, id: Id) -> Self {
        Self::from_parts(allocation.start().cast(), len, Some(allocation), id)
    }

    fn copy_of(values: &[T], id: Id) -> Self {
        Self::copy_into(Allocation::of::<T>(values.len()), values, id)
    }

    fn copy_into(allocation: Allocation, values: &[T], id: Id) -> Self {
        let data = Self::owning(allocation, values.len(), id);
        // SAFETY: the allocation is new and has room for exactly these values.
        unsafe { data.start.copy_from_nonoverlapping(values.as_ptr(), values.len()) };
        data
    }

    fn record_allocation(&self, bytes: &[u8]) {
        trace::record(|| {
            Action::Allocate(HostData {
                id: self.id,
                element: trace::scalar_in(TypeId::of::<T>(), size_of::<T>()),
                size: self.size(),
                bytes: bytes.to_vec(),
                at_page_end: self.allocation.as_ref().is_some_and(Allocation::is_at_page_end),
            })
        });
    }

    pub(super) fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
    }

    /// The contents, without counting as an observation that a reproducer must repeat.
    pub(crate) fn peek(&self) -> &[T] {
        // SAFETY: `start` leads to `len` initialised elements: ours, or by the contract of `view`.
        unsafe { std::slice::from_raw_parts(self.start, self.len) }
    }

    pub(crate) fn contents(&self) -> Contents {
        Contents { memory: self.id, bytes: bytemuck::cast_slice(self.peek()).to_vec() }
    }

    pub(super) fn lend(&self) -> *mut T {
        self.unseen.store(true, Relaxed);
        self.start
    }
}

impl<T: Pod> Deref for Data<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        // The plain load comes first, since this runs for each element that a test indexes.
        if self.unseen.load(Relaxed) && self.unseen.swap(false, Relaxed) {
            trace::record(|| Action::Observed(self.contents()));
        }
        self.peek()
    }
}

impl Data<u8> {
    /// The bytes up to the first NUL, as text.
    pub fn text(&self) -> String {
        super::device::text_of(self)
    }
}

impl<T: Pod> Drop for Data<T> {
    fn drop(&mut self) {
        if *self.lasting.get_mut() {
            state::current().retired.extend(self.allocation.take());
        }
    }
}
