// No work-item takes the branch, and every lane then passes 1.
// Spec: OpenCL C, Synchronization Functions
// Spec: OpenCL C, Sub-Group Functions
/*!
[config]
# symptoms: wrong_value
# features: branches barriers sub-groups
clc_version_min: 30
build_options: -cl-std=CL3.0
require_device_features: subgroups

[test]
name: shrunk
kernel_name: generated
global_size: 3 0 0
local_size: 3 0 0
arg_in: 0 uint 0
arg_out: 1 buffer uint[3] 1 1 1
!*/

kernel void generated(uint taken, global uint *out) {
    uint gid = get_global_id(0);
    if (taken)
        sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    out[gid] = sub_group_broadcast(1u, get_num_sub_groups() == 1 ? 1u : 0u);
}
