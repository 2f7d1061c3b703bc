//! Barriers and work-group functions.
//!
//! Kernel: bench/collective.cl chain

use super::support::collective::{Call, Function, Scope, time_chain};
use cl_utest::{Need, Outcome, Test, make_benchmark};

const COLLECTIVE: &[Need] = &[Need::Feature("__opencl_c_work_group_collective_functions")];

const fn collective(name: &'static str, call: &'static str, result: fn(&Call) -> u32) -> Function {
    Function { name, needs: COLLECTIVE, call, result }
}

const FUNCTIONS: [Function; 6] = [
    Function { name: "barrier", needs: &[], call: "EXCHANGE(barrier, 0)", result: |call| call.of_lane(call.lane + 1) },
    collective("broadcast", "work_group_broadcast(x, (size_t)(trip % lanes))", |call| call.of_lane(call.trip)),
    collective("reduce_add", "work_group_reduce_add(x)", |call| call.sum(..)),
    collective("reduce_max", "work_group_reduce_max(x)", |call| call.x.iter().fold(0, |a, &b| a.max(b))),
    collective("scan_inclusive_add", "work_group_scan_inclusive_add(x)", |call| call.sum(..=call.lane)),
    collective("scan_exclusive_add", "work_group_scan_exclusive_add(x)", |call| call.sum(..call.lane)),
];

/// The rate of calls of a work-group function, or of exchanges through local memory between two barriers.
///
/// Spec: OpenCL C, Work-group Collective Functions
/// Spec: OpenCL C, Synchronization Functions
/// Table: FUNCTIONS
fn work_group_function(t: &Test, function: Function) -> Outcome {
    time_chain(t, Scope::WorkGroup, function)
}
make_benchmark!(work_group_function, unnamed_params = FUNCTIONS);
