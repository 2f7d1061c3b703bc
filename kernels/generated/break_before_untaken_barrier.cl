// All 27 work-items leave the loop in its first round, and all store, the very last one too.
// Spec: OpenCL C, Synchronization Functions
/*!
[config]
# symptoms: wrong_value
# features: branches loops barriers
clc_version_min: 12
build_options: -cl-std=CL1.2

[test]
name: shrunk
kernel_name: generated
global_size: 27 0 0
local_size: 9 0 0
arg_out: 0 buffer uint[27] repeat 1
!*/

kernel void generated(global uint *out) {
    uint gid = get_global_id(0);
    uint round = 0;
    while (round++ < 2u) {
        if (gid < 27u)
            break;
        else
            barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[gid] = 1u;
}
