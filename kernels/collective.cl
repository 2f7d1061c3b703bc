// One call of a sub-group or work-group function, in several kinds of control flow.
//
// utests/support/collective/run.rs defines, here for subgroup::shuffle::float::full:
//   CALL        the call, of the values x and y and the operands n and m: sub_group_shuffle(x, n)
//   T           the type of x and y: float
//   R           the type of the result: float
//   LANE_IDS    SUB_GROUP_IDS, or WORK_GROUP_IDS for a work-group function
//   ATTRIBUTES  nothing, or a required size: __attribute__((intel_reqd_sub_group_size(8)))
// The calls are in utests/subgroup/functions.rs and utests/workgroup/functions.rs.
// The harness repeats a block marked `each part` for each case that shares the kernel, with PART as its number.

#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

typedef struct { uint n, m, active, trips; } Operands;

#define PARAMETERS                                                                    \
    global const void *xs, global const void *ys, global const Operands *operands, \
    global void *results, global uint4 *lane_ids

#define ITEM ((get_global_id(2) * get_global_size(1) + get_global_id(1)) * get_global_size(0) + get_global_id(0))

// What each work-item records: its group's id, its lane, and the maximum size of a group.
#define SUB_GROUP_IDS (uint4)(get_sub_group_id(), get_sub_group_local_id(), get_max_sub_group_size(), 0)
#define WORK_GROUP_IDS                                                                                                \
    (uint4)(0, (uint)((get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0)), \
            (uint)(get_local_size(0) * get_local_size(1) * get_local_size(2)), 0)

#define X ((global const T *)xs)[item]
#define Y ((global const T *)ys)[item]
#define RESULT ((global R *)results)[item]
#define LOAD T x = X, y = Y; uint n = operands[item].n, m = operands[item].m

// template: straight
// The parts of other cases run too, on zeros, so that no call is under a condition.
ATTRIBUTES kernel void straight(PARAMETERS, uint part) {
    size_t item = ITEM;
    lane_ids[item] = LANE_IDS;
    // each part
    {
        T x = 0, y = 0;
        uint n = 0, m = 0;
        if (part == PART) {
            x = X, y = Y;
            n = operands[item].n, m = operands[item].m;
        }
        R result = CALL;
        if (part == PART)
            RESULT = result;
    }
    // end part
}

// template: diverged
ATTRIBUTES kernel void diverged(PARAMETERS, uint part) {
    size_t item = ITEM;
    lane_ids[item] = LANE_IDS;
    // each part
    if (part == PART) {
        LOAD;
        if (operands[item].active)
            RESULT = CALL;
    }
    // end part
}

// template: in_branch
ATTRIBUTES kernel void in_branch(PARAMETERS) {
    size_t item = ITEM;
    lane_ids[item] = LANE_IDS;
    LOAD;
    if (operands[item].active)
        RESULT = CALL;
}

// template: after_return
ATTRIBUTES kernel void after_return(PARAMETERS) {
    size_t item = ITEM;
    lane_ids[item] = LANE_IDS;
    LOAD;
    if (!operands[item].active)
        return;
    RESULT = CALL;
}

// template: in_loop
// The trip in the middle counts. Those around it pass other values, which must not leak into it.
ATTRIBUTES kernel void in_loop(PARAMETERS) {
    size_t item = ITEM;
    lane_ids[item] = LANE_IDS;
    uint n = operands[item].n, m = operands[item].m, trips = operands[item].trips;
    R kept = 0;
    for (uint trip = 0; trip < trips; trip++) {
        T x = trip == trips / 2 ? X : Y, y = Y;
        R result = CALL;
        if (trip == trips / 2)
            kept = result;
    }
    RESULT = kept;
}

// template: in_function callee
__attribute__((noinline)) R callee(T x, T y, uint n, uint m) {
    return CALL;
}

ATTRIBUTES kernel void in_function(PARAMETERS) {
    size_t item = ITEM;
    lane_ids[item] = LANE_IDS;
    LOAD;
    RESULT = callee(x, y, n, m);
}
