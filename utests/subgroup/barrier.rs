//! `sub_group_barrier`.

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
        let (places, _) = launch(t, &kernel, range, [&zeros; 4].map(Vec::as_slice))?;
        let layout = Layout::recorded(t, range, &places)?.repeated(3);

        let values = t.random::<u32>(layout.places.len());
        let [mut starts, mut rounds, mut members, mut expected] = [(); 4].map(|()| values.clone());
        let mut start = 0;
        for (number, team) in (0..).zip(&layout.teams) {
            let count = if form == "uneven" { 1 + number % 3 } else { 3 };
            for &item in team {
                [starts[item], rounds[item], members[item]] = [start, count, team.len()].map(|n| n as u32);
            }
            start = (start + team.len()) % range.items();
            for round in 1..=count {
                let left: Vec<u32> = team.iter().map(|&item| expected[item]).collect();
                for (lane, &item) in team.iter().enumerate() {
                    expected[item] = left[lane].wrapping_mul(3).wrapping_add(left[(lane + round) % team.len()]);
                }
            }
        }
        let (places, results) = launch(t, &kernel, layout.range, [&starts, &rounds, &members, &values])?;
        layout.expect_again(t, &places)?;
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
    let (places, values, in_global) =
        (t.output(range.items() * 4)?, t.buffer(values)?, t.output::<u32>(range.items())?);
    let in_local = Local::of::<u32>(range.local_size(0).iter().product());
    kernel.launch(
        range,
        (&places, &t.input(starts)?, &t.input(rounds)?, &t.input(members)?, &values, &in_global, in_local),
    )?;
    Ok((places.read()?, values))
}
