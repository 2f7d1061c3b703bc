void report(global uint *sizes) {
    if (get_global_id(0) == get_global_offset(0) && get_global_id(1) == get_global_offset(1) &&
        get_global_id(2) == get_global_offset(2))
        vstore3((uint3)(get_local_size(0), get_local_size(1), get_local_size(2)), 0, sizes);
}

kernel void report_local_size(global uint *sizes) {
    report(sizes);
}

// Every device allows this size, and few would choose it.
__attribute__((reqd_work_group_size(1, 1, 1)))
kernel void report_required_size(global uint *sizes) {
    report(sizes);
}
