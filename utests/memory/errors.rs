//! The errors that the specification defines for buffer calls, one mistake at a time.
//!
//! Kernel: none
//! Spec: OpenCL API, Buffer Objects
//! Spec: OpenCL API, Migrating Memory Objects
//! Spec: OpenCL API, Memory Object Queries

use super::tracked::base_alignment;
use crate::support::tables::Misuse;
use cl_utest::api::{HostMemory, Info, Rect, buffer_holding, create_buffer, create_context, create_sub_buffer, on};
use cl_utest::sys::*;
use cl_utest::{Constant, Data, Handle, NULL, Need, Outcome, Result, Test, call, constant, make_utest};

const SIZE: usize = 256;
const VALUE: &[i32] = &[CL_INVALID_VALUE];
const OPERATION: &[i32] = &[CL_INVALID_OPERATION];
const OVERLAP: &[i32] = &[CL_MEM_COPY_OVERLAP];
/// Such a buffer cannot be allocated either.
const TOO_LARGE: &[i32] =
    &[CL_INVALID_BUFFER_SIZE, CL_MEM_OBJECT_ALLOCATION_FAILURE, CL_OUT_OF_RESOURCES, CL_OUT_OF_HOST_MEMORY];
const PACKED: Rect = Rect::new([0; 3], 0, 0);

fn with(t: &Test, flags: u64) -> Result<Handle> {
    buffer_holding(t.context(), flags, &[0; SIZE])
}

fn create(t: &Test, flags: u64, has_host: bool) -> Outcome {
    create_buffer(t.context(), flags, SIZE, has_host.then(|| HostMemory::poisoned(SIZE)).as_ref()).map(drop)
}

fn narrow(t: &Test, parent: u64, flags: u64) -> Outcome {
    create_sub_buffer(&with(t, parent)?, flags, 0, 16).map(drop)
}

fn map(t: &Test, buffer: &Handle, flags: u64, offset: usize, size: usize) -> Outcome {
    on(t.queue()).map(buffer, flags, offset, size).map(drop)
}

fn fill(t: &Test, buffer: &Handle, pattern: usize, offset: usize, size: usize) -> Outcome {
    on(t.queue()).fill(buffer, &Data::poisoned(pattern), offset, size)
}

fn read_rect(t: &Test, buffer: &Handle, in_buffer: Rect, in_host: Rect, region: [usize; 3]) -> Outcome {
    on(t.queue()).read_rect((buffer, in_buffer), (Data::poisoned(4 * SIZE), in_host), region).map(drop)
}

fn write_rect(t: &Test, buffer: &Handle, in_buffer: Rect, in_host: Rect, region: [usize; 3]) -> Outcome {
    on(t.queue()).write_rect((buffer, in_buffer), (Data::poisoned(4 * SIZE), in_host), region).map(drop)
}

fn copy_rect(t: &Test, buffer: &Handle, from: Rect, to: Rect, region: [usize; 3]) -> Outcome {
    on(t.queue()).copy_rect((buffer, from), (&with(t, 0)?, to), region)
}

fn unmap_host_memory(t: &Test, buffer: &Handle) -> Outcome {
    let host = HostMemory::poisoned(SIZE);
    // SAFETY: a driver that takes the pointer for a map finds as many bytes as the buffer has, which are never freed.
    unsafe { call!(clEnqueueUnmapMemObject(t.queue(), buffer, host.at(0), 0, NULL, NULL)) }
}

/// A sub-buffer of 64 bytes with room after it in its parent, so that only its own size is exceeded.
fn short(buffer: &Handle) -> Result<Handle> {
    create_sub_buffer(buffer, 0, 0, 64)
}

/// Runs `command` with a buffer of another context.
fn in_other_context(t: &Test, command: impl FnOnce(&Handle) -> Outcome) -> Outcome {
    let context = create_context(t.device())?;
    command(&buffer_holding(&context, 0, &[0; SIZE])?)
}

#[rustfmt::skip]
static CREATION: &[Misuse<Handle>] = &[
    Misuse("clCreateBuffer::size_0", &[CL_INVALID_BUFFER_SIZE], |t, _| create_buffer(t.context(), 0, 0, None).map(drop)),
    Misuse("clCreateBuffer::too_large", TOO_LARGE, |t, _| create_buffer(t.context(), 0, usize::MAX, None).map(drop)),
    Misuse("clCreateBuffer::read_only_and_write_only", VALUE, |t, _| create(t, CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, false)),
    Misuse("clCreateBuffer::read_write_and_read_only", VALUE, |t, _| create(t, CL_MEM_READ_WRITE | CL_MEM_READ_ONLY, false)),
    Misuse("clCreateBuffer::two_host_accesses", VALUE, |t, _| create(t, CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS, false)),
    Misuse("clCreateBuffer::use_and_alloc", VALUE, |t, _| create(t, CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR, true)),
    Misuse("clCreateBuffer::use_and_copy", VALUE, |t, _| create(t, CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR, true)),
    Misuse("clCreateBuffer::use_without_pointer", &[CL_INVALID_HOST_PTR], |t, _| create(t, CL_MEM_USE_HOST_PTR, false)),
    Misuse("clCreateBuffer::copy_without_pointer", &[CL_INVALID_HOST_PTR], |t, _| create(t, CL_MEM_COPY_HOST_PTR, false)),
    Misuse("clCreateBuffer::pointer_without_flag", &[CL_INVALID_HOST_PTR], |t, _| create(t, 0, true)),
    Misuse("clCreateSubBuffer::size_0", &[CL_INVALID_BUFFER_SIZE, CL_INVALID_VALUE], |_, b| create_sub_buffer(b, 0, 0, 0).map(drop)),
    Misuse("clCreateSubBuffer::past_the_end", VALUE, |_, b| create_sub_buffer(b, 0, 0, SIZE + 1).map(drop)),
    Misuse("clCreateSubBuffer::of_a_sub_buffer", &[CL_INVALID_MEM_OBJECT], |_, b| create_sub_buffer(&short(b)?, 0, 0, 8).map(drop)),
    Misuse("clCreateSubBuffer::misaligned", &[CL_MISALIGNED_SUB_BUFFER_OFFSET], |t, _| {
        let step = base_alignment(t)?;
        create_sub_buffer(&create_buffer(t.context(), 0, 4 * step, None)?, 0, step + step / 2, 8).map(drop)
    }),
    Misuse("clCreateSubBuffer::reads_write_only_parent", VALUE, |t, _| narrow(t, CL_MEM_WRITE_ONLY, CL_MEM_READ_ONLY)),
    Misuse("clCreateSubBuffer::writes_read_only_parent", VALUE, |t, _| narrow(t, CL_MEM_READ_ONLY, CL_MEM_READ_WRITE)),
    Misuse("clCreateSubBuffer::widens_host_access", VALUE, |t, _| narrow(t, CL_MEM_HOST_NO_ACCESS, CL_MEM_HOST_READ_ONLY)),
    Misuse("clCreateSubBuffer::host_pointer_flag", VALUE, |t, _| narrow(t, 0, CL_MEM_ALLOC_HOST_PTR)),
    Misuse("clGetMemObjectInfo::unknown_name", VALUE, |_, b| Info::Memory(b).get_into(Constant(0, "0"), 64).map(drop)),
    Misuse("clGetMemObjectInfo::short_answer", VALUE, |_, b| Info::Memory(b).get_into(constant!(CL_MEM_FLAGS), 7).map(drop)),
];

#[rustfmt::skip]
static TRANSFERS: &[Misuse<Handle>] = &[
    Misuse("clEnqueueReadBuffer::past_the_end", VALUE, |t, b| on(t.queue()).read(b, SIZE - 7, 8).map(drop)),
    Misuse("clEnqueueReadBuffer::past_a_sub_buffer", VALUE, |t, b| on(t.queue()).read(&short(b)?, 60, 8).map(drop)),
    Misuse("clEnqueueReadBuffer::offset_wraps", VALUE, |t, b| on(t.queue()).read(b, usize::MAX - 3, 8).map(drop)),
    Misuse("clEnqueueReadBuffer::host_write_only", OPERATION, |t, _| on(t.queue()).read(&with(t, CL_MEM_HOST_WRITE_ONLY)?, 0, 8).map(drop)),
    Misuse("clEnqueueReadBuffer::host_no_access", OPERATION, |t, _| on(t.queue()).read(&with(t, CL_MEM_HOST_NO_ACCESS)?, 0, 8).map(drop)),
    Misuse("clEnqueueReadBuffer::other_context", &[CL_INVALID_CONTEXT], |t, _| in_other_context(t, |b| on(t.queue()).read(b, 0, 8).map(drop))),
    Misuse("clEnqueueWriteBuffer::past_a_sub_buffer", VALUE, |t, b| on(t.queue()).write(&short(b)?, 57, &[1; 8])),
    Misuse("clEnqueueWriteBuffer::host_read_only", OPERATION, |t, _| on(t.queue()).write(&with(t, CL_MEM_HOST_READ_ONLY)?, 0, &[1; 8])),
    Misuse("clEnqueueWriteBuffer::host_no_access", OPERATION, |t, _| on(t.queue()).write(&with(t, CL_MEM_HOST_NO_ACCESS)?, 0, &[1; 8])),
    Misuse("clEnqueueCopyBuffer::source_past_the_end", VALUE, |t, b| on(t.queue()).copy((&short(b)?, 57), (&with(t, 0)?, 0), 8)),
    Misuse("clEnqueueCopyBuffer::target_past_the_end", VALUE, |t, b| on(t.queue()).copy((&with(t, 0)?, 0), (&short(b)?, 57), 8)),
    Misuse("clEnqueueCopyBuffer::overlap_forwards", OVERLAP, |t, b| on(t.queue()).copy((b, 10), (b, 29), 20)),
    Misuse("clEnqueueCopyBuffer::overlap_backwards", OVERLAP, |t, b| on(t.queue()).copy((b, 29), (b, 10), 20)),
    Misuse("clEnqueueCopyBuffer::overlap_of_sub_buffers", OVERLAP, |t, _| {
        let step = base_alignment(t)?;
        let parent = create_buffer(t.context(), 0, 4 * step, None)?;
        let (first, second) = (create_sub_buffer(&parent, 0, 0, 2 * step)?, create_sub_buffer(&parent, 0, step, 2 * step)?);
        on(t.queue()).copy((&first, step), (&second, 2), 8)
    }),
    Misuse("clEnqueueFillBuffer::past_the_end", VALUE, |t, b| fill(t, &short(b)?, 4, 60, 8)),
    Misuse("clEnqueueFillBuffer::pattern_of_0", VALUE, |t, b| fill(t, b, 0, 0, 8)),
    Misuse("clEnqueueFillBuffer::pattern_of_3", VALUE, |t, b| fill(t, b, 3, 0, 12)),
    Misuse("clEnqueueFillBuffer::pattern_of_256", VALUE, |t, b| fill(t, b, 256, 0, 256)),
    Misuse("clEnqueueFillBuffer::offset_not_a_multiple", VALUE, |t, b| fill(t, b, 4, 2, 8)),
    Misuse("clEnqueueFillBuffer::size_not_a_multiple", VALUE, |t, b| fill(t, b, 4, 4, 10)),
    Misuse("clEnqueueMigrateMemObjects::no_objects", VALUE, |t, _| on(t.queue()).migrate(&[], 0)),
    Misuse("clEnqueueMigrateMemObjects::unknown_flag", VALUE, |t, b| on(t.queue()).migrate(&[b], 1 << 20)),
];

#[rustfmt::skip]
static RECTANGLES: &[Misuse<Handle>] = &[
    Misuse("clEnqueueReadBufferRect::empty_region", VALUE, |t, b| read_rect(t, b, PACKED, PACKED, [4, 0, 1])),
    Misuse("clEnqueueReadBufferRect::past_the_end", VALUE, |t, b| read_rect(t, &short(b)?, Rect::new([5, 6, 0], 8, 0), PACKED, [4, 2, 1])),
    Misuse("clEnqueueReadBufferRect::short_buffer_row", VALUE, |t, b| read_rect(t, b, Rect::new([0; 3], 3, 0), PACKED, [4, 2, 1])),
    Misuse("clEnqueueReadBufferRect::short_host_row", VALUE, |t, b| read_rect(t, b, PACKED, Rect::new([0; 3], 3, 0), [4, 2, 1])),
    Misuse("clEnqueueReadBufferRect::short_slice", VALUE, |t, b| read_rect(t, b, Rect::new([0; 3], 4, 7), PACKED, [4, 2, 2])),
    Misuse("clEnqueueReadBufferRect::host_write_only", OPERATION, |t, _| read_rect(t, &with(t, CL_MEM_HOST_WRITE_ONLY)?, PACKED, PACKED, [4, 2, 1])),
    Misuse("clEnqueueWriteBufferRect::empty_region", VALUE, |t, b| write_rect(t, b, PACKED, PACKED, [4, 2, 0])),
    Misuse("clEnqueueWriteBufferRect::past_the_end", VALUE, |t, b| write_rect(t, &short(b)?, Rect::new([0, 0, 7], 4, 8), PACKED, [4, 2, 2])),
    Misuse("clEnqueueWriteBufferRect::short_host_slice", VALUE, |t, b| write_rect(t, b, PACKED, Rect::new([0; 3], 4, 7), [4, 2, 2])),
    Misuse("clEnqueueWriteBufferRect::host_read_only", OPERATION, |t, _| write_rect(t, &with(t, CL_MEM_HOST_READ_ONLY)?, PACKED, PACKED, [4, 2, 1])),
    Misuse("clEnqueueCopyBufferRect::empty_region", VALUE, |t, b| copy_rect(t, b, PACKED, PACKED, [0, 2, 1])),
    Misuse("clEnqueueCopyBufferRect::past_the_end", VALUE, |t, b| copy_rect(t, b, Rect::new([13, 14, 0], 16, 0), PACKED, [4, 2, 1])),
    Misuse("clEnqueueCopyBufferRect::short_target_row", VALUE, |t, b| copy_rect(t, b, PACKED, Rect::new([0; 3], 3, 0), [4, 2, 1])),
    Misuse("clEnqueueCopyBufferRect::overlap", OVERLAP, |t, b| {
        on(t.queue()).copy_rect((b, Rect::new([0; 3], 8, 32)), (b, Rect::new([3, 1, 1], 8, 32)), [4, 2, 2])
    }),
    Misuse("clEnqueueCopyBufferRect::two_pitches_in_one_buffer", VALUE, |t, b| {
        on(t.queue()).copy_rect((b, Rect::new([0; 3], 8, 32)), (b, Rect::new([0, 0, 4], 6, 36)), [4, 2, 2])
    }),
];

#[rustfmt::skip]
static MAPS: &[Misuse<Handle>] = &[
    Misuse("clEnqueueMapBuffer::read_and_invalidate", VALUE, |t, b| map(t, b, CL_MAP_READ | CL_MAP_WRITE_INVALIDATE_REGION, 0, 8)),
    Misuse("clEnqueueMapBuffer::write_and_invalidate", VALUE, |t, b| map(t, b, CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION, 16, 32)),
    Misuse("clEnqueueMapBuffer::unknown_flag", VALUE, |t, b| map(t, b, CL_MAP_READ | 1 << 20, 0, 8)),
    Misuse("clEnqueueMapBuffer::size_0", VALUE, |t, b| map(t, b, CL_MAP_READ, 8, 0)),
    Misuse("clEnqueueMapBuffer::past_the_end", VALUE, |t, b| map(t, b, CL_MAP_READ, SIZE - 7, 8)),
    Misuse("clEnqueueMapBuffer::past_a_sub_buffer", VALUE, |t, b| map(t, &short(b)?, CL_MAP_READ, 57, 8)),
    Misuse("clEnqueueMapBuffer::reads_host_write_only", OPERATION, |t, _| map(t, &with(t, CL_MEM_HOST_WRITE_ONLY)?, CL_MAP_READ, 0, 8)),
    Misuse("clEnqueueMapBuffer::writes_host_read_only", OPERATION, |t, _| map(t, &with(t, CL_MEM_HOST_READ_ONLY)?, CL_MAP_WRITE, 0, 8)),
    Misuse("clEnqueueMapBuffer::invalidates_host_no_access", OPERATION, |t, _| {
        map(t, &with(t, CL_MEM_HOST_NO_ACCESS)?, CL_MAP_WRITE_INVALIDATE_REGION, 0, 8)
    }),
    Misuse("clEnqueueMapBuffer::inherited_host_no_access", OPERATION, |t, _| map(t, &short(&with(t, CL_MEM_HOST_NO_ACCESS)?)?, CL_MAP_READ, 0, 8)),
    Misuse("clEnqueueUnmapMemObject::never_mapped", VALUE, unmap_host_memory),
];

/// Each call refuses the mistake that the case is named after, with the code that the specification lists.
fn misuse(t: &Test, misuse: &Misuse<Handle>) -> Outcome {
    misuse.check(t, &with(t, 0)?)
}
make_utest!(
    misuse,
    requires = [Need::OpenCl(1, 2)],
    harm = ErrorCode,
    unnamed_params = [CREATION, TRANSFERS, RECTANGLES, MAPS].into_iter().flatten()
);

/// From OpenCL 2.0 on, a map for writing that overlaps another gives `CL_INVALID_OPERATION`.
///
/// Spec: OpenCL API, Accessing Mapped Regions of a Memory Object
fn overlapping_write_maps(t: &Test, _: &str) -> Outcome {
    let buffer = with(t, 0)?;
    let first = on(t.queue()).map(&buffer, CL_MAP_WRITE, 0, 64)?.wait()?;
    let refused = t.expect_error(on(t.queue()).map(&buffer, CL_MAP_WRITE, 63, 64), OPERATION);
    refused.and(on(t.queue()).unmap(first))
}
make_utest!(
    overlapping_write_maps,
    requires = [Need::OpenCl(2, 0)],
    harm = ErrorCode,
    unnamed_params = ["clEnqueueMapBuffer::error::overlapping_writes"]
);
