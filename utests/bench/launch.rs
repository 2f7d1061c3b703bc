//! What a launch costs beside its kernel.
//!
//! Kernel: bench/count.cl count
//! Spec: OpenCL API, Executing Kernels

use super::support::counter::Counter;
use super::support::direct::Direct;
use crate::command_buffer::support::{COMMAND_BUFFER, calls, device, recording::record};
use cl_utest::api::{finish, on};
use cl_utest::{NdRange, Outcome, Stop, Test, make_benchmark};

const BATCH: usize = 100;

fn time_batches(t: &Test, launches: usize) -> Outcome {
    let counter = Counter::new(t)?;
    let direct = Direct::new(t, &counter.kernel)?;
    let runs = t.time_calls(launches, || {
        (0..launches).try_for_each(|_| direct.launch())?;
        direct.finish()
    })?;
    counter.expect(t, runs * launches)
}

/// The time to enqueue one work-item and finish the queue.
fn latency(t: &Test) -> Outcome {
    time_batches(t, 1)
}
make_benchmark!(latency);

/// The time for each launch of one work-item, where the queue is finished after 100.
fn throughput(t: &Test) -> Outcome {
    time_batches(t, BATCH)
}
make_benchmark!(throughput);

/// The CPU time of a kernel's first launch with another local size, for which some drivers compile it again.
fn new_group_size(t: &Test) -> Outcome {
    let counter = Counter::new(t)?;
    if !counter.kernel.allows([16])? {
        return Err(Stop::skip("the device's work-groups are too small"));
    }
    let mut launches = 0;
    let mut launch = |size: usize| {
        launches += 1;
        on(t.queue()).launch_range(&counter.kernel, NdRange::new([size], [size]))?;
        finish(t.queue())
    };
    launch(1)?;
    t.time_cpu(|repetition| launch(8 << repetition))?;
    counter.expect(t, launches)
}
make_benchmark!(new_group_size);

/// The time for each launch in the replay of a command buffer of 100.
///
/// Spec: OpenCL API, Command-Buffers
fn command_buffer(t: &Test) -> Outcome {
    let (counter, queue) = (Counter::new(t)?, device::queue(t, 0)?);
    let commands = calls::create(&[&queue], &[])?;
    for _ in 0..BATCH {
        record(&commands).launch(&counter.kernel, NdRange::new([1], [1]))?;
    }
    calls::finalize(&commands)?;
    let runs = t.time_calls(BATCH, || calls::replay(&commands, &queue))?;
    counter.expect(t, runs * BATCH)
}
make_benchmark!(command_buffer, requires = [COMMAND_BUFFER]);
