//! The cost of small calls.

use super::support::counter::Counter;
use super::support::direct::Direct;
use cl_utest::api::{UserEvent, buffer_holding, finish, on, wait};
use cl_utest::sys::CL_MAP_WRITE;
use cl_utest::{Handle, Need, Outcome, Test, make_benchmark};

/// The time of a `clSetKernelArg` that changes a scalar.
///
/// Kernel: bench/count.cl count
/// Spec: OpenCL API, Setting Kernel Arguments
fn set_argument(t: &Test) -> Outcome {
    const CALLS: usize = 1000;
    let counter = Counter::new(t)?;
    let direct = Direct::new(t, &counter.kernel)?;
    t.time_calls(CALLS, || (1..=CALLS as u32).try_for_each(|amount| direct.set_argument(1, amount)))?;
    direct.launch()?;
    counter.expect(t, CALLS)
}
make_benchmark!(set_argument);

/// The time for each launch in a chain of 32 that starts at a user event, where each waits for the one before.
///
/// Kernel: bench/count.cl count
/// Spec: OpenCL API, Event Objects
fn event_chain(t: &Test) -> Outcome {
    const LINKS: usize = 32;
    let counter = Counter::new(t)?;
    let runs = t.time_calls(LINKS, || {
        let start = UserEvent::new(t.context())?;
        let mut latest = start.event().retain()?;
        for _ in 0..LINKS {
            let mut next = Handle::event();
            on(t.queue()).after(&[&latest]).recording(&mut next).launch(&counter.kernel, 1)?;
            latest = next;
        }
        start.complete()?;
        wait(&[&latest])
    })?;
    counter.expect(t, runs * LINKS)
}
make_benchmark!(event_chain, requires = [Need::OpenCl(1, 1)]);

/// The time to map 4 KiB for writing, change a word, unmap it and finish the queue.
///
/// Kernel: none
/// Spec: OpenCL API, Mapping Buffer Objects
fn map_and_unmap(t: &Test) -> Outcome {
    let mut bytes = t.random::<u8>(4096);
    let (buffer, mut count) = (buffer_holding(t.context(), 0, &bytes)?, 0_u32);
    t.time_calls(1, || {
        let mut mapping = on(t.queue()).map(&buffer, CL_MAP_WRITE, 0, bytes.len())?.wait()?;
        count += 1;
        mapping.write(0, &count.to_ne_bytes())?;
        on(t.queue()).unmap(mapping)?;
        finish(t.queue())
    })?;
    bytes[..4].copy_from_slice(&count.to_ne_bytes());
    t.expect_bytes("the buffer", &on(t.queue()).read(&buffer, 0, bytes.len())?, &bytes)
}
make_benchmark!(map_and_unmap);
