// The only group is group 0, which skips the second barrier. Each work-item then stores to its own element.
// Spec: OpenCL C, Synchronization Functions
/*!
[config]
# symptoms: wrong_value
# features: branches barriers
clc_version_min: 12
build_options: -cl-std=CL1.2

[test]
name: shrunk
kernel_name: generated
global_size: 4 0 0
local_size: 4 0 0
arg_out: 0 buffer uint[4] 1 1 1 1
!*/

kernel void generated(global uint *out) {
    uint gid = get_global_id(0);
    uint group = (uint)get_group_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (group)
        barrier(CLK_LOCAL_MEM_FENCE);
    out[gid] = 1u;
}
