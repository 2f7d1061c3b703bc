//! Commands of sizes at which drivers change their method: around a cache line and a page, and large enough for
//! vector loops and threads. No size or offset is a multiple of those.
//!
//! Table: COMMANDS
//! Kernel: none
//! Spec: OpenCL API, Reading, Writing and Copying Buffer Objects
//! Spec: OpenCL API, Filling Buffer Objects
//! Spec: OpenCL API, Mapping Buffer Objects

use crate::memory::rect::describe;
use crate::memory::tracked::{Allocation, DEVICE, SUB_BUFFER, Tracked, USE_ODD_HOST_PTR};
use crate::support::tables::{Row, pairs};
use cl_utest::api::{Rect, on};
use cl_utest::sys::{CL_MAP_READ, CL_MAP_WRITE};
use cl_utest::{Data, Need, Outcome, POISON, Test, make_utest};

const SIZES: [usize; 11] = [31, 63, 65, 127, 129, 257, 4095, 4097, 8191, 65_537, 524_309];
/// The bytes between two ranges, which must stay as they are.
const GAP: usize = 131;
/// Room for all ranges, and less than the largest buffer of any device.
const ROOM: usize = 611_953;

/// A region, and its place on the two sides of a command: long rows, many short ones, many slices, and rows that are
/// contiguous on both sides in slices that are not.
const BOXES: [([usize; 3], Rect, Rect); 4] = [
    ([4097, 13, 3], Rect::new([5, 1, 1], 4111, 4111 * 17), Rect::new([3, 2, 0], 4127, 4127 * 19)),
    ([3, 4099, 2], Rect::new([1, 7, 1], 5, 5 * 4111), Rect::new([2, 3, 2], 7, 7 * 4127)),
    ([65, 3, 257], Rect::new([1, 1, 3], 67, 67 * 5), Rect::new([0; 3], 0, 0)),
    ([257, 67, 5], Rect::new([0, 1, 1], 257, 257 * 71), Rect::new([0, 0, 2], 257, 257 * 67)),
];

/// Offsets and sizes of ranges that lie apart.
fn ranges() -> impl Iterator<Item = (usize, usize)> {
    SIZES.into_iter().scan(0, |end, size| {
        *end += GAP + size;
        Some((*end - size, size))
    })
}

type Steps = for<'t> fn(&Test<'t>, &mut Tracked<'t>) -> Outcome;

const COMMANDS: [Row<Steps>; 8] = [
    Row("clEnqueueReadBuffer", read),
    Row("clEnqueueWriteBuffer", write),
    Row("clEnqueueCopyBuffer", copy),
    Row("clEnqueueFillBuffer", fill),
    Row("clEnqueueMapBuffer", map),
    Row("clEnqueueReadBufferRect", read_rect),
    Row("clEnqueueWriteBufferRect", write_rect),
    Row("clEnqueueCopyBufferRect", copy_rect),
];

/// A command moves all of its bytes and no others, whatever their number and place.
fn odd_sizes(t: &Test, ((Row(_, steps), allocation), _): ((Row<Steps>, Allocation), &str)) -> Outcome {
    let mut buffer = Tracked::of_size(t, allocation, ROOM)?;
    steps(t, &mut buffer)?;
    buffer.verify(t, "the commands")
}
make_utest!(
    odd_sizes,
    requires = [Need::OpenCl(1, 1)],
    unnamed_params = pairs(pairs(COMMANDS, [DEVICE, USE_ODD_HOST_PTR, SUB_BUFFER]), ["odd_sizes"])
);

fn read(t: &Test, buffer: &mut Tracked) -> Outcome {
    ranges().try_for_each(|(offset, size)| {
        let host = on(t.queue()).read_into(buffer.handle(), offset, size, Data::poisoned(size + GAP))?.wait()?;
        let expected = [&buffer.model()[offset..][..size], &[POISON; GAP]].concat();
        t.expect_bytes(format!("a read of {size} bytes at {offset}"), &host, &expected)
    })
}

fn write(t: &Test, buffer: &mut Tracked) -> Outcome {
    ranges().try_for_each(|(offset, size)| {
        let bytes = t.random::<u8>(size);
        buffer.stored(offset, &bytes);
        on(t.queue()).write(buffer.handle(), offset, &bytes)
    })
}

fn copy(t: &Test, buffer: &mut Tracked) -> Outcome {
    let source = Tracked::of_size(t, DEVICE, ROOM)?;
    ranges().zip(0..).try_for_each(|((offset, size), from)| {
        buffer.stored(offset, &source.model()[from..][..size]);
        on(t.queue()).copy((source.handle(), from), (buffer.handle(), offset), size)
    })
}

/// Each pattern gets an odd count of its own at an odd index.
fn fill(t: &Test, buffer: &mut Tracked) -> Outcome {
    t.require(Need::OpenCl(1, 2))?;
    let mut end: usize = 0;
    for (length, count) in
        [(1, 131_101), (2, 32_771), (4, 32_771), (8, 8209), (16, 4099), (32, 1031), (64, 521), (128, 521)]
    {
        let (offset, pattern) = ((((end + GAP) / length) | 1) * length, t.random::<u8>(length));
        on(t.queue()).fill(buffer.handle(), &Data::new(&pattern), offset, count * length)?;
        buffer.stored(offset, &pattern.repeat(count));
        end = offset + count * length;
    }
    Ok(())
}

fn map(t: &Test, buffer: &mut Tracked) -> Outcome {
    ranges().try_for_each(|(offset, size)| {
        let mut mapping = on(t.queue()).map(buffer.handle(), CL_MAP_READ | CL_MAP_WRITE, offset, size)?.wait()?;
        t.expect_bytes(
            format!("a map of {size} bytes at {offset}"),
            mapping.bytes()?,
            &buffer.model()[offset..][..size],
        )?;
        let bytes = t.random::<u8>(size);
        mapping.write(0, &bytes)?;
        on(t.queue()).unmap(mapping)?;
        buffer.stored(offset, &bytes);
        Ok(())
    })
}

fn read_rect(t: &Test, buffer: &mut Tracked) -> Outcome {
    BOXES.into_iter().try_for_each(|shape @ (region, in_buffer, in_host)| {
        let mut expected = vec![POISON; in_host.end(region) + GAP];
        let host = Data::poisoned(expected.len());
        let host = on(t.queue()).read_rect((buffer.handle(), in_buffer), (host, in_host), region)?.wait()?;
        in_host.scatter(region, &mut expected, &in_buffer.gather(region, buffer.model()));
        t.expect_bytes(describe("a read", shape), &host, &expected)
    })
}

fn write_rect<'t>(t: &Test<'t>, buffer: &mut Tracked<'t>) -> Outcome {
    BOXES.into_iter().try_for_each(|shape @ (region, in_buffer, in_host)| {
        let bytes = t.random::<u8>(in_host.end(region));
        on(t.queue()).write_rect((buffer.handle(), in_buffer), (Data::new(&bytes), in_host), region)?.wait()?;
        in_buffer.scatter(region, buffer.model_mut(), &in_host.gather(region, &bytes));
        buffer.verify(t, &describe("a write", shape))
    })
}

fn copy_rect<'t>(t: &Test<'t>, buffer: &mut Tracked<'t>) -> Outcome {
    let source = Tracked::of_size(t, DEVICE, ROOM)?;
    BOXES.into_iter().try_for_each(|shape @ (region, to, from)| {
        on(t.queue()).copy_rect((source.handle(), from), (buffer.handle(), to), region)?;
        to.scatter(region, buffer.model_mut(), &from.gather(region, source.model()));
        buffer.verify(t, &describe("a copy", shape))
    })
}
