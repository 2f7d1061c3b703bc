//! A buffer that one device has mapped, and that another then uses.
//!
//! Kernel: none
//! Spec: OpenCL API, Accessing Mapped Regions of a Memory Object
//! Table: devices/pair.rs ORIGINS

use super::pair::{ORIGINS, Origin, Pair};
use crate::support::tables::Row;
use cl_utest::api::{HostMemory, Rect, create_buffer, finish, on};
use cl_utest::sys::*;
use cl_utest::{Data, Handle, Need, Outcome, Result, Test, make_utest};

const SIZE: usize = 384;

fn buffer(pair: &Pair) -> Result<Handle> {
    create_buffer(&pair.context, CL_MEM_COPY_HOST_PTR, SIZE, Some(&HostMemory::new(&[1; SIZE])))
}

/// Any queue of the context may unmap, and what its device then writes is seen by the one that mapped.
fn unmap_on_other_device(t: &Test, origin: Row<Origin>) -> Outcome {
    let pair = Pair::new(t, origin)?;
    let (buffer, [first, second]) = (buffer(&pair)?, &pair.queues);
    let mapping = on(first).map(&buffer, CL_MAP_READ, 220, 131)?.wait()?;
    on(second).unmap(mapping)?;
    on(second).write(&buffer, 0, &[2; SIZE])?;
    finish(second)?;
    t.expect_bytes("the buffer", &on(first).read(&buffer, 0, SIZE)?, &[2; SIZE])
}
make_utest!(unmap_on_other_device, requires = [Need::OpenCl(1, 2)], params = ORIGINS);

/// A device can read and map a buffer that another has mapped for reading.
fn read_beside_map_of_other_device(t: &Test, origin: Row<Origin>) -> Outcome {
    let pair = Pair::new(t, origin)?;
    let (buffer, [first, second]) = (buffer(&pair)?, &pair.queues);
    let earlier = on(first).map(&buffer, CL_MAP_READ, 220, 55)?.wait()?;
    let (from, to) = (Rect::new([3, 0, 1], 15, 30), Rect::new([0; 3], 0, 0));
    let bytes = on(second).non_blocking().read_rect((&buffer, from), (Data::poisoned(54), to), [9, 2, 3])?;
    let later = on(second).map(&buffer, CL_MAP_READ, 376, 8)?.wait()?;
    t.expect_bytes("the bytes read", &bytes.wait()?, &[1; 54])?;
    on(second).unmap(later)?;
    on(first).unmap(earlier)
}
make_utest!(read_beside_map_of_other_device, requires = [Need::OpenCl(1, 2)], params = ORIGINS);
