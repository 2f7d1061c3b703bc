//! Copies, fills, maps, migrations and frees of shared virtual memory, in parts of it and of several allocations.
//!
//! Kernel: none
//! Spec: OpenCL API, Shared Virtual Memory

use super::shared::{COARSE, GRANULARITIES, Granularity, SIZE, SVM, SYSTEM, Shared, add_index, kernel, require};
use crate::runtime::fixtures::Queue;
use crate::support::tables::{Row, pairs};
use cl_utest::api::{HostMemory, SvmAllocation, UserEvent, finish, on};
use cl_utest::sys::*;
use cl_utest::{Data, Handle, NULL, Need, Outcome, Result, Test, call, let_the_driver_run, make_utest};

/// A copy within an allocation may end where its source begins, or begin where that ends, and reach the last byte.
fn svm_copy_within(t: &Test, granularity: Granularity) -> Outcome {
    let mut shared = Shared::of_size(t, granularity, 1001)?;
    for (from, to, size) in [(3, 104, 101), (511, 498, 13), (0, 1000, 1), (1000, 1, 1), (2, 502, 499)] {
        on(t.queue()).svm_copy((&shared.memory, from), (&shared.memory, to), size)?;
        shared.model.copy_within(from..from + size, to);
        shared.verify(t, &format!("a copy of {size} bytes from {from} to {to}"))?;
    }
    Ok(())
}
make_utest!(svm_copy_within, requires = [SVM], params = GRANULARITIES);

/// Copies and fills cover an allocation that is large and of an odd size, or that has one byte.
fn svm_odd_size(t: &Test, (granularity, Row(_, size)): (Granularity, Row<usize>)) -> Outcome {
    let (mut first, mut second) = (Shared::of_size(t, granularity, size)?, Shared::of_size(t, granularity, size)?);
    on(t.queue()).svm_copy((&first.memory, 0), (&second.memory, 0), size)?;
    second.model.clone_from(&first.model);
    second.verify(t, "a copy of all of it")?;
    on(t.queue()).svm_fill((&first.memory, size / 3), &[0x6B], size - size / 3)?;
    first.model[size / 3..].fill(0x6B);
    first.verify(t, "a fill up to its end")
}
make_utest!(svm_odd_size, requires = [SVM], params = pairs(GRANULARITIES, [Row("one_byte", 1), Row("large", 70_001)]));

/// A fill may be one pattern long, and reach the last byte.
fn svm_fill_at_end(t: &Test, granularity: Granularity) -> Outcome {
    let mut shared = Shared::new(t, granularity)?;
    for length in (0..7).map(|power| 1 << power) {
        let pattern = t.random::<u8>(length);
        on(t.queue()).svm_fill((&shared.memory, SIZE - length), &pattern, length)?;
        shared.model[SIZE - length..].copy_from_slice(&pattern);
        shared.verify(t, &format!("a fill of its last {length} bytes"))?;
    }
    Ok(())
}
make_utest!(svm_fill_at_end, requires = [SVM], params = GRANULARITIES);

/// With fine-grained system memory, a fill works on any memory of the host.
fn svm_fill_of_system_memory(t: &Test) -> Outcome {
    require(t, SYSTEM)?;
    let (mut model, pattern) = (t.random::<u8>(100), t.random::<u8>(4));
    let (host, passed) = (Data::new(&model), Data::new(&pattern));
    // SAFETY: the range is within the memory, which is read once the queue has been finished.
    unsafe { call!(clEnqueueSVMMemFill(t.queue(), host.lasting().at(12), &passed, 4, 40, 0, NULL, NULL)) }?;
    finish(t.queue())?;
    model[12..52].copy_from_slice(&pattern.repeat(10));
    t.expect_bytes("the host memory", &host, &model)
}
make_utest!(svm_fill_of_system_memory, requires = [SVM]);

/// With fine-grained system memory, a map and an unmap of any memory of the host are commands with an event.
fn svm_map_of_system_memory(t: &Test) -> Outcome {
    require(t, SYSTEM)?;
    let (host, mut events) = (HostMemory::poisoned(100), [Handle::event(), Handle::event()]);
    // SAFETY: the range is within the memory, which is never freed.
    unsafe {
        call!(clEnqueueSVMMap(t.queue(), CL_TRUE, CL_MAP_READ, host.at(12), 40, 0, NULL, &mut events[0]))?;
        call!(clEnqueueSVMUnmap(t.queue(), host.at(12), 0, NULL, &mut events[1]))?;
    }
    t.expect_error(cl_utest::api::wait(&[&events[0], &events[1]]), &[CL_SUCCESS])
}
make_utest!(svm_map_of_system_memory, requires = [SVM]);

/// Stores random bytes in a range that is mapped for writing.
fn write_mapped(t: &Test, shared: &mut Shared, offset: usize, size: usize) -> Outcome {
    let bytes = t.random::<u8>(size);
    // SAFETY: the allocation has these bytes, of which only those that are mapped are touched.
    unsafe { Data::view(shared.memory.pointer(), offset + size) }?.write(offset, &bytes);
    shared.model[offset..][..size].copy_from_slice(&bytes);
    Ok(())
}

/// Several parts of an allocation can be mapped at once, and kernels then see what the host wrote to each.
///
/// Kernel: runtime/svm.cl add_index
fn svm_partial_maps(t: &Test, granularity: Granularity) -> Outcome {
    let (kernel, mut shared) = (kernel(t, granularity, "add_index")?, Shared::new(t, granularity)?);
    let parts =
        [(301, 77, CL_MAP_WRITE), (5, 296, CL_MAP_WRITE_INVALIDATE_REGION), (SIZE - 3, 3, CL_MAP_READ | CL_MAP_WRITE)];
    kernel.set_args((shared.at(0),))?;
    for first in 0..parts.len() {
        for (offset, size, flags) in parts {
            on(t.queue()).svm_map((&shared.memory, offset), flags, size)?;
            write_mapped(t, &mut shared, offset, size)?;
        }
        for (offset, ..) in parts.iter().cycle().skip(first).take(parts.len()) {
            on(t.queue()).svm_unmap((&shared.memory, *offset))?;
        }
        on(t.queue()).launch(&kernel, SIZE / 4)?;
        add_index(&mut shared.model);
    }
    shared.verify(t, "maps of its parts")
}
make_utest!(svm_partial_maps, requires = [SVM], params = GRANULARITIES);

/// Ranges that overlap can be mapped for reading at once, and one stays mapped when the other is unmapped.
fn svm_overlapping_maps(t: &Test, granularity: Granularity) -> Outcome {
    let mut shared = Shared::new(t, granularity)?;
    on(t.queue()).svm_fill((&shared.memory, 90), &[0x3C], 50)?;
    shared.model[90..140].fill(0x3C);
    on(t.queue()).svm_map((&shared.memory, 101), CL_MAP_READ, 300)?;
    on(t.queue()).svm_map((&shared.memory, 0), CL_MAP_READ, 200)?;
    on(t.queue()).svm_unmap((&shared.memory, 101))?;
    finish(t.queue())?;
    // SAFETY: these bytes are mapped.
    let mapped = unsafe { Data::view(shared.memory.pointer(), 200) }?;
    t.expect_bytes("the map that is left", &mapped, &shared.model[..200])?;
    on(t.queue()).svm_unmap((&shared.memory, 0))?;
    shared.verify(t, "the maps")
}
make_utest!(svm_overlapping_maps, requires = [SVM], params = GRANULARITIES);

/// A migration takes several pointers into allocations, with sizes, with sizes of 0 or with none, and keeps the contents.
fn svm_migrate_ranges(t: &Test, granularity: Granularity) -> Outcome {
    let mut both = [Shared::new(t, granularity)?, Shared::of_size(t, granularity, 333)?];
    let lists: [(&[usize], u64); 3] = [(&[SIZE - 77, 1], 0), (&[0, 0], CL_MIGRATE_MEM_OBJECT_HOST), (&[], 0)];
    for (sizes, flags) in lists {
        on(t.queue()).svm_migrate_ranges(&[both[0].at(77), both[1].at(332)], sizes, flags)?;
        both.iter_mut().try_for_each(|shared| shared.verify(t, &format!("a migration with the sizes {sizes:?}")))?;
    }
    Ok(())
}
make_utest!(svm_migrate_ranges, requires = [Need::OpenCl(2, 1)], params = GRANULARITIES);

fn allocations<'t>(t: &Test<'t>, granularity: Granularity) -> Result<Vec<Shared<'t>>> {
    let made = [5, SIZE, 300].into_iter().map(|size| Shared::of_size(t, granularity, size)).collect();
    finish(t.queue()).and(made)
}

/// One command frees several allocations once earlier commands have read them, and leaves others alone, as it does those
/// that take their place.
fn svm_free_several(t: &Test, granularity: Granularity) -> Outcome {
    let (mut kept, freed) = (allocations(t, granularity)?, allocations(t, granularity)?);
    let (memories, models): (Vec<SvmAllocation>, Vec<_>) = freed.into_iter().map(|it| (it.memory, it.model)).unzip();
    let (queue, user_event) = (Queue::new(t, 0)?, UserEvent::new(t.context())?);
    let command = on(&queue).non_blocking().after(&[user_event.event()]);
    let copy = command.svm_read((&memories[1], 0), Data::poisoned(SIZE))?;
    on(&queue).svm_free_all(memories)?;
    user_event.complete()?;
    t.expect_bytes("the copy before the free", &copy.wait()?, &models[1])?;
    kept.extend(allocations(t, granularity)?);
    kept.iter_mut().try_for_each(|shared| shared.verify(t, "others were freed"))
}
make_utest!(svm_free_several, requires = [SVM], params = GRANULARITIES);

/// A free with a callback calls that once, in its turn, and leaves the memory to it.
fn svm_free_callback(t: &Test, (granularity, Row(_, has_event)): (Granularity, Row<bool>)) -> Outcome {
    let (mut all, mut event) = (allocations(t, granularity)?, Handle::event());
    let (queue, user_event) = (Queue::new(t, 0)?, UserEvent::new(t.context())?);
    let command = on(&queue).after(&[user_event.event()]);
    let command = if has_event { command.recording(&mut event) } else { command };
    let callback = command.svm_free_by_callback(&all.iter().map(|shared| shared.at(0)).collect::<Vec<_>>())?;
    let_the_driver_run();
    t.check(callback.record()).title("the calls while the command is held").each(|i| (i == 0).then_some(0))?;
    user_event.complete()?;
    finish(&queue)?;
    t.check(callback.wait()).title("the calls [0] and the pointers [1]").each(|i| [Some(1), Some(3), None][i])?;
    all.iter_mut().try_for_each(|shared| shared.verify(t, "a callback that frees nothing"))
}
make_utest!(
    svm_free_callback,
    requires = [SVM],
    params = pairs(GRANULARITIES, [Row("with_event", true), Row("without_event", false)])
);

/// `clSVMFree` of NULL does nothing.
fn svm_free_of_null(t: &Test) -> Outcome {
    let mut shared = Shared::new(t, COARSE)?;
    // SAFETY: no memory is passed.
    unsafe { call!(clSVMFree(t.context(), NULL)) }?;
    shared.verify(t, "NULL was freed")
}
make_utest!(svm_free_of_null, requires = [SVM]);
