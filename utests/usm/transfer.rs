//! What fills, copies and migrations do to memory.
//!
//! Kernel: none
//! Spec: cl_intel_unified_shared_memory

use super::commands::{self, memcpy};
use super::kind::{KINDS, Kind, Request, largest_type};
use super::memory::{Memory, SIZE};
use super::{EXTENSION, USM};
use crate::extension::command::Command;
use crate::extension::require_revision;
use crate::support::tables::{Row, pairs};
use cl_utest::sys::*;
use cl_utest::{Outcome, Revision, Stop, Test, make_utest};

/// A fill repeats a pattern of any legal size over its range alone: once, many times, and up to the allocation's end.
fn fill(t: &Test, (kind, Row(_, length)): (Kind, Row<usize>)) -> Outcome {
    if length > largest_type(t) {
        return Err(Stop::skip("needs a type of 128 bytes"));
    }
    let (mut memory, fitting) = (Memory::new(t, kind)?, SIZE / length);
    for (first, count) in [(0, fitting), (1, 1), (3, 5), (fitting - 2, 2)] {
        commands::fill(Command::on(t.queue()), (&mut memory, first * length), &t.random(length), count * length)?;
        memory.verify(t, &format!("after {count} patterns from pattern {first} on"))?;
    }
    Ok(())
}
make_utest!(fill, requires = [USM], params = pairs(KINDS, PATTERN_SIZES));

const PATTERN_SIZES: [Row<usize>; 8] =
    [Row("1", 1), Row("2", 2), Row("4", 4), Row("8", 8), Row("16", 16), Row("32", 32), Row("64", 64), Row("128", 128)];

const ENDS: [Kind; 4] = [Kind::Host, Kind::Device, Kind::Shared, Kind::System];

/// A copy from the first kind to the second moves any range and changes nothing else. A blocking one has done so when it
/// returns.
fn copy(t: &Test, (from, to): (Kind, Kind)) -> Outcome {
    let (mut src, mut dst) = (Memory::new(t, from)?, Memory::new(t, to)?);
    let ranges = [(0, 0, 64), (SIZE - 1, 0, 1), (7, 1, 301), (3, SIZE - 513, 513), (129, 262, 1027), (0, 0, SIZE)];
    for ((from, to, size), blocking) in ranges.into_iter().zip([CL_TRUE, CL_FALSE].into_iter().cycle()) {
        commands::copy(Command::on(t.queue()), blocking, (&mut dst, to), (&src, from), size)?;
        let title = format!("after a copy of {size} bytes from byte {from} to byte {to}");
        if blocking == CL_TRUE { dst.verify_now(t, &title) } else { dst.verify(t, &title) }?;
    }
    src.verify(t, "the source")
}
make_utest!(copy, requires = [USM], params = pairs(ENDS, ENDS));

/// Two ranges of one allocation that touch do not overlap, whichever comes first.
fn copy_within(t: &Test, kind: Kind) -> Outcome {
    let mut memory = Memory::new(t, kind)?;
    for (from, to, size) in [(11, 312, 301), (900, 389, 511)] {
        memcpy(Command::on(t.queue()), CL_FALSE, memory.range(to, size), memory.range(from, size), size)?;
        memory.model.copy_within(from..from + size, to);
        memory.verify(t, &format!("after a copy from byte {from} to byte {to}"))?;
    }
    Ok(())
}
make_utest!(copy_within, requires = [USM], params = ENDS);

/// Fills and copies reach across many pages, from and to the middle of one.
fn many_pages(t: &Test, kind: Kind) -> Outcome {
    const LARGE: usize = 70_001;
    let allocate = |kind| Memory::requested(t, &Request::new(t, kind, LARGE)?, t.queue());
    let (mut src, mut dst) = (allocate(kind)?, allocate(Kind::Device)?);
    commands::fill(Command::on(t.queue()), (&mut src, 4112), &t.random(16), 40_016)?;
    commands::copy(Command::on(t.queue()), CL_FALSE, (&mut dst, 13), (&src, 1031), 66_003)?;
    src.verify(t, "after the fill")?;
    dst.verify(t, "after the copy")
}
make_utest!(many_pages, requires = [USM], params = KINDS);

/// A migration keeps the contents of its range and of the rest. The flags may be 0 from revision 1.2.0 on.
fn migrate(t: &Test, Row(_, flags): Row<u64>) -> Outcome {
    if flags == 0 {
        require_revision(t, EXTENSION, Revision(1, 2, 0))?;
    }
    let mut memory = Memory::new(t, Kind::Shared)?;
    for size in [SIZE, 101] {
        commands::fill(Command::on(t.queue()), (&mut memory, 40), &t.random(4), 400)?;
        commands::migrate(Command::on(t.queue()), &memory, size, flags)?;
        memory.verify(t, &format!("after a migration of {size} bytes"))?;
    }
    Ok(())
}
make_utest!(migrate, requires = [USM], params = [Row("to_device", 0), Row("to_host", CL_MIGRATE_MEM_OBJECT_HOST)]);

/// Memory whose contents a migration has given up can be written again.
fn migrate_without_contents(t: &Test) -> Outcome {
    let mut memory = Memory::new(t, Kind::Shared)?;
    commands::migrate(Command::on(t.queue()), &memory, SIZE, CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED)?;
    commands::fill(Command::on(t.queue()), (&mut memory, 0), &t.random(4), SIZE)?;
    memory.verify(t, "after the fill")
}
make_utest!(migrate_without_contents, requires = [USM]);
