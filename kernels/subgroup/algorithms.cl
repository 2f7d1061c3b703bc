// Sub-group functions as programs use them: several together, between work-group barriers.

#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif

#define ITEM (get_global_id(1) * get_global_size(0) + get_global_id(0))
#define LANE_IDS (uint4)(get_sub_group_id(), get_sub_group_local_id(), get_max_sub_group_size(), 0)

// template: two_level_scan
kernel void two_level_scan(global uint4 *lane_ids, global const uint *values, global uint *sums, local uint *totals) {
    lane_ids[ITEM] = LANE_IDS;
    uint value = values[ITEM], sum = sub_group_scan_inclusive_add(value), total = sub_group_reduce_add(value);
    if (get_sub_group_local_id() == 0)
        totals[get_sub_group_id()] = total;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint before = 0; before < get_sub_group_id(); before++)
        sum += totals[before];
    sums[ITEM] = sum;
}

// template: scan_by_shuffles
kernel void scan_by_shuffles(global uint4 *lane_ids, global const uint *values, global uint *sums, local uint *unused) {
    lane_ids[ITEM] = LANE_IDS;
    uint sum = values[ITEM], lane = get_sub_group_local_id();
    for (uint distance = 1; distance < get_max_sub_group_size(); distance *= 2) {
        uint below = sub_group_shuffle(sum, sub_sat(lane, distance));
        if (lane >= distance)
            sum += below;
    }
    sums[ITEM] = sum;
}
