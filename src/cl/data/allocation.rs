//! The memory behind a [`Data`](super::Data).

use libc::{MAP_ANONYMOUS, MAP_FAILED, MAP_PRIVATE, PROT_NONE, PROT_READ, PROT_WRITE};
use std::alloc::Layout;
use std::ffi::c_void;
use std::io::Error;

/// Enough for `long16`, the widest OpenCL type.
const ALIGNMENT: usize = 128;

/// Uninitialised memory that is freed when dropped.
pub struct Allocation {
    start: *mut u8,
    owner: Owner,
}

enum Owner {
    Heap(Layout),
    /// A mapping of `size` bytes, whose last page is closed.
    Pages {
        first: *mut c_void,
        size: usize,
    },
}

// SAFETY: it owns its memory, and never reads or writes it.
unsafe impl Send for Allocation {}

fn layout_of<T>(len: usize) -> Layout {
    const { assert!(size_of::<T>() > 0, "OpenCL has no type of size 0") };
    Layout::array::<T>(len).and_then(|layout| layout.align_to(ALIGNMENT)).expect("a sane length")
}

impl Allocation {
    pub(super) fn of<T>(len: usize) -> Self {
        let layout = layout_of::<T>(len.max(1));
        // SAFETY: the layout has at least one element, whose size is not 0.
        let start = unsafe { std::alloc::alloc(layout) };
        if start.is_null() {
            std::alloc::handle_alloc_error(layout);
        }
        Self { start, owner: Owner::Heap(layout) }
    }

    /// The byte after the last element is the first of a page that can be neither read nor written.
    pub(super) fn at_page_end<T>(len: usize) -> Self {
        // SAFETY: the call only reads a setting.
        let page = unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as usize;
        assert!(align_of::<T>() <= page, "the end of a page is not aligned for this type");
        let used = layout_of::<T>(len).size();
        let open = used.next_multiple_of(page);
        let size = open + page;
        // SAFETY: a new private mapping touches no other memory, and only its own pages are opened.
        let first = unsafe {
            let first = libc::mmap(std::ptr::null_mut(), size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
            let is_mapped = first != MAP_FAILED && libc::mprotect(first, open, PROT_READ | PROT_WRITE) == 0;
            assert!(is_mapped, "cannot map {size} bytes: {}", Error::last_os_error());
            first
        };
        Self { start: first.cast::<u8>().wrapping_add(open - used), owner: Owner::Pages { first, size } }
    }

    pub(super) fn start(&self) -> *mut u8 {
        self.start
    }

    pub(super) fn is_at_page_end(&self) -> bool {
        matches!(self.owner, Owner::Pages { .. })
    }
}

impl Drop for Allocation {
    fn drop(&mut self) {
        match self.owner {
            // SAFETY: `start` came from `alloc` with this layout.
            Owner::Heap(layout) => unsafe { std::alloc::dealloc(self.start, layout) },
            // SAFETY: these are the pages that `mmap` gave.
            Owner::Pages { first, size } => _ = unsafe { libc::munmap(first, size) },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Allocation;
    use std::os::fd::AsRawFd;

    /// A system call reports memory that it cannot read, where the program itself would crash.
    fn is_readable(address: *const u8) -> bool {
        let (_reader, writer) = std::io::pipe().unwrap();
        // SAFETY: the system checks the address.
        unsafe { libc::write(writer.as_raw_fd(), address.cast(), 1) == 1 }
    }

    #[test]
    fn the_byte_after_the_last_cannot_be_read() {
        for size in [1, 4095, 4096, 65537] {
            let allocation = Allocation::at_page_end::<u8>(size);
            let readable = [0, size - 1, size].map(|offset| is_readable(allocation.start().wrapping_add(offset)));
            assert_eq!(readable, [true, true, false]);
        }
    }
}
