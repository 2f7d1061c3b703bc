void report(global uint *sizes) {
    for (uint axis = 0; axis < 3; axis++)
        if (get_global_id(axis) != get_global_offset(axis))
            return;
    for (uint axis = 0; axis < get_work_dim(); axis++)
        sizes[axis] = get_local_size(axis);
}

kernel void report_local_size(global uint *sizes) {
    report(sizes);
}

// Every device allows this size, and few would choose it.
__attribute__((reqd_work_group_size(1, 1, 1)))
kernel void report_required_size(global uint *sizes) {
    report(sizes);
}
