//! A buffer while it is mapped.
//!
//! A kernel can write a buffer whatever Rust has borrowed, so a test reads a copy of the mapped memory, taken when the
//! map returns.

use super::state::clean_up;
use super::{Data, Handle, NULL, call, route};
use crate::model::Result;
use bytemuck::Pod;
use std::borrow::Borrow;
use std::ops::Deref;

/// A buffer that is mapped for reading, with the values that it had then. It is unmapped when dropped.
pub struct Mapped<'a, T: Pod> {
    pub(super) data: Data<T>,
    /// Absent on a route that copies instead.
    map: Option<Map<'a>>,
}

struct Map<'a> {
    pointer: Handle,
    memory: &'a Handle,
    queue: &'a Handle,
}

impl<'a, T: Pod> Mapped<'a, T> {
    /// # Safety
    /// `pointer` must come from a blocking map of `len` elements of `memory`.
    pub(super) unsafe fn new(queue: &'a Handle, memory: &'a Handle, pointer: Handle, len: usize) -> Result<Self> {
        // SAFETY: the caller vouches for the length, and the view ends with this statement.
        let data = Data::snapshot(unsafe { Data::view(&pointer, len) }?.peek(), pointer.id);
        Ok(Self { data, map: Some(Map { pointer, memory, queue }) })
    }

    pub(super) fn copied(data: Data<T>) -> Self {
        Self { data, map: None }
    }
}

impl<T: Pod> Deref for Mapped<'_, T> {
    type Target = Data<T>;

    fn deref(&self) -> &Data<T> {
        &self.data
    }
}

impl<T: Pod> Borrow<Data<T>> for Mapped<'_, T> {
    fn borrow(&self) -> &Data<T> {
        self
    }
}

impl Drop for Map<'_> {
    fn drop(&mut self) {
        // SAFETY: the pointer came from a map of this buffer, and is not used again.
        let unmap = || unsafe { call!(clEnqueueUnmapMemObject(self.queue, self.memory, &self.pointer, 0, NULL, NULL)) };
        clean_up(route::working(unmap));
    }
}

/// As [`Mapped`], for reading and writing.
pub struct MappedMut<'a, T: Pod>(pub(super) Mapped<'a, T>);

impl<T: Pod> MappedMut<'_, T> {
    /// Overwrites the buffer's elements from `index` on.
    pub fn write(&mut self, index: usize, values: &[T]) {
        let Mapped { data, map } = &mut self.0;
        let pointer = &map.as_ref().expect("a map for writing is never a copy").pointer;
        data.write(index, values);
        // SAFETY: the copy has taken this range, so it is within the map, which is aligned and for writing. No
        // reference leads into the map.
        unsafe { pointer.raw().cast::<T>().add(index).copy_from_nonoverlapping(values.as_ptr(), values.len()) };
    }
}

impl<T: Pod> Deref for MappedMut<'_, T> {
    type Target = Data<T>;

    fn deref(&self) -> &Data<T> {
        &self.0
    }
}

impl<T: Pod> Borrow<Data<T>> for MappedMut<'_, T> {
    fn borrow(&self) -> &Data<T> {
        self
    }
}
