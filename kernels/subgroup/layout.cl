// What the sub-group query functions return to each work-item.
//
// utests/support/collective/required_size.rs defines:
//   ATTRIBUTES  nothing, or a required size: __attribute__((intel_reqd_sub_group_size(8)))

#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif

// template: survey
ATTRIBUTES kernel void survey(global uint4 *lane_ids, global uint *sizes, global uint *counts,
                              global uint *enqueued_counts) {
    size_t item = 0;
    for (int axis = 2; axis >= 0; axis--)
        item = item * get_global_size(axis) + get_global_id(axis) - get_global_offset(axis);
    lane_ids[item] = (uint4)(get_sub_group_id(), get_sub_group_local_id(), get_max_sub_group_size(), 0);
    sizes[item] = get_sub_group_size();
    counts[item] = get_num_sub_groups();
#if __OPENCL_C_VERSION__ >= 200
    enqueued_counts[item] = get_enqueued_num_sub_groups();
#endif
}

// template: trivial
ATTRIBUTES kernel void trivial(global uint *out) {
    out[get_global_id(0)] = 1;
}

// template: ask_about_block
kernel void ask_about_block(global uint *answers, uint local_size) {
    void (^block)(void) = ^{ answers[2] = get_sub_group_local_id(); };
    ndrange_t range = ndrange_1D(3 * local_size, local_size);
    answers[0] = get_kernel_max_sub_group_size_for_ndrange(range, block);
    answers[1] = get_kernel_sub_group_count_for_ndrange(range, block);
}
