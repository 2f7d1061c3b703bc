//! Buffers on the application's memory, used in place.
//!
//! Kernel: runtime/steps.cl double_vectors
//! Spec: OpenCL API, Creating Buffer Objects
//! Spec: OpenCL API, Mapping Buffer Objects

use super::fixtures::steps_kernel;
use crate::support::tables::{Row, pairs};
use cl_utest::api::{HostMemory, create_buffer, finish, on};
use cl_utest::bytemuck::cast_slice;
use cl_utest::sys::*;
use cl_utest::{Outcome, Test, Type, make_utest};

/// Makes the host memory of a buffer current.
type Refresh = Row<bool>;

/// A kernel's results reach the memory of a `CL_MEM_USE_HOST_PTR` buffer through a map, or through a read
/// of the buffer into that same memory. What the host then stores reaches the next kernel through the
/// unmap, or through a write from that memory.
fn host_pointer(t: &Test, (Row(_, maps), Row(_, vectors)): (Refresh, Row<usize>)) -> Outcome {
    let (kernel, mut model) = (steps_kernel(t, "double_vectors")?, t.random::<u32>(16 * vectors));
    let mut host = HostMemory::new(cast_slice::<u32, u8>(&model));
    let (size, memory) = (host.size(), create_buffer(t.context(), CL_MEM_USE_HOST_PTR, host.size(), Some(&host))?);
    kernel.set_args((&memory,))?;
    for round in 0..3 {
        on(t.queue()).launch(&kernel, vectors)?;
        model.iter_mut().for_each(|value| *value = value.wrapping_mul(2));
        let mapping = match maps {
            true => Some(on(t.queue()).map(&memory, CL_MAP_READ | CL_MAP_WRITE, 0, size)?.wait()?),
            false => finish(t.queue()).and_then(|()| on(t.queue()).read_in_place(&memory, &host)).map(|()| None)?,
        };
        // SAFETY: the queue is idle after the blocking command, and the map is neither read nor written.
        let contents = unsafe { host.contents() };
        t.check(&*contents)
            .title(format!("the host memory after launch {round}"))
            .each_as(Type::Uint, |i| u64::from(model[i]))?;
        model[3..9].copy_from_slice(&t.random(6));
        contents.write(12, cast_slice(&model[3..9]));
        match mapping {
            Some(mapping) => on(t.queue()).unmap(mapping),
            None => on(t.queue()).write_in_place(&memory, &host),
        }?;
    }
    Ok(())
}
make_utest!(
    host_pointer,
    params = pairs([Row("mapped", true), Row("read_in_place", false)], [Row("small", 3), Row("two_pages", 128)])
);
