//! Sub-buffers as views of their parent and of each other.
//!
//! Kernel: memory/bytes.cl add_to_bytes
//! Spec: OpenCL API, Creating Buffer Objects

use super::tracked::{ALLOCATIONS, Allocation, SIZE, Tracked, add_to, base_alignment, bytes_kernel};
use crate::support::tables::Row;
use cl_utest::api::{Rect, buffer_holding, create_sub_buffer, finish, on};
use cl_utest::{Handle, Need, Outcome, Test, let_the_driver_run, make_utest};

/// A sub-buffer may start at any multiple of `CL_DEVICE_MEM_BASE_ADDR_ALIGN`, have any size, and end
/// with its parent.
fn sub_buffer_origins(t: &Test) -> Outcome {
    let (kernel, step) = (bytes_kernel(t, "add_to_bytes")?, base_alignment(t)?);
    let mut model = t.random::<u8>(7 * step + 9);
    let parent = buffer_holding(t.context(), 0, &model)?;
    for (steps, size) in [(0, 1), (1, step + 1), (2, 3), (5, 77), (7, 9), (0, model.len())] {
        let origin = steps * step;
        let part = create_sub_buffer(&parent, 0, origin, size)?;
        kernel.set_args((&part, 11_u8))?;
        on(t.queue()).launch(&kernel, size)?;
        add_to(&mut model[origin..][..size], 11);
        let title = format!("the parent, after a kernel changed {size} bytes at {origin}");
        t.expect_bytes(title, &on(t.queue()).read(&parent, 0, model.len())?, &model)?;
    }
    Ok(())
}
make_utest!(sub_buffer_origins, requires = [Need::OpenCl(1, 1)]);

/// Changes to a parent, by the host or by a kernel, show in a sub-buffer that is already in use.
///
/// Kernel: memory/bytes.cl add_to_bytes copy_bytes
fn sub_buffer_follows_parent(t: &Test, allocation: Allocation) -> Outcome {
    let (kernel, mut buffer) = (bytes_kernel(t, "add_to_bytes")?, Tracked::new(t, allocation)?);
    buffer.change_on_device(t)?;
    let bytes = t.random::<u8>(300);
    on(t.queue()).write(&buffer.whole, buffer.origin + 9, &bytes)?;
    buffer.stored(9, &bytes);
    buffer.verify_on_device(t, "a write to the parent")?;
    kernel.set_args((&buffer.whole, 5_u8))?;
    on(t.queue()).launch(&kernel, buffer.origin + 600)?;
    add_to(&mut buffer.model_mut()[..600], 5);
    let read = on(t.queue()).read(buffer.handle(), 0, SIZE)?;
    t.expect_bytes("the sub-buffer after a kernel changed its parent", &read, buffer.model())
}
make_utest!(
    sub_buffer_follows_parent,
    requires = [Need::OpenCl(1, 1)],
    params = ALLOCATIONS.into_iter().filter(|allocation| allocation.value().is_sub_buffer)
);

/// Sub-buffers that overlap see each other's changes when they are used in turn.
fn sub_buffers_that_overlap(t: &Test) -> Outcome {
    let (kernel, step) = (bytes_kernel(t, "add_to_bytes")?, base_alignment(t)?);
    let mut model = t.random::<u8>(5 * step);
    let parent = buffer_holding(t.context(), 0, &model)?;
    let parts =
        [create_sub_buffer(&parent, 0, step, 2 * step + 1)?, create_sub_buffer(&parent, 0, 2 * step, 2 * step + 1)?];
    for (index, amount) in [(0, 3_u8), (1, 50), (0, 101)] {
        kernel.set_args((&parts[index], amount))?;
        on(t.queue()).launch(&kernel, 2 * step + 1)?;
        add_to(&mut model[(index + 1) * step..][..=2 * step], amount);
        let other = on(t.queue()).read(&parts[1 - index], 0, 2 * step + 1)?;
        t.expect_bytes("the other sub-buffer", &other, &model[(2 - index) * step..][..=2 * step])?;
    }
    Ok(())
}
make_utest!(sub_buffers_that_overlap, requires = [Need::OpenCl(1, 1)]);

/// A buffer stays right while its sub-buffers come and go, whether the host or a kernel used it beside them. A driver
/// that tracks a buffer in parts has to piece it together again.
fn sub_buffers_come_and_go(t: &Test, Row(_, by_kernel): Row<bool>) -> Outcome {
    let (kernel, step) = (bytes_kernel(t, "add_to_bytes")?, base_alignment(t)?);
    let mut model = t.random::<u8>(6 * step + 5);
    let parent = buffer_holding(t.context(), 0, &model)?;
    let change = |buffer: &Handle, bytes: &mut [u8], amount: u8| {
        add_to(bytes, amount);
        if by_kernel {
            kernel.set_args((buffer, amount))?;
            on(t.queue()).launch(&kernel, bytes.len())
        } else {
            on(t.queue()).write(buffer, 0, bytes)
        }
    };
    for (steps, size) in [(2, step), (0, 3), (1, 2 * step + 1), (6, 5)] {
        let part = create_sub_buffer(&parent, 0, steps * step, size)?;
        change(&part, &mut model[steps * step..][..size], 3)?;
        change(&parent, &mut model, 50)?;
        finish(t.queue())?;
        part.release()?;
        // The driver may destroy the sub-buffer in a thread of its own.
        let_the_driver_run();
        change(&parent, &mut model, 101)?;
        let title = format!("the parent, after a sub-buffer of {size} bytes was released");
        t.expect_bytes(title, &on(t.queue()).read(&parent, 0, model.len())?, &model)?;
    }
    Ok(())
}
make_utest!(
    sub_buffers_come_and_go,
    requires = [Need::OpenCl(1, 1)],
    params = [Row("kernels", true), Row("writes", false)]
);

type Move = fn(&Test, &Handle, &Handle) -> Outcome;
const MOVED: usize = 60;

/// Two sub-buffers of one parent that do not overlap may serve one command, at equal offsets.
///
/// Kernel: memory/bytes.cl swap_bytes
fn sub_buffer_siblings(t: &Test, Row(name, move_bytes): Row<Move>) -> Outcome {
    let step = MOVED.next_multiple_of(base_alignment(t)?);
    let mut model = t.random::<u8>(4 * step);
    let parent = buffer_holding(t.context(), 0, &model)?;
    move_bytes(t, &create_sub_buffer(&parent, 0, step, step)?, &create_sub_buffer(&parent, 0, 2 * step, step)?)?;
    let (first, second) = model[step..].split_at_mut(step);
    match name {
        "kernel" => first[..MOVED].swap_with_slice(&mut second[..MOVED]),
        _ => second[..MOVED].copy_from_slice(&first[..MOVED]),
    }
    t.expect_bytes("the parent", &on(t.queue()).read(&parent, 0, model.len())?, &model)
}
make_utest!(
    sub_buffer_siblings,
    requires = [Need::OpenCl(1, 1)],
    params = [
        Row::<Move>("kernel", |t, a, b| {
            let kernel = bytes_kernel(t, "swap_bytes")?;
            kernel.set_args((a, b))?;
            on(t.queue()).launch(&kernel, MOVED)
        }),
        Row("clEnqueueCopyBuffer", |t, a, b| on(t.queue()).copy((a, 0), (b, 0), MOVED)),
        Row("clEnqueueCopyBufferRect", |t, a, b| {
            on(t.queue()).copy_rect((a, Rect::default()), (b, Rect::default()), [5, 4, 3])
        }),
    ]
);
