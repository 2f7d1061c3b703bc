//! `sub_group_barrier`.
//!
//! Kernel: subgroup/memory.cl pass_around
//! Spec: OpenCL C, Synchronization Functions

use super::shapes::MIXED;
use crate::support::collective::Layout;
use cl_utest::{Buffer, Data, Kernel, Local, NdRange, Need, Outcome, Result, Source, Test, make_utest};

/// What a lane wrote before the barrier, the rest of its sub-group reads after it. The barrier
/// binds one sub-group only, so in the uneven cases each makes its own number of rounds.
fn barrier(t: &Test, (memory, form): (&str, &str)) -> Outcome {
    let mut fence = format!("CLK_{}_MEM_FENCE", memory.to_uppercase());
    if form == "with_scope" {
        t.require(Need::Language(2, 0))?;
        fence += ", memory_scope_sub_group";
    }
    let source = Source::template("subgroup/memory", "pass_around").newest_language();
    let kernel = t.kernel(source.define("MEMORY", format!("in_{memory}")).define("FENCE", fence))?;
    for local in MIXED.locals {
        let range = MIXED.first_range(&kernel, local)?;
        let zeros = vec![0; range.items()];
        let (lane_ids, _) = launch(t, &kernel, range, [&zeros; 4].map(Vec::as_slice))?;
        let layout = Layout::recorded(t, range, &lane_ids)?.repeated(3);

        let values = t.random::<u32>(layout.items());
        let mut expected = values.clone();
        let mut starts = vec![0; layout.items()];
        let mut rounds = vec![0; layout.items()];
        let mut members = vec![0; layout.items()];
        let mut start = 0;
        for (number, sub_group) in (0..).zip(&layout.groups) {
            let count = if form == "uneven" { 1 + number % 3 } else { 3 };
            for &item in sub_group {
                starts[item] = start as u32;
                rounds[item] = count as u32;
                members[item] = sub_group.len() as u32;
            }
            start = (start + sub_group.len()) % range.items();
            for round in 1..=count {
                let left: Vec<u32> = sub_group.iter().map(|&item| expected[item]).collect();
                for (lane, &item) in sub_group.iter().enumerate() {
                    expected[item] = left[lane].wrapping_mul(3).wrapping_add(left[(lane + round) % sub_group.len()]);
                }
            }
        }
        let (lane_ids, results) = launch(t, &kernel, layout.range, [&starts, &rounds, &members, &values])?;
        layout.expect_again(t, &lane_ids)?;
        t.check(&results.read()?).lane_of(|item| layout.lane_of(item)).each(|item| expected[item])?;
    }
    Ok(())
}
make_utest!(
    barrier,
    requires = [Need::SubGroups],
    params = [("local", "even"), ("global", "even"), ("local", "with_scope"), ("local", "uneven")]
);

fn launch<'t>(
    t: &Test<'t>,
    kernel: &Kernel,
    range: NdRange,
    [starts, rounds, members, values]: [&[u32]; 4],
) -> Result<(Data<u32>, Buffer<'t, u32>)> {
    let lane_ids = t.output(range.items() * 4)?;
    let values = t.buffer(values)?;
    let in_global = t.output::<u32>(range.items())?;
    let in_local = Local::of::<u32>(range.local_size(0).iter().product());
    kernel.launch(
        range,
        (&lane_ids, &t.input(starts)?, &t.input(rounds)?, &t.input(members)?, &values, &in_global, in_local),
    )?;
    Ok((lane_ids.read()?, values))
}
