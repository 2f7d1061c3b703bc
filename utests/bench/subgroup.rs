//! One sub-group function of each kind.
//!
//! Kernel: bench/collective.cl chain

use super::support::collective::{Function, Scope, time_chain};
use cl_utest::{Need, Outcome, Test, make_benchmark};

const INTEL: &[Need] = &[Need::Extension("cl_intel_subgroups")];

const FUNCTIONS: [Function; 14] = [
    Function {
        name: "barrier",
        needs: &[],
        call: "EXCHANGE(sub_group_barrier, get_sub_group_id() * lanes)",
        result: |call| call.of_lane(call.lane + 1),
    },
    Function {
        name: "any",
        needs: &[],
        call: "(sub_group_any(x % 64 == 0) != 0)",
        result: |call| call.x.iter().any(|x| x % 64 == 0).into(),
    },
    Function {
        name: "broadcast",
        needs: &[],
        call: "sub_group_broadcast(x, trip % lanes)",
        result: |call| call.of_lane(call.trip),
    },
    Function { name: "reduce_add", needs: &[], call: "sub_group_reduce_add(x)", result: |call| call.sum(..) },
    Function {
        name: "scan_inclusive_add",
        needs: &[],
        call: "sub_group_scan_inclusive_add(x)",
        result: |call| call.sum(..=call.lane),
    },
    Function {
        name: "non_uniform_all_equal",
        needs: &[Need::Extension("cl_khr_subgroup_non_uniform_vote")],
        call: "(sub_group_non_uniform_all_equal((int)(x % 64 == 0)) != 0)",
        result: |call| call.x.iter().all(|x| (x % 64 == 0) == (call.x[0] % 64 == 0)).into(),
    },
    Function {
        name: "ballot",
        needs: &[Need::Extension("cl_khr_subgroup_ballot")],
        call: "sub_group_ballot((int)(x & 1)).x",
        result: |call| call.x.iter().zip(0..32).map(|(x, lane)| (x & 1) << lane).sum(),
    },
    Function {
        name: "non_uniform_reduce_add",
        needs: &[Need::Extension("cl_khr_subgroup_non_uniform_arithmetic")],
        call: "sub_group_non_uniform_reduce_add(x)",
        result: |call| call.sum(..),
    },
    Function {
        name: "shuffle",
        needs: &[Need::Extension("cl_khr_subgroup_shuffle")],
        call: "sub_group_shuffle(x, x % lanes)",
        result: |call| call.of_lane(call.x[call.lane] as usize),
    },
    Function {
        name: "shuffle_up",
        needs: &[Need::Extension("cl_khr_subgroup_shuffle_relative")],
        call: "sub_group_shuffle_up(x, min(lane, 1u))",
        result: |call| call.x[call.lane.saturating_sub(1)],
    },
    Function {
        name: "clustered_reduce_add",
        needs: &[Need::Extension("cl_khr_subgroup_clustered_reduce")],
        call: "(lanes < 4 ? 0 : sub_group_clustered_reduce_add(x, 4))",
        result: |call| {
            if call.x.len() < 4 { 0 } else { call.sum(call.lane & !3..call.x.len().min((call.lane | 3) + 1)) }
        },
    },
    Function {
        name: "rotate",
        needs: &[Need::Extension("cl_khr_subgroup_rotate")],
        call: "sub_group_rotate(x, (int)(trip % lanes))",
        result: |call| call.of_lane(call.lane + call.trip),
    },
    Function {
        name: "intel_shuffle_down",
        needs: INTEL,
        call: "intel_sub_group_shuffle_down(x, x, trip % lanes)",
        result: |call| call.of_lane(call.lane + call.trip),
    },
    Function {
        name: "intel_block_read",
        needs: INTEL,
        call: "intel_sub_group_block_read(in + 4 * trip)",
        result: |call| call.input[4 * call.trip + call.lane],
    },
];

/// The rate of calls of a sub-group function.
///
/// Spec: OpenCL C, Sub-Group Functions
/// Table: FUNCTIONS
fn sub_group_function(t: &Test, function: Function) -> Outcome {
    time_chain(t, Scope::SubGroup, function)
}
make_benchmark!(sub_group_function, requires = [Need::SubGroups], unnamed_params = FUNCTIONS);
