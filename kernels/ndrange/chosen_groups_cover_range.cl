// Whatever groups the driver chooses for a NULL local size, each work-item runs once, and its
// global id is its group's origin plus its local id. Built as OpenCL C 1.x, the groups are uniform.
// Spec: OpenCL API, Executing Kernels
/*!
[config]
clc_version_max: 12
kernel_name: count_visit
local_size: NULL

[test]
name: prime
global_size: 1031 0 0
arg_in:  0 buffer int[1031] repeat 40
arg_out: 0 buffer int[1031] repeat 41

[test]
name: three axes
dimensions: 3
global_size: 18 35 4
arg_in:  0 buffer int[2520] repeat 40
arg_out: 0 buffer int[2520] repeat 41
!*/

kernel void count_visit(global int *visits) {
    size_t item = 0;
    int consistent = 1;
    for (int axis = get_work_dim() - 1; axis >= 0; axis--) {
        size_t id = get_group_id(axis) * get_local_size(axis) + get_local_id(axis);
        consistent &= id == get_global_id(axis);
        item = item * get_global_size(axis) + get_global_id(axis);
    }
    visits[item] += consistent;
}
