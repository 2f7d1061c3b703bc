//! Buffers: maps, fills, copies, rectangles, sub-buffers and their queries.

use super::Entry;
use crate::arguments::{Input, Output};
use crate::calls::*;
use opencl_sys::*;

pub const BUGS: &[Entry] = &[
    ("map-aligns-offset-down", "MapBuffer::read::device", || Map::before(|c| c.offset &= !15)),
    ("map-for-writing-loses-contents", "MapBuffer::write::device", || {
        Map::replace(|c| {
            let (mapped, status) = c.forward();
            if status == CL_SUCCESS && c.flags == CL_MAP_WRITE && c.blocking == CL_TRUE {
                Output::at(mapped).set(0u8);
            }
            (mapped, status)
        })
    }),
    ("map-refuses-invalidate-with-offset", "MapBuffer::invalidate::device", || {
        Map::answer(|c| c.flags == CL_MAP_WRITE_INVALIDATE_REGION && c.offset > 0, CL_INVALID_VALUE)
    }),
    ("map-misnames-bad-range", "MapBuffer::error", || Map::misreport(CL_INVALID_VALUE, CL_OUT_OF_RESOURCES)),
    ("read-misnames-denied-access", "ReadBuffer::error", || Read::misreport(CL_INVALID_OPERATION, CL_INVALID_VALUE)),
    ("unmap-takes-any-pointer", "UnmapMemObject::error", || Unmap::misreport(CL_INVALID_VALUE, CL_SUCCESS)),
    ("map-count-stops-at-1", "map_count", || MemInfo::distort(CL_MEM_MAP_COUNT, |count: u32, _| count.min(1))),
    ("read-drops-odd-last-byte", "ReadBuffer::device", || Read::when(|c| c.size > 1 && c.offset > 0, |c| c.size &= !1)),
    ("read-hides-bad-range", "ReadBuffer::error", || Read::misreport(CL_INVALID_VALUE, CL_SUCCESS)),
    ("write-aligns-offset-down", "WriteBuffer::device", || Write::before(|c| c.offset &= !3)),
    ("write-ignores-host-access", "WriteBuffer::error", || Write::misreport(CL_INVALID_OPERATION, CL_SUCCESS)),
    ("copy-moves-whole-words", "CopyBuffer::to::device", || CopyBuffer::when(|c| c.size > 4, |c| c.size &= !3)),
    ("copy-within-a-buffer-is-refused", "CopyBuffer::within", || {
        CopyBuffer::answer(|c| c.src == c.dst, CL_MEM_COPY_OVERLAP)
    }),
    ("copy-aligns-source-down", "CopyBuffer::to::device", || {
        CopyBuffer::when(|c| c.src != c.dst, |c| c.src_offset &= !3)
    }),
    ("copy-hides-overlap", "CopyBuffer::error", || CopyBuffer::misreport(CL_MEM_COPY_OVERLAP, CL_SUCCESS)),
    ("fill-pattern-stops-at-64-bytes", "FillBuffer::device", || {
        Fill::when(|c| c.pattern_size == 128, |c| c.pattern_size = 64)
    }),
    ("fill-swaps-2-byte-pattern", "FillBuffer::device", || {
        Fill::when(|c| c.pattern_size == 2, |c| c.pattern.edit(2, <[u8]>::reverse))
    }),
    ("fill-with-offset-ends-early", "FillBuffer::device", || {
        Fill::when(|c| c.offset > 0 && c.size > c.pattern_size, |c| c.size -= c.pattern_size)
    }),
    ("fill-hides-bad-pattern", "FillBuffer::error", || Fill::misreport(CL_INVALID_VALUE, CL_SUCCESS)),
    ("read-rect-ignores-host-z", "ReadBufferRect::device", || {
        ReadRect::before(|c| c.host_origin.edit(3, |o| o[2] = 0))
    }),
    ("read-rect-ignores-host-slice-pitch", "ReadBufferRect::device", || ReadRect::before(|c| c.host_slice = 0)),
    ("write-rect-ignores-slice-pitch", "WriteBufferRect::device", || WriteRect::before(|c| c.slice = 0)),
    ("write-rect-aligns-x-down", "WriteBufferRect::device", || WriteRect::before(|c| c.origin.edit(3, |o| o[0] &= !3))),
    ("copy-rect-stops-after-2-slices", "CopyBufferRect::to::device", || {
        CopyRect::before(|c| c.region.edit(3, |r| r[2] = r[2].min(2)))
    }),
    ("copy-rect-ignores-destination-y", "CopyBufferRect::to::device", || {
        CopyRect::when(|c| c.src != c.dst, |c| c.dst_origin.edit(3, |o| o[1] = 0))
    }),
    ("copy-rect-hides-overlap", "CopyBufferRect::error", || CopyRect::misreport(CL_MEM_COPY_OVERLAP, CL_SUCCESS)),
    ("sub-buffer-origin-is-rounded-to-256", "sub_buffer_origins", || {
        CreateSubBuffer::before(|c| c.region.edit(2, |r| r[0] &= !128))
    }),
    ("sub-buffer-drops-its-flags", "CL_MEM_FLAGS", || CreateSubBuffer::before(|c| c.flags = 0)),
    ("sub-buffer-misnames-misalignment", "SubBuffer::error", || {
        CreateSubBuffer::misreport(CL_MISALIGNED_SUB_BUFFER_OFFSET, CL_OUT_OF_RESOURCES)
    }),
    ("sub-buffer-offset-query-is-0", "CL_MEM_OFFSET", || MemInfo::distort(CL_MEM_OFFSET, |_: usize, _| 0)),
    ("size-query-rounds-up", "CL_MEM_SIZE", || {
        MemInfo::distort(CL_MEM_SIZE, |size: usize, _| size.next_multiple_of(16))
    }),
    ("flags-query-omits-host-access", "CL_MEM_FLAGS", || {
        MemInfo::distort(CL_MEM_FLAGS, |flags: u64, _| flags & !(CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY))
    }),
    ("use-host-ptr-copies", "map_is_in_host_memory", || {
        CreateBuffer::when(
            |c| c.flags & CL_MEM_USE_HOST_PTR != 0,
            |c| c.flags ^= CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR,
        )
    }),
    ("alloc-host-ptr-skips-the-copy", "ReadBuffer::alloc_copy", || {
        const BOTH: u64 = CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR;
        CreateBuffer::when(|c| c.flags & BOTH == BOTH, |c| c.host.edit(c.size, |bytes| bytes.fill(0)))
    }),
    ("buffer-takes-size-0", "CreateBuffer::error", || {
        CreateBuffer::when(|c| c.host.is_null(), |c| c.size = c.size.max(1))
    }),
    ("buffer-ignores-stray-host-ptr", "CreateBuffer::error", || {
        CreateBuffer::when(|c| c.flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR) == 0, |c| c.host = Input::NULL)
    }),
    ("local-argument-is-halved", "local_arguments_resized", || {
        SetArg::when(|c| c.value.is_null() && c.size > 256, |c| c.size /= 2)
    }),
];
