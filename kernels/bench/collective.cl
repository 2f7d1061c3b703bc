// A chain of calls of one work-group or sub-group function, each of which needs the one before.
//
// utests/bench/support/collective.rs defines:
//   CALL   the call, from utests/bench/workgroup.rs or subgroup.rs: sub_group_shuffle(x, x % lanes)
//   IDS    WORK_GROUP_IDS or SUB_GROUP_IDS
//   TRIPS  the number of calls: 16

#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif

// Which of the work-group's sets of lanes the work-item is in, its lane, and the most lanes and the lanes of a set.
#define WORK_GROUP_IDS (uint4)(0, (uint)get_local_id(0), (uint)get_local_size(0), (uint)get_local_size(0))
#define SUB_GROUP_IDS \
    (uint4)(get_sub_group_id(), get_sub_group_local_id(), get_max_sub_group_size(), get_sub_group_size())

// Gives the next lane's x, through the local memory from `first` on.
#define EXCHANGE(wait, first)                                        \
    (wait(CLK_LOCAL_MEM_FENCE), shared[first + lane] = x, wait(CLK_LOCAL_MEM_FENCE), \
     shared[first + (lane + 1 == lanes ? 0 : lane + 1)])

kernel void chain(global const uint *in, global uint *out, global uint4 *layout) {
    local uint shared[128];
    uint4 ids = IDS;
    uint lane = ids.y, lanes = ids.w, x = in[get_global_id(0)];
    for (uint trip = 0; trip < TRIPS; trip++) {
        uint result = CALL;
        x = rotate(x, 5u) + result;
    }
    out[get_global_id(0)] = x;
    if (get_group_id(0) == 0)
        layout[get_local_id(0)] = ids;
}
