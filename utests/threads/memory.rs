//! Memory objects that several threads use at once.
//!
//! Kernel: none
//! Spec: OpenCL API, Multiple Host Threads

use super::mixing::{BYTES, ITEMS, Values, shared_kernel};
use super::race::{self, THREAD_SAFETY, THREADS};
use crate::support::tables::Row;
use cl_utest::api::{Image, Info, Texels, buffer_holding, create_buffer, create_sub_buffer, finish, on};
use cl_utest::bytemuck::cast_slice;
use cl_utest::sys::*;
use cl_utest::{Data, Handle, ImageDescription, Need, Outcome, Result, Stop, Test, constant, make_utest};

const ROUNDS: usize = 24;

/// Whether the threads share a queue.
const QUEUES: [Row<bool>; 2] = [Row("shared_queue", true), Row("separate_queues", false)];

fn queues(t: &Test, Row(_, is_shared): Row<bool>) -> Result<Vec<Handle>> {
    (0..THREADS).map(|_| if is_shared { t.queue().retain() } else { t.new_queue(0) }).collect()
}

/// Threads copy and read from one buffer at once, from its first use on.
///
/// Table: QUEUES
fn shared_input(t: &Test, sharing: Row<bool>) -> Outcome {
    let queues = queues(t, sharing)?;
    (0..ROUNDS).try_for_each(|_| {
        let input = Values::new(t, t.context())?;
        race::each(&queues, |thread, queue| {
            let copy = Values { buffer: create_buffer(t.context(), 0, BYTES, None)?, expected: input.expected.clone() };
            on(queue).copy((&input.buffer, 0), (&copy.buffer, 0), BYTES)?;
            input.expect(t, &format!("the input in {}", race::title(thread)), on(queue))?;
            copy.expect(t, &format!("the copy in {}", race::title(thread)), on(queue))
        })
    })
}
make_utest!(shared_input, requires = [THREAD_SAFETY], params = QUEUES);

/// Threads create, change and release sub-buffers of one buffer that do not overlap, and the buffer gets each change.
///
/// Kernel: threads.cl mix_in
/// Table: QUEUES
fn sub_buffers(t: &Test, sharing: Row<bool>) -> Outcome {
    let stride = BYTES.next_multiple_of(t.device().info::<u32>(CL_DEVICE_MEM_BASE_ADDR_ALIGN)? as usize / 8) / 4;
    let mut whole = Values::holding(t.context(), t.random(stride * THREADS))?;
    let kernels = (0..THREADS).map(|_| shared_kernel(t)).collect::<Result<Vec<_>>>()?;
    race::each(whole.expected.chunks_mut(stride).zip(queues(t, sharing)?), |thread, (expected, queue)| {
        for amount in 0..ROUNDS as u32 {
            let buffer = create_sub_buffer(&whole.buffer, 0, thread * stride * 4, BYTES)?;
            let mut part = Values { buffer, expected: expected[..ITEMS].to_vec() };
            part.mix(on(&queue), &kernels[thread], amount)?;
            t.premise(|| part.expect(t, &race::title(thread), on(&queue)))?;
            expected[..ITEMS].copy_from_slice(&part.expected);
        }
        Ok(())
    })?;
    whole.expect(t, "the whole buffer", on(t.queue()))
}
make_utest!(sub_buffers, requires = [THREAD_SAFETY], params = QUEUES);

/// Threads map one buffer for reading at once, the same region or an overlapping one, and in the end no map is left.
///
/// Table: QUEUES
fn maps_for_reading(t: &Test, sharing: Row<bool>) -> Outcome {
    let bytes = t.random::<u8>(BYTES);
    let buffer = buffer_holding(t.context(), 0, &bytes)?;
    race::each(queues(t, sharing)?, |thread, queue| {
        for round in 0..ROUNDS {
            let offset = round % 2 * thread * 16;
            let mapping = on(&queue).map(&buffer, CL_MAP_READ, offset, BYTES - offset)?.wait()?;
            t.expect_bytes(race::title(thread), mapping.bytes()?, &bytes[offset..])?;
            on(&queue).unmap(mapping)?;
        }
        finish(&queue)
    })?;
    t.expect_info(Info::Memory(&buffer), constant!(CL_MEM_MAP_COUNT), 0_u32)
}
make_utest!(maps_for_reading, requires = [THREAD_SAFETY], params = QUEUES);

/// Threads map regions of one buffer that do not overlap, and each finds there what it wrote last.
fn maps_for_writing(t: &Test) -> Outcome {
    let mut bytes = t.random::<u8>(BYTES * THREADS);
    let buffer = buffer_holding(t.context(), 0, &bytes)?;
    race::each(bytes.chunks_mut(BYTES), |thread, region| {
        (0..ROUNDS).try_for_each(|_| {
            let mut mapping = on(t.queue()).map(&buffer, CL_MAP_READ | CL_MAP_WRITE, thread * BYTES, BYTES)?.wait()?;
            t.expect_bytes(race::title(thread), mapping.bytes()?, region)?;
            region.rotate_left(1);
            mapping.write(0, region)?;
            on(t.queue()).unmap(mapping)
        })
    })?;
    t.expect_bytes("the whole buffer", &on(t.queue()).read(&buffer, 0, bytes.len())?, &bytes)
}
make_utest!(maps_for_writing, requires = [THREAD_SAFETY]);

/// Threads create, fill, read and release images at once.
///
/// Table: QUEUES
fn images(t: &Test, sharing: Row<bool>) -> Outcome {
    let all = Texels { origin: [0; 3], region: [4, 4, 1] };
    race::each(queues(t, sharing)?, |thread, queue| {
        let kind = constant!(CL_MEM_OBJECT_IMAGE2D);
        let description = ImageDescription { kind, extent: [4, 4, 0, 0], pitches: [0; 2], buffer: None };
        (0..ROUNDS as u32).try_for_each(|round| {
            let image = Image::new(t.context(), 0, [CL_RGBA, CL_UNSIGNED_INT32], &description, None)?;
            let colour = [thread as u32, round, !round, 77];
            on(&queue).fill_image(&image, all, colour)?;
            let texels = on(&queue).read_image(&image, all, [0; 2], Data::poisoned(256))?.wait()?;
            t.expect_bytes(race::title(thread), &texels, cast_slice(&[colour; 16]))
        })
    })
}
make_utest!(images, requires = [Need::OpenCl(1, 2), Need::Images], params = QUEUES);

/// Threads allocate, use and free shared virtual memory at once.
fn svm_allocations(t: &Test) -> Outcome {
    require_svm(t)?;
    race::all(|thread| {
        (0..ROUNDS).try_for_each(|round| {
            let (memory, byte) = (t.svm(CL_MEM_READ_WRITE, BYTES)?, (round * THREADS + thread) as u8);
            on(t.queue()).svm_fill((&memory, 0), &[byte], BYTES)?;
            let read = on(t.queue()).svm_read((&memory, 0), Data::poisoned(BYTES))?.wait()?;
            t.expect_bytes(race::title(thread), &read, &[byte; BYTES])?;
            on(t.queue()).svm_free(memory)
        })
    })
}
make_utest!(svm_allocations);

pub fn require_svm(t: &Test) -> Outcome {
    let has_svm = t.device().supports(Need::OpenCl(2, 0)) && t.device().info::<u64>(CL_DEVICE_SVM_CAPABILITIES)? != 0;
    if has_svm { Ok(()) } else { Err(Stop::skip("needs shared virtual memory")) }
}
