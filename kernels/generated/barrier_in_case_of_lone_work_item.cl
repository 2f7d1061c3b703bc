// The group has one work-item, so the whole group takes case 0 and reaches the barrier.
// Spec: OpenCL C, Synchronization Functions
/*!
[config]
# symptoms: crash
# features: switches barriers
clc_version_min: 12
build_options: -cl-std=CL1.2

[test]
name: shrunk
kernel_name: generated
global_size: 1 0 0
local_size: 1 0 0
arg_in: 0 buffer uint[4] 77 81 43 21
arg_out: 0 buffer uint[4] 1 81 43 21
!*/

kernel void generated(global uint *out) {
    uint lid = get_local_id(0);
    uint gid = get_global_id(0);
    switch (lid) {
    case 2:
        out[gid] = 1u;
    case 3:
        break;
    case 0:
        barrier(CLK_LOCAL_MEM_FENCE);
        out[gid] = 1u;
    }
    out[gid] = 1u;
}
