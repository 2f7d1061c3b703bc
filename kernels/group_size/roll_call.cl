// OpenCL C 1.0 has no offsets, and need not have atomics.
#ifdef CL_VERSION_1_1
#define FROM_OFFSET(axis) (get_global_id(axis) - get_global_offset(axis))
#define COUNT(p) atomic_inc(p)
#else
#define FROM_OFFSET(axis) get_global_id(axis)
#define COUNT(p) ++*(p)
#endif

// template: roll_call
// utests/group_size/required.rs may define this, as in __attribute__((reqd_work_group_size(4, 2, 1))).
#ifndef ATTRIBUTE
#define ATTRIBUTE
#endif
// Each work-item counts its visit, and says where it believes that it is.
kernel ATTRIBUTE void roll_call(global uint *visits, global uint *answers, uint items) {
    size_t item = 0, in_group = 0, group = 0;
#define DESCEND(axis) \
    item = item * get_global_size(axis) + FROM_OFFSET(axis); \
    in_group = in_group * get_local_size(axis) + get_local_id(axis); \
    group = group * get_num_groups(axis) + get_group_id(axis)
    DESCEND(2);
    DESCEND(1);
    DESCEND(0);
    // A stray item lands in the guard band, not in the driver's memory.
    item = item < items ? item : items;
    COUNT(visits + item);
    global uint *mine = answers + item * 8;
    mine[0] = get_local_size(0);
    mine[1] = get_local_size(1);
    mine[2] = get_local_size(2);
    mine[3] = get_global_id(0);
    mine[4] = get_global_id(1);
    mine[5] = get_global_id(2);
    mine[6] = in_group;
    mine[7] = group;
}
