//! Buffers: maps, fills, copies, rectangles, sub-buffers and their queries.

use super::Entry;
use crate::arguments::{Input, Output};
use crate::calls::*;
use opencl_sys::*;

pub const BUGS: &[Entry] = &[
    ("map-aligns-offset-down", "map", || Map::before(|c| c.offset &= !15)),
    ("map-for-writing-loses-contents", "map", || {
        Map::replace(|c| {
            let (mapped, status) = c.forward();
            if status == CL_SUCCESS && c.flags == CL_MAP_WRITE && c.blocking == CL_TRUE {
                Output::at(mapped).set(0u8);
            }
            (mapped, status)
        })
    }),
    ("map-refuses-invalidate-with-offset", "map", || {
        Map::answer(|c| c.flags == CL_MAP_WRITE_INVALIDATE_REGION && c.offset > 0, CL_INVALID_VALUE)
    }),
    ("map-takes-size-0", "map*error error map", || Map::before(|c| c.size = c.size.max(1))),
    ("map-misnames-denied-access", "access error map", || Map::misreport(CL_INVALID_OPERATION, CL_INVALID_VALUE)),
    ("unmap-takes-any-pointer", "unmap error", || Unmap::misreport(CL_INVALID_VALUE, CL_SUCCESS)),
    ("map-count-stops-at-1", "count map", || MemInfo::distort(CL_MEM_MAP_COUNT, |count: u32, _| count.min(1))),
    ("read-drops-odd-last-byte", "read", || Read::when(|c| c.size > 1 && c.offset > 0, |c| c.size &= !1)),
    ("read-hides-bad-range", "error read", || Read::misreport(CL_INVALID_VALUE, CL_SUCCESS)),
    ("write-aligns-offset-down", "write", || Write::before(|c| c.offset &= !3)),
    ("write-ignores-host-access", "access error", || Write::misreport(CL_INVALID_OPERATION, CL_SUCCESS)),
    ("copy-moves-whole-words", "copy", || CopyBuffer::when(|c| c.size > 4, |c| c.size &= !3)),
    ("copy-within-a-buffer-is-refused", "copy", || CopyBuffer::answer(|c| c.src == c.dst, CL_MEM_COPY_OVERLAP)),
    ("copy-aligns-source-down", "copy", || CopyBuffer::when(|c| c.src != c.dst, |c| c.src_offset &= !3)),
    ("copy-hides-overlap", "overlap error", || CopyBuffer::misreport(CL_MEM_COPY_OVERLAP, CL_SUCCESS)),
    ("fill-pattern-stops-at-64-bytes", "fill", || Fill::when(|c| c.pattern_size == 128, |c| c.pattern_size = 64)),
    ("fill-swaps-2-byte-pattern", "fill", || {
        Fill::when(|c| c.pattern_size == 2, |c| c.pattern.edit(2, <[u8]>::reverse))
    }),
    ("fill-with-offset-ends-early", "fill", || {
        Fill::when(|c| c.offset > 0 && c.size > c.pattern_size, |c| c.size -= c.pattern_size)
    }),
    ("fill-hides-bad-pattern", "error fill", || Fill::misreport(CL_INVALID_VALUE, CL_SUCCESS)),
    ("read-rect-ignores-host-z", "rect", || ReadRect::before(|c| c.host_origin.edit(3, |o| o[2] = 0))),
    ("read-rect-ignores-host-slice-pitch", "rect", || ReadRect::before(|c| c.host_slice = 0)),
    ("write-rect-ignores-slice-pitch", "rect", || WriteRect::before(|c| c.slice = 0)),
    ("write-rect-aligns-x-down", "rect", || WriteRect::before(|c| c.origin.edit(3, |o| o[0] &= !3))),
    ("copy-rect-stops-after-2-slices", "rect", || CopyRect::before(|c| c.region.edit(3, |r| r[2] = r[2].min(2)))),
    ("copy-rect-ignores-destination-y", "rect", || {
        CopyRect::when(|c| c.src != c.dst, |c| c.dst_origin.edit(3, |o| o[1] = 0))
    }),
    ("copy-rect-hides-overlap", "overlap rect", || CopyRect::misreport(CL_MEM_COPY_OVERLAP, CL_SUCCESS)),
    ("sub-buffer-origin-is-rounded-to-256", "sub_buffer", || {
        CreateSubBuffer::before(|c| c.region.edit(2, |r| r[0] &= !128))
    }),
    ("sub-buffer-drops-its-flags", "sub_buffer", || CreateSubBuffer::before(|c| c.flags = 0)),
    ("sub-buffer-misnames-misalignment", "sub_buffer error", || {
        CreateSubBuffer::misreport(CL_MISALIGNED_SUB_BUFFER_OFFSET, CL_OUT_OF_RESOURCES)
    }),
    ("sub-buffer-offset-query-is-0", "sub_buffer quer info", || MemInfo::distort(CL_MEM_OFFSET, |_: usize, _| 0)),
    ("size-query-rounds-up", "quer info", || MemInfo::distort(CL_MEM_SIZE, |size: usize, _| size.next_multiple_of(16))),
    ("flags-query-omits-host-access", "quer info flags", || {
        MemInfo::distort(CL_MEM_FLAGS, |flags: u64, _| flags & !(CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY))
    }),
    ("use-host-ptr-copies", "host map", || {
        CreateBuffer::when(
            |c| c.flags & CL_MEM_USE_HOST_PTR != 0,
            |c| c.flags ^= CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR,
        )
    }),
    ("alloc-host-ptr-skips-the-copy", "alloc host map", || {
        const BOTH: u64 = CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR;
        CreateBuffer::when(|c| c.flags & BOTH == BOTH, |c| c.host.edit(c.size, |bytes| bytes.fill(0)))
    }),
    ("buffer-takes-size-0", "error create", || CreateBuffer::when(|c| c.host.is_null(), |c| c.size = c.size.max(1))),
    ("buffer-ignores-stray-host-ptr", "error create", || {
        CreateBuffer::when(|c| c.flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR) == 0, |c| c.host = Input::NULL)
    }),
    ("local-argument-is-halved", "local", || SetArg::when(|c| c.value.is_null() && c.size > 256, |c| c.size /= 2)),
];
