#pragma OPENCL EXTENSION cl_khr_subgroups : enable

kernel void report_sub_groups(global uint *out) {
    if (get_global_id(0) == 0) {
        out[0] = get_max_sub_group_size();
        out[1] = get_num_sub_groups();
    }
}
