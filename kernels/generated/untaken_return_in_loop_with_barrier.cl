// Group 1 makes both rounds with all of its work-items, since no group is empty. Its first work-item stores.
// Spec: OpenCL C, Synchronization Functions
/*!
[config]
# symptoms: crash
# features: branches loops returns barriers
clc_version_min: 12
build_options: -cl-std=CL1.2

[test]
name: shrunk
kernel_name: generated
global_size: 8 0 0
local_size: 4 0 0
arg_in: 0 buffer uint[8] repeat 9
arg_out: 0 buffer uint[8] 9 9 9 9 5 9 9 9
!*/

kernel void generated(global uint *out) {
    uint lid = get_local_id(0);
    uint gid = get_global_id(0);
    uint size = get_local_size(0);
    local uint tile[4];
    tile[lid] = 1u;
    uint round;
    if ((uint)get_group_id(0)) {
        for (round = 0; round < 2u; round++) {
            barrier(CLK_LOCAL_MEM_FENCE);
            if (lid) {
                if (1u > size)
                    return;
            } else {
                out[gid] = 5u;
            }
        }
    }
    tile[lid] += lid;
}
