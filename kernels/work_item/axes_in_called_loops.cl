// A called function loops over the axes twice, with a return in the first loop and get_work_dim() as the second's bound.
// Only the first work-item gets to store the local size.
//
// Spec: OpenCL C, Work-Item Functions

/*!
[config]
kernel_name: first_item_reports
clc_version_min: 11

[test]
dimensions: 2
global_size: 6 4 0
local_size: 3 2 0
global_offset: 5 7 0
arg_in: 0 buffer uint[3] 9 9 9
arg_out: 0 buffer uint[3] 3 2 9
!*/

void report(global uint *sizes) {
    for (uint axis = 0; axis < 3; axis++)
        if (get_global_id(axis) != get_global_offset(axis))
            return;
    for (uint axis = 0; axis < get_work_dim(); axis++)
        sizes[axis] = get_local_size(axis);
}

kernel void first_item_reports(global uint *sizes) {
    report(sizes);
}
