//! Rectangular reads, writes and copies.
//!
//! Kernel: memory/bytes.cl add_to_bytes copy_bytes
//! Spec: OpenCL API, Reading, Writing and Copying Buffer Objects

use super::tracked::{ALLOCATIONS, Allocation, DEVICE, MODES, Mode, SUB_BUFFER, Tracked, complete};
use super::transfer::{copy_ends, directions};
use crate::support::tables::{Row, pairs};
use cl_utest::api::{Rect, on};
use cl_utest::{Data, Need, Outcome, POISON, Test, make_utest};

/// A region, and its place on the two sides of a command.
pub const BOXES: [([usize; 3], Rect, Rect); 7] = [
    ([5, 3, 4], Rect::new([3, 2, 1], 13, 91), Rect::new([1, 4, 2], 11, 88)),
    ([7, 5, 1], Rect::new([6, 9, 0], 20, 0), Rect::new([2, 1, 0], 9, 0)),
    ([6, 4, 3], Rect::new([0, 0, 0], 0, 0), Rect::new([5, 1, 3], 16, 96)),
    ([3, 2, 5], Rect::new([2, 1, 2], 7, 0), Rect::new([1, 2, 1], 0, 0)),
    ([16, 4, 2], Rect::new([0, 0, 1], 16, 80), Rect::new([0, 0, 2], 16, 64)),
    ([1, 1, 1], Rect::new([9, 8, 7], 10, 90), Rect::new([4, 5, 6], 12, 72)),
    ([101, 1, 1], Rect::new([930, 0, 0], 0, 0), Rect::new([3, 0, 0], 0, 0)),
];

pub fn describe(command: &str, (region, first, second): ([usize; 3], Rect, Rect)) -> String {
    format!("{command} of {region:?} between {first:?} and {second:?}")
}

/// A rectangular read honours the origin and the pitches of both sides, and writes only its box.
///
/// Kernel: memory/bytes.cl add_to_bytes
fn read_rect(t: &Test, ((_, allocation), mode): ((&str, Allocation), Mode)) -> Outcome {
    let mut buffer = Tracked::new(t, allocation)?;
    buffer.change_on_device(t)?;
    for shape @ (region, in_buffer, in_host) in BOXES {
        let mut expected = vec![POISON; in_host.end(region) + 32];
        let host = Data::poisoned(expected.len());
        let host =
            complete(t, mode, |command| command.read_rect((buffer.handle(), in_buffer), (host, in_host), region))?;
        in_host.scatter(region, &mut expected, &in_buffer.gather(region, buffer.model()));
        t.expect_bytes(describe("a read", shape), &host, &expected)?;
    }
    Ok(())
}
make_utest!(
    read_rect,
    requires = [Need::OpenCl(1, 1)],
    unnamed_params = pairs(pairs(["clEnqueueReadBufferRect"], ALLOCATIONS), MODES)
);

/// A rectangular write honours the origin and the pitches of both sides, and changes only its box.
fn write_rect(t: &Test, ((_, allocation), mode): ((&str, Allocation), Mode)) -> Outcome {
    let mut buffer = Tracked::new(t, allocation)?;
    buffer.change_on_device(t)?;
    for shape @ (region, in_buffer, in_host) in BOXES {
        let bytes = t.random::<u8>(in_host.end(region));
        let host = Data::new(&bytes);
        complete(t, mode, |command| command.write_rect((buffer.handle(), in_buffer), (host, in_host), region))?;
        in_buffer.scatter(region, buffer.model_mut(), &in_host.gather(region, &bytes));
        buffer.verify(t, &describe("a write", shape))?;
    }
    buffer.verify_on_device(t, "the writes")
}
make_utest!(
    write_rect,
    requires = [Need::OpenCl(1, 1)],
    unnamed_params = pairs(pairs(["clEnqueueWriteBufferRect"], ALLOCATIONS), MODES)
);

/// A rectangular copy honours the origin and the pitches of both sides. In a sub-buffer, the origin
/// counts from the sub-buffer's start.
fn copy_rect(t: &Test, (Row(_, is_source), allocation): (Row<bool>, Allocation)) -> Outcome {
    let (from, mut to) = copy_ends(t, is_source, allocation)?;
    for shape @ (region, source, target) in BOXES.into_iter().chain(BOXES.map(|(region, a, b)| (region, b, a))) {
        on(t.queue()).copy_rect((from.handle(), source), (to.handle(), target), region)?;
        target.scatter(region, to.model_mut(), &source.gather(region, from.model()));
        to.verify(t, &describe("a copy", shape))?;
    }
    to.verify_on_device(t, "the copies")
}
make_utest!(
    copy_rect,
    requires = [Need::OpenCl(1, 1)],
    unnamed_params = pairs(directions("clEnqueueCopyBufferRect::from", "clEnqueueCopyBufferRect::to"), ALLOCATIONS)
);

/// Two boxes in one buffer do not overlap if they share no byte, even if their rows or slices interleave.
///
/// Kernel: memory/bytes.cl add_to_bytes
fn copy_rect_within(t: &Test, ((_, allocation), Row(_, origin)): ((&str, Allocation), Row<[usize; 3]>)) -> Outcome {
    let mut buffer = Tracked::new(t, allocation)?;
    let (region, first, second) = ([5, 3, 2], Rect::new([1, 1, 1], 14, 112), Rect::new(origin, 14, 112));
    for (source, target) in [(first, second), (second, first)] {
        buffer.change_on_device(t)?;
        let bytes = t.random::<u8>(30);
        on(t.queue()).write_rect((buffer.handle(), source), (Data::new(&bytes), Rect::default()), region)?.wait()?;
        on(t.queue()).copy_rect((buffer.handle(), source), (buffer.handle(), target), region)?;
        source.scatter(region, buffer.model_mut(), &bytes);
        target.scatter(region, buffer.model_mut(), &bytes);
        buffer.verify(t, &describe("a copy", (region, source, target)))?;
    }
    Ok(())
}
make_utest!(
    copy_rect_within,
    requires = [Need::OpenCl(1, 1)],
    unnamed_params = pairs(
        pairs(["clEnqueueCopyBufferRect::within"], [DEVICE, SUB_BUFFER]),
        [Row("beside", [6, 1, 1]), Row("below", [1, 4, 1]), Row("behind", [1, 1, 3])]
    )
);
