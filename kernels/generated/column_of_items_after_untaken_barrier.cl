// The only group skips the barrier, and each of its three work-items doubles its element once.
// Spec: OpenCL C, Synchronization Functions
/*!
[config]
# symptoms: wrong_value
# features: branches barriers dimensions
clc_version_min: 12
build_options: -cl-std=CL1.2

[test]
name: shrunk
kernel_name: generated
dimensions: 2
global_size: 1 3 0
local_size: 1 3 0
arg_in: 0 buffer uint[3] 53 58 7
arg_out: 0 buffer uint[3] 106 116 14
!*/

kernel void generated(global uint *out) {
    uint gid = get_global_id(1);
    if ((uint)get_group_id(1))
        barrier(CLK_LOCAL_MEM_FENCE);
    out[gid] *= 2u;
}
