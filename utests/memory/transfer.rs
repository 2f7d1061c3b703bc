//! Reads, writes, copies, fills and migrations of linear ranges.
//!
//! Kernel: memory/bytes.cl add_to_bytes copy_bytes
//! Spec: OpenCL API, Reading, Writing and Copying Buffer Objects

mod page_end;
mod sizes;

use super::tracked::{ALLOCATIONS, Allocation, DEVICE, MODES, Mode, RANGES, SIZE, Tracked, complete};
use crate::support::tables::{Row, pairs};
use cl_utest::api::{buffer_holding, create_buffer, on};
use cl_utest::sys::*;
use cl_utest::{Data, Need, Outcome, POISON, Result, Test, make_utest};

/// A read delivers the latest bytes of its range, and writes no more than those.
///
/// Kernel: memory/bytes.cl add_to_bytes
fn read(t: &Test, (_, (allocation, mode)): (&str, (Allocation, Mode))) -> Outcome {
    let mut buffer = Tracked::new(t, allocation)?;
    for (offset, size) in RANGES {
        let host = Data::poisoned(size + 32);
        let host = complete(t, mode, |command| command.read_into(buffer.handle(), offset, size, host))?;
        let expected = [&buffer.model()[offset..][..size], &[POISON; 32]].concat();
        t.expect_bytes(format!("a read of {size} bytes at {offset}"), &host, &expected)?;
        buffer.change_on_device(t)?;
    }
    Ok(())
}
make_utest!(
    read,
    requires = [Need::OpenCl(1, 1)],
    unnamed_params = pairs(ALLOCATIONS, MODES).into_iter().map(|pair| ("clEnqueueReadBuffer", pair))
);

/// A write changes its range alone, and once it has completed its host memory may be reused.
fn write(t: &Test, (_, (allocation, mode)): (&str, (Allocation, Mode))) -> Outcome {
    let mut buffer = Tracked::new(t, allocation)?;
    for (offset, size) in RANGES {
        buffer.change_on_device(t)?;
        let bytes = t.random::<u8>(size);
        let mut host = complete(t, mode, |command| command.write_from(buffer.handle(), offset, Data::new(&bytes)))?;
        host.write(0, &vec![0; size]);
        buffer.stored(offset, &bytes);
        buffer.verify(t, &format!("a write of {size} bytes at {offset}"))?;
    }
    buffer.verify_on_device(t, "the writes")
}
make_utest!(
    write,
    requires = [Need::OpenCl(1, 1)],
    unnamed_params = pairs(ALLOCATIONS, MODES).into_iter().map(|pair| ("clEnqueueWriteBuffer", pair))
);

/// Whether the allocation under test is the source; the other buffer is a plain one.
pub const fn directions(from: &'static str, to: &'static str) -> [Row<bool>; 2] {
    [Row(from, true), Row(to, false)]
}

/// The source and the destination of a copy, both last written by the device.
pub fn copy_ends<'t>(t: &Test<'t>, is_source: bool, allocation: Allocation) -> Result<(Tracked<'t>, Tracked<'t>)> {
    let (mut subject, mut other) = (Tracked::new(t, allocation)?, Tracked::new(t, DEVICE)?);
    subject.change_on_device(t)?;
    other.change_on_device(t)?;
    Ok(if is_source { (subject, other) } else { (other, subject) })
}

/// A copy moves any number of bytes between any two offsets, and changes nothing else.
fn copy(t: &Test, (Row(_, is_source), allocation): (Row<bool>, Allocation)) -> Outcome {
    let (from, mut to) = copy_ends(t, is_source, allocation)?;
    for (offset, size) in RANGES.into_iter().rev() {
        let target = (SIZE - size - offset + 3).min(SIZE - size);
        on(t.queue()).copy((from.handle(), offset), (to.handle(), target), size)?;
        to.stored(target, &from.model()[offset..][..size]);
        to.verify(t, &format!("a copy of {size} bytes from {offset} to {target}"))?;
    }
    to.verify_on_device(t, "the copies")?;
    from.verify(t, "being copied")
}
make_utest!(
    copy,
    requires = [Need::OpenCl(1, 1)],
    unnamed_params = pairs(directions("clEnqueueCopyBuffer::from", "clEnqueueCopyBuffer::to"), ALLOCATIONS)
);

/// A buffer may be copied into itself where the ranges do not overlap, even if they touch.
///
/// Kernel: none
fn copy_within(t: &Test, (_, allocation): (&str, Allocation)) -> Outcome {
    let mut buffer = Tracked::new(t, allocation)?;
    for (from, to, size) in [(0, 100, 100), (301, 204, 97), (1, SIZE - 33, 33), (700, 699, 1)] {
        on(t.queue()).copy((buffer.handle(), from), (buffer.handle(), to), size)?;
        buffer.model_mut().copy_within(from..from + size, to);
        buffer.verify(t, &format!("a copy of {size} bytes from {from} to {to}"))?;
    }
    Ok(())
}
make_utest!(
    copy_within,
    requires = [Need::OpenCl(1, 1)],
    unnamed_params = pairs(["clEnqueueCopyBuffer::within"], ALLOCATIONS)
);

/// A fill repeats a pattern of any legal size over its range alone. The pattern's memory may be reused
/// as soon as the call returns.
///
/// Kernel: none
/// Spec: OpenCL API, Filling Buffer Objects
fn fill(t: &Test, ((_, allocation), length): ((&str, Allocation), usize)) -> Outcome {
    let mut buffer = Tracked::new(t, allocation)?;
    let most = SIZE / length;
    for (first, count) in [(0, most), (1, 1), (3, 5), (most - 1, 1), (0, 3)] {
        let (offset, bytes) = (first * length, t.random::<u8>(length));
        let mut pattern = Data::new(&bytes);
        on(t.queue()).fill(buffer.handle(), &pattern, offset, count * length)?;
        pattern.write(0, &vec![0; length]);
        buffer.stored(offset, &bytes.repeat(count));
        buffer.verify(t, &format!("a fill of {count} patterns at {offset}"))?;
    }
    Ok(())
}
make_utest!(
    fill,
    requires = [Need::OpenCl(1, 2)],
    unnamed_params = pairs(pairs(["clEnqueueFillBuffer"], ALLOCATIONS), [1, 2, 4, 8, 16, 32, 64, 128])
);

/// Migration to the host and back keeps the contents, and a buffer whose contents were given up is usable.
///
/// Spec: OpenCL API, Migrating Memory Objects
fn migrate(t: &Test, (_, allocation): (&str, Allocation)) -> Outcome {
    let (mut buffer, other) = (Tracked::new(t, allocation)?, Tracked::new(t, DEVICE)?);
    for flags in [CL_MIGRATE_MEM_OBJECT_HOST, 0] {
        buffer.change_on_device(t)?;
        on(t.queue()).migrate(&[other.handle(), buffer.handle()], flags)?;
        buffer.verify(t, "a migration")?;
        other.verify_on_device(t, "a migration")?;
    }
    on(t.queue()).migrate(&[buffer.handle()], CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED)?;
    on(t.queue()).write(buffer.handle(), 0, other.model())?;
    buffer.stored(0, other.model());
    buffer.verify(t, "a migration without contents and a write")
}
make_utest!(
    migrate,
    requires = [Need::OpenCl(1, 2)],
    unnamed_params = pairs(["clEnqueueMigrateMemObjects"], ALLOCATIONS)
);

/// Writes, copies, fills and maps of megabytes, which drivers split into pieces, lose no byte at the seams.
///
/// Kernel: none
/// Spec: OpenCL API, Buffer Objects
fn large_transfers(t: &Test) -> Outcome {
    let most = t.device().info::<u64>(CL_DEVICE_MAX_MEM_ALLOC_SIZE)?;
    let size = most.min(if t.thorough() { 70 << 20 } else { 5 << 20 }) as usize - 13;
    let (from, to) = (create_buffer(t.context(), 0, size, None)?, create_buffer(t.context(), 0, size, None)?);
    // A period that is prime shows a piece in the wrong place.
    let mut model = t.random::<u8>(65521).repeat(size / 65521 + 1);
    model.truncate(size);
    on(t.queue()).write(&from, 0, &model)?;
    on(t.queue()).copy((&from, 0), (&to, 7), size - 7)?;
    let (pattern, filled) = (t.random::<u8>(4), size / 16);
    on(t.queue()).fill(&to, &Data::new(&pattern), 0, 4 * filled)?;
    model.copy_within(..size - 7, 7);
    model[..4 * filled].copy_from_slice(&pattern.repeat(filled));
    let mapping = on(t.queue()).map(&to, CL_MAP_READ, 1, size - 1)?.wait()?;
    t.expect_bytes("a map from byte 1 on", mapping.bytes()?, &model[1..])?;
    on(t.queue()).unmap(mapping)
}
make_utest!(large_transfers, requires = [Need::OpenCl(1, 2)]);

/// Flags that limit the kernel's or the host's access still allow everything else.
///
/// Kernel: memory/bytes.cl copy_bytes
/// Spec: OpenCL API, Creating Buffer Objects
fn limited_access(t: &Test, Row(_, (source_flags, target_flags)): Row<(u64, u64)>) -> Outcome {
    let (kernel, mut bytes) = (super::tracked::bytes_kernel(t, "copy_bytes")?, t.random::<u8>(SIZE));
    let (source, target) =
        (buffer_holding(t.context(), source_flags, &bytes)?, create_buffer(t.context(), target_flags, SIZE, None)?);
    if source_flags & CL_MEM_HOST_NO_ACCESS == 0 {
        bytes[40..60].reverse();
        on(t.queue()).write(&source, 40, &bytes[40..60])?;
    }
    // Fills and copies ignore both kinds of flag.
    on(t.queue()).fill(&source, &Data::new(&[0x3c]), 100, 9)?;
    bytes[100..109].fill(0x3c);
    kernel.set_args((&source, &target))?;
    on(t.queue()).launch(&kernel, SIZE)?;
    on(t.queue()).copy((&source, 1), (&target, 500), 30)?;
    bytes.copy_within(1..31, 500);
    t.expect_bytes("the target", &on(t.queue()).read(&target, 0, SIZE)?, &bytes)
}
make_utest!(
    limited_access,
    requires = [Need::OpenCl(1, 2)],
    params = [
        Row("kernel", (CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY)),
        Row("host", (CL_MEM_HOST_WRITE_ONLY, CL_MEM_HOST_READ_ONLY)),
        Row("both", (CL_MEM_READ_ONLY | CL_MEM_HOST_NO_ACCESS, CL_MEM_WRITE_ONLY | CL_MEM_HOST_READ_ONLY)),
    ]
);
