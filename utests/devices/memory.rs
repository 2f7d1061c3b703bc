//! Memory objects that two devices change in turn. Each must see what the other wrote.
//!
//! Kernel: none
//! Spec: OpenCL API, Shared OpenCL Objects

use super::pair::{ORIGINS, Origin, Pair, Relay};
use crate::support::tables::{Row, pairs};
use crate::threads::mixing::{BYTES, ITEMS, Values, expect_values};
use cl_utest::api::{HostMemory, Image, Rect, Texels, create_buffer, create_sub_buffer, finish, on};
use cl_utest::bytemuck::cast_slice;
use cl_utest::sys::*;
use cl_utest::{Data, Handle, ImageDescription, Need, Outcome, Result, Test, constant, make_utest};

const COMMANDS: Need = Need::OpenCl(1, 2);

/// Changes a part of a buffer from the byte `at` on, in the next turn, and does the same to what it should hold.
type Change = fn(&mut Relay, &Handle, &mut [u8], usize) -> Outcome;

/// None covers the whole buffer, so the rest has to come from the other device.
const CHANGES: [Change; 5] = [
    |relay, buffer, bytes, at| {
        bytes[at..at + 9].reverse();
        relay.next(|command| command.write(buffer, at, &bytes[at..at + 9]))
    },
    |relay, buffer, bytes, at| {
        bytes[at..at + 7].fill(at as u8);
        relay.next(|command| command.fill(buffer, &Data::new(&[at as u8]), at, 7))
    },
    |relay, buffer, bytes, at| {
        bytes.copy_within(at - 11..at, at);
        relay.next(|command| command.copy((buffer, at - 11), (buffer, at), 11))
    },
    |relay, buffer, bytes, at| {
        let (to, from) = (Rect::new([at % 4, at / 4, 0], 4, 0), Rect::new([0; 3], 0, 0));
        to.scatter([1, 2, 1], bytes, &[3, 5]);
        relay.next(|command| command.write_rect((buffer, to), (Data::new(&[3, 5]), from), [1, 2, 1]).map(drop))
    },
    |relay, buffer, bytes, at| {
        let mut mapping = None;
        relay.next(|command| command.map(buffer, CL_MAP_WRITE, at, 10)?.wait().map(|map| mapping = Some(map)))?;
        let mut mapping = mapping.expect("the map has succeeded");
        bytes[at + 2..at + 5].fill(0x5A);
        mapping.write(2, &[0x5A; 3])?;
        relay.again(|command| command.unmap(mapping))
    },
];

/// Makes each change on each device, since their number is odd, with `between` before each.
fn change_in_turns(
    relay: &mut Relay,
    buffer: &Handle,
    bytes: &mut [u8],
    between: impl Fn(&mut Relay) -> Outcome,
) -> Outcome {
    CHANGES.iter().cycle().take(2 * CHANGES.len()).enumerate().try_for_each(|(turn, change)| {
        between(relay)?;
        change(relay, buffer, bytes, 13 + turn * 17)
    })
}

fn expect_on_both(t: &Test, relay: &mut Relay, title: &str, buffer: &Handle, bytes: &[u8]) -> Outcome {
    (0..2).try_for_each(|_| relay.next(|command| t.expect_bytes(title, &command.read(buffer, 0, bytes.len())?, bytes)))
}

const ALLOCATIONS: [Row<u64>; 3] = [
    Row("copy_host_ptr", CL_MEM_COPY_HOST_PTR),
    Row("use_host_ptr", CL_MEM_USE_HOST_PTR),
    Row("alloc_host_ptr", CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR),
];

fn random_buffer(t: &Test, pair: &Pair, flags: u64, size: usize) -> Result<(Handle, Vec<u8>)> {
    let bytes = t.random(size);
    Ok((create_buffer(&pair.context, flags, size, Some(&HostMemory::new(&bytes)))?, bytes))
}

/// A buffer moves by itself to the device whose command uses it.
///
/// Table: devices/pair.rs ORIGINS
fn implicit_migration(t: &Test, (origin, Row(_, flags)): (Row<Origin>, Row<u64>)) -> Outcome {
    let pair = Pair::new(t, origin)?;
    let ((buffer, mut bytes), mut relay) = (random_buffer(t, &pair, flags, BYTES)?, pair.relay());
    change_in_turns(&mut relay, &buffer, &mut bytes, |_| Ok(()))?;
    expect_on_both(t, &mut relay, "the buffer", &buffer, &bytes)?;
    // Both devices now hold a copy, and a change on one outdates the other's.
    CHANGES[1](&mut relay, &buffer, &mut bytes, 1)?;
    expect_on_both(t, &mut relay, "the buffer after both have read it", &buffer, &bytes)
}
make_utest!(implicit_migration, requires = [COMMANDS], params = pairs(ORIGINS, ALLOCATIONS));

/// A migration keeps the contents, whether to the device that has them, to the other one or to the host.
///
/// Spec: OpenCL API, Migrating Memory Objects
/// Table: devices/pair.rs ORIGINS
fn explicit_migration(t: &Test, (origin, Row(_, flags)): (Row<Origin>, Row<u64>)) -> Outcome {
    let pair = Pair::new(t, origin)?;
    let (buffer, mut bytes) = random_buffer(t, &pair, CL_MEM_COPY_HOST_PTR, BYTES)?;
    let ((other, other_bytes), mut relay) = (random_buffer(t, &pair, CL_MEM_COPY_HOST_PTR, 100)?, pair.relay());
    change_in_turns(&mut relay, &buffer, &mut bytes, |relay| {
        (0..2).try_for_each(|_| relay.next(|command| command.migrate(&[&other, &buffer], flags)))
    })?;
    expect_on_both(t, &mut relay, "the buffer", &buffer, &bytes)?;
    expect_on_both(t, &mut relay, "the other buffer", &other, &other_bytes)
}
make_utest!(
    explicit_migration,
    requires = [COMMANDS],
    params = pairs(ORIGINS, [Row("to_device", 0), Row("to_host", CL_MIGRATE_MEM_OBJECT_HOST)])
);

/// What a device writes after a migration without contents is not overwritten by the old contents.
///
/// Spec: OpenCL API, Migrating Memory Objects
/// Table: devices/pair.rs ORIGINS
fn migration_without_contents(t: &Test, origin: Row<Origin>) -> Outcome {
    let pair = Pair::new(t, origin)?;
    let (buffer, mut relay) = (create_buffer(&pair.context, 0, BYTES, None)?, pair.relay());
    for byte in 1..=3 {
        relay.next(|command| command.migrate(&[&buffer], CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED))?;
        relay.again(|command| command.fill(&buffer, &Data::new(&[byte]), 0, BYTES))?;
    }
    expect_on_both(t, &mut relay, "the buffer", &buffer, &[3; BYTES])
}
make_utest!(migration_without_contents, requires = [COMMANDS], params = ORIGINS);

/// The distance between sub-buffers that suits both devices.
fn stride(pair: &Pair) -> Result<usize> {
    let [a, b] = pair.devices.each_ref().map(|device| device.info::<u32>(CL_DEVICE_MEM_BASE_ADDR_ALIGN));
    Ok(BYTES.next_multiple_of(a?.max(b?) as usize / 8))
}

/// Changes through a buffer and through its sub-buffers reach each other across devices, as do the bytes between them.
///
/// Table: devices/pair.rs ORIGINS
fn sub_buffers_in_turns(t: &Test, (origin, Row(_, flags)): (Row<Origin>, Row<u64>)) -> Outcome {
    let pair = Pair::new(t, origin)?;
    let (stride, mut relay) = (stride(&pair)?, pair.relay());
    let (whole, mut bytes) = random_buffer(t, &pair, flags, 4 * stride + 5)?;
    let part = |index| Result::Ok((create_sub_buffer(&whole, 0, index * stride, BYTES - 3)?, index * stride));
    let parts = [part(1)?, part(3)?];
    for (part, start) in &parts {
        CHANGES[1](&mut relay, &whole, &mut bytes, start - 3)?;
        change_in_turns(&mut relay, part, &mut bytes[*start..], |_| Ok(()))?;
    }
    expect_on_both(t, &mut relay, "the whole buffer", &whole, &bytes)?;
    change_in_turns(&mut relay, &whole, &mut bytes, |_| Ok(()))?;
    CHANGES[0](&mut relay, &whole, &mut bytes, stride + 1)?;
    expect_on_both(t, &mut relay, "the sub-buffer", &parts[0].0, &bytes[stride..stride + BYTES - 3])
}
make_utest!(sub_buffers_in_turns, requires = [COMMANDS], params = pairs(ORIGINS, [ALLOCATIONS[0], ALLOCATIONS[1]]));

/// One kernel runs on both devices: in turns on one buffer, and at once on two sub-buffers of it.
///
/// Kernel: threads.cl mix_in
/// Table: devices/pair.rs ORIGINS
fn kernels_share_buffer(t: &Test, origin: Row<Origin>) -> Outcome {
    let pair = Pair::new(t, origin)?;
    let (kernel, stride, mut relay) = (pair.kernel(t)?, stride(&pair)? / 4, pair.relay());
    let mut whole = Values::holding(&pair.context, t.random(3 * stride))?;
    (0..9).try_for_each(|amount| relay.next(|command| whole.mix(command, &kernel, amount)))?;
    expect_on_both(t, &mut relay, "after turns", &whole.buffer, cast_slice(&whole.expected))?;
    let mut parts = Vec::new();
    for (queue, start) in pair.queues.iter().zip([0, 2 * stride]) {
        let expected = &mut whole.expected[start..start + ITEMS];
        let mut part =
            Values { buffer: create_sub_buffer(&whole.buffer, 0, 4 * start, BYTES)?, expected: expected.into() };
        (0..4).try_for_each(|amount| part.mix(on(queue), &kernel, amount))?;
        expected.copy_from_slice(&part.expected);
        parts.push(part);
    }
    pair.queues.iter().try_for_each(finish)?;
    expect_on_both(t, &mut relay, "after launches at once", &whole.buffer, cast_slice(&whole.expected))
}
make_utest!(kernels_share_buffer, requires = [Need::OpenCl(1, 1)], params = ORIGINS);

/// Each device sees the texels that the other has written, in an image and in the buffer that holds one.
///
/// Table: devices/pair.rs ORIGINS
fn images_in_turns(t: &Test, (origin, Row(_, is_of_buffer)): (Row<Origin>, Row<bool>)) -> Outcome {
    let pair = Pair::new(t, origin)?;
    let (mut values, storage) = (Values::new(t, &pair.context)?, create_buffer(&pair.context, 0, BYTES, None)?);
    let (kind, extent) = match is_of_buffer {
        true => (constant!(CL_MEM_OBJECT_IMAGE1D_BUFFER), [16, 0, 0, 0]),
        false => (constant!(CL_MEM_OBJECT_IMAGE2D), [16, 1, 0, 0]),
    };
    let description = ImageDescription { kind, extent, pitches: [0; 2], buffer: is_of_buffer.then_some(&storage) };
    let image = Image::new(&pair.context, 0, [CL_RGBA, CL_UNSIGNED_INT32], &description, None)?;
    let (texels, mut relay) = (|x, width| Texels { origin: [x, 0, 0], region: [width, 1, 1] }, pair.relay());
    relay.next(|command| command.buffer_to_image(&values.buffer, 0, (&image, texels(0, 16))))?;
    for x in [2, 7, 11] {
        relay.next(|command| command.fill_image(&image, texels(x, 2), [x as u32; 4]))?;
        values.expected[4 * x..4 * x + 8].fill(x as u32);
    }
    for _ in 0..2 {
        relay.next(|command| {
            let read = command.read_image(&image, texels(0, 16), [0; 2], Data::poisoned(BYTES))?.wait()?;
            t.expect_bytes("the image", &read, cast_slice(&values.expected))
        })?;
    }
    if !is_of_buffer {
        relay.next(|command| command.image_to_buffer((&image, texels(0, 16)), &storage, 0))?;
    }
    relay.next(|command| expect_values(t, "the buffer", command, &storage, &values.expected))
}
make_utest!(
    images_in_turns,
    requires = [COMMANDS, Need::Images],
    params = pairs(ORIGINS, [Row("image2d", false), Row("image1d_buffer", true)])
);
