//! Shuffles and rotations, with every lane active.
//!
//! Kernel: collective.cl straight
//! Spec: OpenCL C, Built-in Sub-Group General Purpose Shuffle Functions
//! Spec: OpenCL C, Built-in Sub-Group Relative Shuffle Functions
//! Spec: OpenCL C, Built-in Sub-Group Rotation Functions

use super::functions::{self, RELATIVE, SHUFFLE, moving, up_by};
use super::shapes::{FULL, MIXED, PARTIAL};
use crate::support::collective::{Case, Op, Origin, Shapes, cases, run};
use cl_utest::Type::{Float, Int, Uint};
use cl_utest::{Outcome, Test, make_utest};

/// A shuffle or rotation returns the value of the lane that its operand leads to, if that lane
/// exists. A shuffle's operand may differ from lane to lane.
///
/// Table: subgroup/functions.rs indexed_shuffles
fn any_operand(t: &Test, case: Case) -> Outcome {
    run(t, case)
}
make_utest!(
    any_operand,
    unnamed_params = cases([functions::shuffles(), functions::relative_shuffles()].concat(), &[FULL, PARTIAL])
);

/// The same holds for operands that the compiler can see through, and may turn into special
/// instructions: constants, and patterns of the lane, the sub-group size or the data.
///
/// Table: known_cases
/// Spec: OpenCL C, Built-in Sub-Group General Purpose Shuffle Functions
/// Spec: OpenCL C, Built-in Sub-Group Relative Shuffle Functions
/// Spec: OpenCL C, Sub-Group Functions
fn known_operand(t: &Test, case: Case) -> Outcome {
    run(t, case)
}
make_utest!(known_operand, unnamed_params = known_cases());

/// A broadcast from an absent lane is undefined behaviour, and `get_sub_group_size` may count such lanes. With the
/// usual sizes, these leave every sub-group a lane 3.
const IN_FOURS: Shapes = Shapes::uniform("", &[&[64], &[20], &[36], &[32, 2]]);

fn known_cases() -> Vec<Case> {
    // Where the size is known, this is a constant.
    let from_lane_3 = moving("broadcast", "x, min(3u, get_sub_group_size() - 1)", |lane| match lane.size {
        size if size < lane.max.min(4) => Origin::Undefined,
        size => Origin::X(3.min(size - 1)),
    });
    let typed = |op: Op| op.of([Int, Uint, Float]);
    [cases(patterns().map(typed), &[MIXED]), cases([typed(from_lane_3.variant("lane_3"))], &[IN_FOURS])].concat()
}

fn patterns() -> [Op; 8] {
    let shuffle = |variant, arguments, origin| moving("shuffle", arguments, origin).variant(variant).needs(SHUFFLE);
    [
        shuffle("lane_3", "x, 3", |_| Origin::X(3)),
        shuffle("neighbour", "x, get_sub_group_local_id() ^ 1", |lane| Origin::X(lane.id ^ 1)),
        shuffle("reversed", "x, get_max_sub_group_size() - 1 - get_sub_group_local_id()", |lane| {
            Origin::X(lane.max.wrapping_sub(1 + lane.id))
        }),
        shuffle("from_data", "x, as_uint(x) % get_max_sub_group_size()", |lane| {
            Origin::X(lane.x[0] as usize % lane.max.max(1))
        }),
        moving("shuffle_xor", "x, 5", |lane| Origin::X(lane.id ^ 5)).variant("by_5").needs(SHUFFLE),
        moving("shuffle_up", "x, 2", |lane| up_by(lane, 2)).variant("by_2").needs(RELATIVE),
        moving("shuffle_down", "x, 3", |lane| Origin::X(lane.id + 3)).variant("by_3").needs(RELATIVE),
        moving("broadcast", "x, 0", |_| Origin::X(0)).variant("lane_0"),
    ]
}
