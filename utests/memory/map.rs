//! `clEnqueueMapBuffer` and `clEnqueueUnmapMemObject`.
//!
//! Kernel: memory/bytes.cl add_to_bytes copy_bytes
//! Spec: OpenCL API, Mapping Buffer Objects

use super::tracked::{ALLOCATIONS, Allocation, MODES, Mode, RANGES, SIZE, Tracked, complete};
use crate::support::tables::{Row, pairs};
use cl_utest::api::{Info, Mapping, UserEvent, buffer_holding, finish, on, wait};
use cl_utest::sys::*;
use cl_utest::{Data, Handle, NULL, Need, Outcome, Test, call, constant, make_utest};

const ACCESSES: [Row<u64>; 4] = [
    Row("clEnqueueMapBuffer::read", CL_MAP_READ),
    Row("clEnqueueMapBuffer::write", CL_MAP_WRITE),
    Row("clEnqueueMapBuffer::read_write", CL_MAP_READ | CL_MAP_WRITE),
    Row("clEnqueueMapBuffer::invalidate", CL_MAP_WRITE_INVALIDATE_REGION),
];

/// An unmap cannot block, so only the mode that uses events waits for it.
fn unmap(t: &Test, Row(_, blocks): Mode, mapping: Mapping) -> Outcome {
    if blocks {
        return on(t.queue()).unmap(mapping);
    }
    let mut event = Handle::event();
    on(t.queue()).recording(&mut event).unmap(mapping)?;
    wait(&[&event])
}

/// A map shows the latest bytes of its region, unless it invalidates them. After the unmap the device
/// has what the host wrote, and all other bytes are as they were.
fn map(t: &Test, ((Row(_, flags), allocation), mode): ((Row<u64>, Allocation), Mode)) -> Outcome {
    let invalidates = flags == CL_MAP_WRITE_INVALIDATE_REGION;
    if invalidates {
        t.require(Need::OpenCl(1, 2))?;
    }
    let mut buffer = Tracked::new(t, allocation)?;
    for (offset, size) in RANGES {
        let what = format!("a map of {size} bytes at {offset}");
        buffer.change_on_device(t)?;
        let mut mapping = complete(t, mode, |command| command.map(buffer.handle(), flags, offset, size))?;
        if !invalidates {
            t.expect_bytes(&what, mapping.bytes()?, &buffer.model()[offset..][..size])?;
        }
        let (skipped, written) = match flags {
            CL_MAP_READ => (0, 0),
            CL_MAP_WRITE_INVALIDATE_REGION => (0, size),
            _ => (size / 3, size - size / 3),
        };
        let bytes = t.random::<u8>(written);
        if written > 0 {
            mapping.write(skipped, &bytes)?;
        }
        unmap(t, mode, mapping)?;
        buffer.stored(offset + skipped, &bytes);
        buffer.verify_on_device(t, &what)?;
        buffer.verify(t, &what)?;
    }
    Ok(())
}
make_utest!(map, requires = [Need::OpenCl(1, 1)], unnamed_params = pairs(pairs(ACCESSES, ALLOCATIONS), MODES));

/// With `CL_MEM_USE_HOST_PTR`, a map returns the region's place in the host memory.
///
/// Kernel: none
fn map_is_in_host_memory(t: &Test, allocation: Allocation) -> Outcome {
    let buffer = Tracked::new(t, allocation)?;
    for (flags, (offset, size)) in pairs([CL_MAP_READ, CL_MAP_WRITE], RANGES) {
        let mapping = on(t.queue()).map(buffer.handle(), flags, offset, size)?.wait()?;
        t.expect_mapped_at(mapping.pointer(), buffer.host_address(offset).expect("a buffer on host memory"))?;
        on(t.queue()).unmap(mapping)?;
    }
    Ok(())
}
make_utest!(
    map_is_in_host_memory,
    requires = [Need::OpenCl(1, 1)],
    params = ALLOCATIONS.into_iter().filter(|allocation| allocation.value().flags == CL_MEM_USE_HOST_PTR)
);

/// Regions may be mapped for reading many times over, a kernel may read them meanwhile, and each map
/// stays valid until its own unmap.
///
/// Spec: OpenCL API, Accessing Mapped Regions of a Memory Object
fn overlapping_read_maps(t: &Test, allocation: Allocation) -> Outcome {
    let mut buffer = Tracked::new(t, allocation)?;
    buffer.change_on_device(t)?;
    let ranges = [(17, 300), (100, 900), (17, 300), (17, 40), (0, SIZE)];
    let mut mappings = Vec::new();
    for (offset, size) in ranges {
        mappings.push(on(t.queue()).map(buffer.handle(), CL_MAP_READ, offset, size)?.wait()?);
    }
    buffer.verify_on_device(t, "maps for reading")?;
    for (mapping, (offset, size)) in mappings.into_iter().zip(ranges) {
        t.expect_bytes(
            format!("the map of {size} bytes at {offset}"),
            mapping.bytes()?,
            &buffer.model()[offset..][..size],
        )?;
        on(t.queue()).unmap(mapping)?;
        finish(t.queue())?;
    }
    Ok(())
}
make_utest!(overlapping_read_maps, requires = [Need::OpenCl(1, 1)], params = ALLOCATIONS);

/// Regions that touch but do not overlap may be mapped for writing together, and unmapped in any order.
///
/// Spec: OpenCL API, Accessing Mapped Regions of a Memory Object
fn adjacent_write_maps(t: &Test, allocation: Allocation) -> Outcome {
    let mut buffer = Tracked::new(t, allocation)?;
    buffer.change_on_device(t)?;
    let (first, bytes) = (5, t.random::<u8>(700));
    let mut mappings = Vec::new();
    for part in [130..131, 0..130, 131..700] {
        let mut mapping = on(t.queue()).map(buffer.handle(), CL_MAP_WRITE, first + part.start, part.len())?.wait()?;
        mapping.write(0, &bytes[part])?;
        mappings.push(mapping);
    }
    mappings.rotate_left(1);
    mappings.into_iter().try_for_each(|mapping| on(t.queue()).unmap(mapping))?;
    buffer.stored(first, &bytes);
    buffer.verify_on_device(t, "three maps")?;
    buffer.verify(t, "three maps")
}
make_utest!(adjacent_write_maps, requires = [Need::OpenCl(1, 1)], params = ALLOCATIONS);

/// Each map raises `CL_MEM_MAP_COUNT` by one, and each completed unmap lowers it.
///
/// Kernel: none
/// Spec: OpenCL API, Memory Object Queries
fn map_count(t: &Test, allocation: Allocation) -> Outcome {
    let buffer = Tracked::new(t, allocation)?;
    let expect_count = |count: usize| {
        finish(t.queue())?;
        t.expect_info(Info::Memory(buffer.handle()), constant!(CL_MEM_MAP_COUNT), count as u32)
    };
    let mut mappings = Vec::new();
    for offset in [0, 64, 200] {
        expect_count(mappings.len())?;
        mappings.push(on(t.queue()).map(buffer.handle(), CL_MAP_READ, offset, 50)?.wait()?);
    }
    while let Some(mapping) = mappings.pop() {
        expect_count(mappings.len() + 1)?;
        on(t.queue()).unmap(mapping)?;
    }
    expect_count(0)
}
make_utest!(
    map_count,
    requires = [Need::OpenCl(1, 1)],
    harm = Query,
    params = [super::tracked::DEVICE, super::tracked::SUB_BUFFER]
);

/// An unmap lowers `CL_MEM_MAP_COUNT` even if a map of the same address is enqueued before it has run.
///
/// Kernel: none
/// Spec: OpenCL API, Memory Object Queries
fn map_count_after_waiting_unmap(t: &Test) -> Outcome {
    let (buffer, start) = (buffer_holding(t.context(), 0, &[0; 128])?, UserEvent::new(t.context())?);
    let first = on(t.queue()).map(&buffer, CL_MAP_WRITE, 0, 48)?.wait()?;
    let beside = on(t.queue()).map(&buffer, CL_MAP_READ, 64, 16)?.wait()?;
    on(t.queue()).after(&[start.event()]).unmap(first)?;
    let again = on(t.queue()).non_blocking().map(&buffer, CL_MAP_READ, 0, 128)?;
    start.complete()?;
    let again = again.wait()?;
    t.expect_info(Info::Memory(&buffer), constant!(CL_MEM_MAP_COUNT), 2_u32)?;
    on(t.queue()).unmap(again)?;
    on(t.queue()).unmap(beside)
}
make_utest!(map_count_after_waiting_unmap, requires = [Need::OpenCl(1, 1)], harm = Query);

/// A pointer that no map has returned gives `CL_INVALID_VALUE`, even where the host may not map the buffer at all.
///
/// Kernel: none
/// Spec: OpenCL API, Unmapping Mapped Memory Objects
fn unmap_without_host_access(t: &Test) -> Outcome {
    let (buffer, other) = (buffer_holding(t.context(), CL_MEM_HOST_NO_ACCESS, &[0; 64])?, Data::new(&[0_u8; 64]));
    // SAFETY: the memory is as large as the buffer and lasts, in case the driver takes it for a map.
    let unmapped = unsafe { call!(clEnqueueUnmapMemObject(t.queue(), &buffer, other.lasting().at(0), 0, NULL, NULL)) };
    t.expect_error(unmapped, &[CL_INVALID_VALUE])
}
make_utest!(unmap_without_host_access, requires = [Need::OpenCl(1, 2)], harm = ErrorCode);
