//! Several launches in flight at once.

use super::source;
use crate::group_size::roll_call::{self, RollCall};
use crate::support::groups::offset_if_supported;
use cl_utest::api::{finish, flush};
use cl_utest::{NdRange, Outcome, Result, Test, make_utest};

/// Two queues run one kernel at the same time, each in its own order and on its own buffer.
///
/// Kernel: ndrange/launches.cl stir
/// Spec: OpenCL API, Command-Queues
fn concurrent_compute(t: &Test) -> Outcome {
    const ROUNDS: usize = 6;
    let kernel = t.kernel(source("stir"))?;
    let lane = |groups, local| -> Result<_> {
        let range = NdRange::of_groups([groups], kernel.fit([local])?);
        let start = t.random::<u32>(range.items());
        Ok((t.new_queue(0)?, range, t.buffer(&start)?, start, t.random::<u32>(ROUNDS)))
    };
    let lanes = [lane(48, 64)?, lane(101, 20)?];
    for round in 0..ROUNDS {
        for (queue, range, values, _, salts) in &lanes {
            kernel.launch_on(queue, *range, (values, salts[round]))?;
            flush(queue)?;
        }
    }
    for (queue, ..) in lanes.iter().rev() {
        finish(queue)?;
    }
    lanes.iter().try_for_each(|(_, _, values, start, salts)| {
        let stir = |item: usize, value: u32, salt: u32| value.wrapping_mul(33).wrapping_add(salt ^ item as u32);
        t.expect_each(&values.read()?, |item| salts.iter().fold(start[item], |value, &salt| stir(item, value, salt)))
    })
}
make_utest!(concurrent_compute);

/// Each launch keeps its own shape and arguments, though the next differs in one thing and follows at once.
///
/// Kernel: group_size/roll_call.cl roll_call
/// Spec: OpenCL API, Executing Kernels
fn back_to_back_shapes(t: &Test) -> Outcome {
    let kernel = t.kernel(roll_call::source())?;
    let [long, short] = kernel.fit([6, 4])?;
    let plain = NdRange::of_groups([2, 3], [long, short]);
    let ranges = [
        plain,
        offset_if_supported(t, plain, [5, 9, 0]),
        plain,
        NdRange::of_groups([3, 2], [long, short]),
        NdRange::of_groups([3, 2], kernel.fit([short, long])?),
        offset_if_supported(t, NdRange::of_groups([3, 2, 2], [long, short, 1]), [0, 0, 7]),
        NdRange::of_groups([5], [long]),
        plain,
    ];
    let launched = ranges.iter().map(|&range| RollCall::launch(t, &kernel, range)).collect::<Result<Vec<_>>>()?;
    launched.iter().zip(ranges).try_for_each(|(roll, range)| roll.check(t, range))
}
make_utest!(back_to_back_shapes);
