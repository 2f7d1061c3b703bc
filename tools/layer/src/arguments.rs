//! Pointer arguments of intercepted calls.
//!
//! Each wrapper has the layout of a pointer. It is null or comes from the application, which
//! promises what the OpenCL specification asks of that argument; every access here rests on that.

use std::ffi::{CStr, CString, c_char, c_void};
use std::ptr;

/// An array that the driver reads.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Input<T>(*const T);

impl<T: Copy> Input<T> {
    pub const NULL: Self = Self(ptr::null());

    /// Leaks `values`, since a command may read them after its call has returned.
    pub fn new(values: Vec<T>) -> Self {
        Self(values.leak().as_ptr())
    }

    /// The entry at `index` of a list that is known to reach that far.
    pub fn nth(self, index: usize) -> Option<T> {
        self.read(index + 1).pop()
    }

    pub fn is_null(self) -> bool {
        self.0.is_null()
    }

    /// The first `len` elements, or none of a null array.
    pub fn read(self, len: usize) -> Vec<T> {
        let len = if self.is_null() { 0 } else { len };
        // SAFETY: callers pass the length that the call itself states.
        (0..len).map(|i| unsafe { self.0.add(i).read_unaligned() }).collect()
    }

    /// Substitutes a changed copy of the first `len` elements.
    pub fn edit(&mut self, len: usize, change: impl FnOnce(&mut [T])) {
        let mut values = self.read(len);
        if !values.is_empty() {
            change(&mut values);
            *self = Self::new(values);
        }
    }
}

/// A string that the driver reads.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Text(*const c_char);

impl Text {
    /// Leaks `text`, as [`Input::new`] does.
    pub fn new(text: String) -> Self {
        Self(CString::new(text).unwrap_or_default().into_raw())
    }

    pub fn is_null(self) -> bool {
        self.0.is_null()
    }

    /// Reads `len` bytes, or up to the terminator if `len` is 0.
    pub fn read(self, len: usize) -> String {
        if len > 0 || self.0.is_null() {
            return String::from_utf8_lossy(&Input(self.0.cast()).read(len)).into_owned();
        }
        // SAFETY: a string without a length has a terminator.
        unsafe { CStr::from_ptr(self.0) }.to_string_lossy().into_owned()
    }
}

/// Memory that the driver writes.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Output<T>(*mut T);

impl<T: Copy> Output<T> {
    pub const NULL: Self = Self(ptr::null_mut());

    pub fn to(place: &mut T) -> Self {
        Self(place)
    }

    pub fn over(places: &mut [T]) -> Self {
        Self(places.as_mut_ptr())
    }

    /// Memory that the driver has mapped.
    pub fn at(mapped: *mut c_void) -> Self {
        Self(mapped.cast())
    }

    pub fn cast<U>(self) -> Output<U> {
        Output(self.0.cast())
    }

    pub fn get(self) -> Option<T> {
        Input(self.0).read(1).pop()
    }

    pub fn set(self, value: T) {
        if !self.0.is_null() {
            // SAFETY: an output that is not null has room for its value.
            unsafe { self.0.write_unaligned(value) }
        }
    }

    pub fn is_null(self) -> bool {
        self.0.is_null()
    }

    /// Writes an array, unless the output is null.
    pub fn fill(self, values: &[T]) {
        if !self.is_null() {
            // SAFETY: callers pass no more than the call itself has room for.
            unsafe { self.0.cast::<u8>().copy_from(values.as_ptr().cast(), size_of_val(values)) }
        }
    }

    pub fn update(self, change: impl FnOnce(T) -> T) {
        if let Some(value) = self.get() {
            self.set(change(value));
        }
    }
}
