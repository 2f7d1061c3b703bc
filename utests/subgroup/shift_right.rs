//! A shift within logical sub-groups, as code ported from CUDA's `__shfl_up_sync` does it.
//!
//! Table: SHIFTS
//! Kernel: collective.cl straight
//! Spec: OpenCL C, Built-in Sub-Group Relative Shuffle Functions
//! Spec: OpenCL C, Built-in Sub-Group General Purpose Shuffle Functions
//! Spec: cl_intel_subgroups

use super::functions::{INTEL, RELATIVE, SHUFFLE, moving};
use crate::support::collective::{Case, Lane, Op, Origin, Shapes, cases, listed_sizes, run};
use cl_utest::{Need, Outcome, Test, Type, make_utest};

const SHAPES: Shapes = Shapes::uniform("", &[&[32, 2], &[32], &[96], &[32, 2, 2]]);

/// Ways to get the value of the lane below.
const SHIFTS: [(Need, &str); 3] = [
    (RELATIVE, "sub_group_shuffle_up(x, 1)"),
    (SHUFFLE, "sub_group_shuffle(x, max(get_sub_group_local_id(), 1u) - 1)"),
    (INTEL, "intel_sub_group_shuffle_up(x, x, 1)"),
];

fn source_within<const WIDTH: usize>(lane: &Lane) -> Origin {
    Origin::X(if lane.id.is_multiple_of(WIDTH) { lane.id } else { lane.id - 1 })
}

/// Each lane gets the value of the lane below, and the first of each logical sub-group keeps its
/// own. Sub-groups have 32 lanes wherever the device lets a kernel ask for that.
fn shift_right(t: &Test, width: usize) -> Outcome {
    let (need, shift) = SHIFTS.into_iter().find(|&(need, _)| t.device().supports(need)).unwrap_or(SHIFTS[0]);
    // `select`, unlike `?:`, keeps every lane active in the shuffle.
    let call = format!("select({shift}, x, (uint)(get_sub_group_local_id() % {width} == 0))");
    let origin = if width == 8 { source_within::<8> } else { source_within::<32> };
    let op = Op { call, ..moving("shift_right", "", origin) }.of([Type::Uint]).needs(need);
    let can_require = t.device().has("cl_intel_required_subgroup_size") && listed_sizes(t)?.contains(&32);
    run(t, Case { size: can_require.then_some(32), ..cases([op], &[SHAPES]).remove(0) })
}
make_utest!(shift_right, params = [32, 8]);
