//! Host memory that the driver reads or writes, and that checks can point a reproducer at.

use super::trace::{self, Name, Step, c_array};
use super::{At, Handle, NdRange};
use bytemuck::Pod;
use std::alloc::Layout;
use std::cell::{Cell, RefCell};
use std::ops::Deref;

/// The byte that fills outputs before a kernel runs.
pub const POISON: u8 = 0xA5;

/// The value of an element that nothing has written.
pub fn poison<T: Pod>() -> T {
    let mut value = T::zeroed();
    bytemuck::bytes_of_mut(&mut value).fill(POISON);
    value
}

/// Enough for `long16`, the widest OpenCL type.
const ALIGNMENT: usize = 128;

thread_local! {
    /// Dropped allocations that a command may still use.
    static RETIRED: RefCell<Vec<(*mut u8, Layout)>> = const { RefCell::new(Vec::new()) };
}

/// Frees the memory of dropped [lasting](Data::lasting) data, once no command can use it.
pub(super) fn free_retired() {
    for (start, layout) in RETIRED.take() {
        // SAFETY: each entry came from `alloc` with its layout, and its `Data` is gone.
        unsafe { std::alloc::dealloc(start, layout) };
    }
}

/// An array in host memory; it reads as a slice.
pub struct Data<T: Pod> {
    start: *mut T,
    len: usize,
    /// Absent where the driver owns the memory.
    allocation: Option<Layout>,
    pub(crate) name: Name,
    /// The launch that last had the buffer this came from.
    pub(crate) launch: Option<NdRange>,
    /// The driver may have written since the host last looked.
    unseen: Cell<bool>,
    lasting: Cell<bool>,
}

impl<T: Pod> Data<T> {
    /// A copy of `values`.
    pub fn new(values: &[T]) -> Self {
        let data = Self::allocate(values.len());
        // SAFETY: the allocation is new and has room for exactly these values.
        unsafe { data.start.copy_from_nonoverlapping(values.as_ptr(), values.len()) };
        data.declare(bytemuck::cast_slice(values));
        data
    }

    /// `len` elements of [`POISON`], for the driver to overwrite.
    pub fn poisoned(len: usize) -> Self {
        let data = Self::allocate(len);
        // SAFETY: the allocation has room for `len` elements, and any bytes are a valid `Pod`.
        unsafe { data.start.write_bytes(POISON, len) };
        data.declare(&vec![0; size_of::<T>()]);
        trace::record(|| Step::Statement(format!("memset({0}, {POISON:#x}, sizeof {0})", data.name)));
        data
    }

    /// A view of memory that the driver handed out, by a map or an SVM allocation.
    ///
    /// # Safety
    /// `pointer` must lead to `len` elements for as long as the view is read or written.
    pub unsafe fn view(pointer: &Handle, len: usize) -> crate::Result<Self> {
        let start = pointer.raw().cast::<T>();
        if !start.is_aligned() {
            return Err(crate::Stop::fail(format!("the driver returned the misaligned pointer {start:p}")));
        }
        Ok(Self {
            start,
            len,
            allocation: None,
            name: pointer.name,
            launch: None,
            unseen: true.into(),
            lasting: false.into(),
        })
    }

    /// Overwrites the elements from `index` on.
    pub fn write(&mut self, index: usize, values: &[T]) {
        assert!(index + values.len() <= self.len, "a write past the end of the data");
        if trace::is_on() {
            let (from, offset) = (Self::new(values).name, index * size_of::<T>());
            trace::record(|| {
                Step::Statement(format!("memcpy((char *){} + {offset}, {from}, sizeof {from})", self.name))
            });
        }
        // SAFETY: the range was checked above, and `&mut self` excludes overlap with `values`.
        unsafe { self.start.add(index).copy_from_nonoverlapping(values.as_ptr(), values.len()) };
    }

    /// Keeps the memory allocated until the case has ended and its queue is idle, even if the data
    /// is dropped sooner. For non-blocking commands and `CL_MEM_USE_HOST_PTR`.
    pub fn lasting(&self) -> &Self {
        self.lasting.set(true);
        self
    }

    /// The address of the element at `index`.
    pub fn at(&self, index: usize) -> At {
        assert!(index <= self.len, "an address past the end of the data");
        At(self.lend().cast(), self.name, index * size_of::<T>())
    }

    pub(super) fn fill_from(&mut self, index: usize, byte: u8) {
        let (name, count) = (self.name, self.len.saturating_sub(index));
        let (offset, size) = (index * size_of::<T>(), count * size_of::<T>());
        trace::record(|| Step::Statement(format!("memset((char *){name} + {offset}, {byte:#x}, {size})")));
        // SAFETY: the last `count` elements are ours, and any bytes are a valid `Pod`.
        unsafe { self.start.add(self.len - count).write_bytes(byte, count) };
    }

    /// The size in bytes.
    pub fn size(&self) -> usize {
        self.len * size_of::<T>()
    }

    fn allocate(len: usize) -> Self {
        let layout = Layout::array::<T>(len.max(1)).and_then(|l| l.align_to(ALIGNMENT)).expect("a sane length");
        // SAFETY: the layout has at least one element, and no `Pod` used here is zero-sized.
        let start = unsafe { std::alloc::alloc(layout) }.cast::<T>();
        if start.is_null() {
            std::alloc::handle_alloc_error(layout);
        }
        Self {
            start,
            len,
            allocation: Some(layout),
            name: Name::next("data"),
            launch: None,
            unseen: false.into(),
            lasting: false.into(),
        }
    }

    fn declare(&self, bytes: &[u8]) {
        trace::declare(self.name, || {
            let (c_type, values) = c_array(bytes, size_of::<T>());
            let words = self.size().max(size_of::<T>()) >> size_of::<T>().trailing_zeros().min(3);
            format!("static ALIGNED {c_type} {}[{words}] = {values};", self.name)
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

    pub(super) fn lend(&self) -> *mut T {
        self.unseen.set(true);
        self.start
    }

    pub(super) fn c_pointer<Target>(&self) -> String {
        let untyped = std::any::type_name::<Target>().ends_with("c_void");
        if untyped { self.name.to_string() } else { format!("(void *){}", self.name) }
    }
}

impl<T: Pod> Deref for Data<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        if self.unseen.replace(false) {
            let bytes = bytemuck::cast_slice(self.peek());
            trace::record(|| Step::Observed { name: self.name.to_string(), bytes: bytes.to_vec() });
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
        match self.allocation {
            Some(layout) if self.lasting.get() => RETIRED.with_borrow_mut(|all| all.push((self.start.cast(), layout))),
            // SAFETY: `start` came from `alloc` with this layout.
            Some(layout) => unsafe { std::alloc::dealloc(self.start.cast(), layout) },
            None => {}
        }
    }
}
