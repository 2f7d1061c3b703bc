// Work-item 0 has an odd input and does not return, and work-item 1 has an even one, so both reach the barrier.
// Spec: OpenCL C, Synchronization Functions
/*!
[config]
# symptoms: wrong_value
# features: branches returns barriers
clc_version_min: 12
build_options: -cl-std=CL1.2

[test]
name: shrunk
kernel_name: generated
global_size: 2 0 0
local_size: 2 0 0
arg_in: 0 buffer uint[2] 53 58
arg_out: 0 buffer uint[2] 0 1
!*/

kernel void generated(global uint *out) {
    uint lid = get_local_id(0);
    uint gid = get_global_id(0);
    local uint tile[2];
    tile[lid] = 0u;
    if (out[gid] & 1u) {
        if (lid)
            return;
    } else {
        tile[lid] = 1u;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    out[gid] = tile[lid];
}
