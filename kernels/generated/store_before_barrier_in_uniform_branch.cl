// The condition is an argument, so the whole group reaches the barrier. The last store is what stays.
// Spec: OpenCL C, Synchronization Functions
/*!
[config]
# symptoms: crash
# features: branches barriers
clc_version_min: 12
build_options: -cl-std=CL1.2

[test]
name: shrunk
kernel_name: generated
global_size: 3 0 0
local_size: 3 0 0
arg_in: 0 uint 2
arg_in: 1 buffer uint[4] 5 68 38 1
arg_out: 1 buffer uint[4] 1 1 1 1
!*/

kernel void generated(uint taken, global uint *out) {
    uint lid = get_local_id(0);
    uint gid = get_global_id(0);
    if (taken) {
        out[gid] = lid;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[gid] = 1u;
}
