//! Times a chain of calls of a work-group or sub-group function, and follows it on the host.

use super::{busy_items, expect_same, in_groups, tiled};
use cl_utest::{Named, Need, Outcome, Source, Stop, Test, Work};
use std::collections::BTreeMap;

const GROUP: usize = 128;
const TRIPS: usize = 16;
/// Work-groups get the same inputs after so many, which are all that the host has to follow.
const DISTINCT_GROUPS: usize = 2;

/// What the host knows of one call.
pub struct Call<'a> {
    /// The `x` of each lane of the work-group or sub-group.
    pub x: &'a [u32],
    pub lane: usize,
    pub trip: usize,
    pub input: &'a [u32],
}

impl Call<'_> {
    pub fn sum(&self, lanes: impl std::slice::SliceIndex<[u32], Output = [u32]>) -> u32 {
        self.x[lanes].iter().fold(0, |sum, &x| sum.wrapping_add(x))
    }

    /// The `x` of a lane, counted round the group.
    pub fn of_lane(&self, lane: usize) -> u32 {
        self.x[lane % self.x.len()]
    }
}

#[derive(Clone, Copy)]
pub struct Function {
    pub name: &'static str,
    pub needs: &'static [Need],
    /// OpenCL C, of `x`, `lane`, `lanes`, `trip` and `in`.
    pub call: &'static str,
    pub result: fn(&Call) -> u32,
}

impl Named for Function {
    fn name(&self) -> String {
        self.name.into()
    }
}

#[derive(Clone, Copy)]
pub enum Scope {
    WorkGroup,
    SubGroup,
}

pub fn time_chain(t: &Test, scope: Scope, function: Function) -> Outcome {
    function.needs.iter().try_for_each(|&need| t.require(need))?;
    let ids = match scope {
        Scope::WorkGroup => "WORK_GROUP_IDS",
        Scope::SubGroup => "SUB_GROUP_IDS",
    };
    let source = Source::file("bench/collective", "chain").newest_language();
    let kernel = t.kernel(source.define("CALL", function.call).define("IDS", ids).define("TRIPS", TRIPS))?;
    let items = busy_items(t)?;
    let range = in_groups(&kernel, items, GROUP)?;
    let group = range.local_size(0)[0];
    let input = tiled(&t.random::<u32>(DISTINCT_GROUPS * group), items);
    let (values, output, layout) = (t.input(&input)?, t.output::<u32>(items)?, t.output::<[u32; 4]>(group)?);
    t.time_kernel(Work::Operations(items * TRIPS), &kernel, range, (&values, &output, &layout))?;

    let members = members(t, &layout.read()?)?;
    let mut expected = input[..DISTINCT_GROUPS * group].to_vec();
    for of_group in expected.chunks_mut(group) {
        for items in &members {
            let x = follow(function, items.iter().map(|&item| of_group[item]).collect(), &input);
            items.iter().zip(x).for_each(|(&item, x)| of_group[item] = x);
        }
    }
    expect_same(t, &output.read()?, &tiled(&expected, items))
}

/// The work-items that take part in one call, by lane. `layout` has each item's set, its lane and the most lanes.
fn members(t: &Test, layout: &[[u32; 4]]) -> cl_utest::Result<Vec<Vec<usize>>> {
    let mut sets: BTreeMap<u32, BTreeMap<u32, usize>> = BTreeMap::new();
    for (item, &[set, lane, ..]) in layout.iter().enumerate() {
        sets.entry(set).or_default().insert(lane, item);
    }
    let counted: usize =
        sets.values().map(|lanes| lanes.keys().zip(0..).filter(|&(&lane, at)| lane == at).count()).sum();
    t.premise(|| t.expect_eq("work-items with a lane of their own, from 0 up", counted, layout.len()))?;
    // Rotations and block reads are not defined for all lanes of a short one.
    if sets.values().any(|lanes| lanes.len() < layout[0][2] as usize) {
        return Err(Stop::skip("the work-group is not a whole number of sub-groups"));
    }
    Ok(sets.into_values().map(|lanes| lanes.into_values().collect()).collect())
}

fn follow(function: Function, start: Vec<u32>, input: &[u32]) -> Vec<u32> {
    (0..TRIPS).fold(start, |x, trip| {
        let next =
            |lane: usize| x[lane].rotate_left(5).wrapping_add((function.result)(&Call { x: &x, lane, trip, input }));
        (0..x.len()).map(next).collect()
    })
}
