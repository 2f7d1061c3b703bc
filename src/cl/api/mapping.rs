//! Mapped regions of buffers and images.

use super::Pending;
use crate::{Data, Handle, Outcome, Result, Stop};
use opencl_sys::{CL_MAP_WRITE, CL_MAP_WRITE_INVALIDATE_REGION};
use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// A mapped region, to be given to [`Command::unmap`](super::Command::unmap).
pub struct Mapping<'m> {
    pub(super) pointer: Handle,
    pub(super) memory: &'m Handle,
    pub(super) pitches: [usize; 2],
    view: Result<View>,
    is_writable: bool,
}

/// What is left of a map whose bytes are not wanted: the right to [unmap](super::Command::unmap_pointer) it.
pub struct MappedPointer(pub(super) Handle);

impl MappedPointer {
    /// The pointer that the map returned.
    pub fn pointer(&self) -> &Handle {
        &self.0
    }
}

impl<'m> Mapping<'m> {
    /// # Safety
    /// `pointer` must come from a map of `memory` that spans `size` bytes, and that only the result can unmap.
    pub(super) unsafe fn new(pointer: Handle, memory: &'m Handle, flags: u64, size: Result<usize>) -> Self {
        // SAFETY: the view ends with the mapping, which an unmap consumes and which cannot outlive the object.
        let view = size.and_then(|size| unsafe { Data::view(&pointer, size) });
        let view = view.map(|bytes| View::new(pointer.raw().addr(), bytes));
        let is_writable = flags & (CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION) != 0;
        Self { pointer, memory, pitches: [0; 2], view, is_writable }
    }

    /// The pointer that the map returned.
    pub fn pointer(&self) -> &Handle {
        &self.pointer
    }

    pub(super) fn into_pointer(self) -> MappedPointer {
        MappedPointer(self.pointer)
    }

    /// The row and slice pitches that the map of an image returned.
    pub fn pitches(&self) -> [usize; 2] {
        self.pitches
    }

    /// The bytes that the region spans. Fails if an image's pitches cannot hold the region.
    pub fn bytes(&self) -> Result<&Data<u8>> {
        self.view.as_ref().map(|view| &view.bytes).map_err(Stop::clone)
    }

    /// Overwrites the bytes from `offset` on. Fails if another map shows them too, and panics in a map for reading.
    pub fn write(&mut self, offset: usize, bytes: &[u8]) -> Outcome {
        assert!(self.is_writable, "a write to a map for reading");
        let view = self.view.as_mut().map_err(|stop| stop.clone())?;
        super::host::assert_fits(offset.saturating_add(bytes.len()), view.bytes.size());
        let start = view.addresses.start + offset;
        let overlaps = |other: &&Range<usize>| other.start < start + bytes.len() && start < other.end;
        if viewed_addresses().iter().filter(overlaps).count() > 1 {
            return Err(Stop::fail("a map for writing shares its memory with another map"));
        }
        view.bytes.write(offset, bytes);
        Ok(())
    }
}

impl Pending<'_, Mapping<'_>> {
    /// Gives up the bytes, and with them the need to wait for the map.
    pub fn into_pointer(self) -> MappedPointer {
        // SAFETY: the mapped memory is the driver's, and the view of it is dropped unread.
        unsafe { self.assume_complete() }.into_pointer()
    }
}

/// Mapped bytes, on record so that one map cannot change what another has lent out.
struct View {
    bytes: Data<u8>,
    addresses: Range<usize>,
}

fn viewed_addresses() -> MutexGuard<'static, Vec<Range<usize>>> {
    static VIEWED: Mutex<Vec<Range<usize>>> = Mutex::new(Vec::new());
    VIEWED.lock().unwrap_or_else(PoisonError::into_inner)
}

impl View {
    fn new(start: usize, bytes: Data<u8>) -> Self {
        let addresses = start..start.saturating_add(bytes.size());
        viewed_addresses().push(addresses.clone());
        Self { bytes, addresses }
    }
}

impl Drop for View {
    fn drop(&mut self) {
        let mut viewed = viewed_addresses();
        if let Some(index) = viewed.iter().position(|addresses| *addresses == self.addresses) {
            viewed.swap_remove(index);
        }
    }
}
