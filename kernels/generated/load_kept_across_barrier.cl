// A private variable keeps the value that was loaded into it, whatever is stored there later, so each
// element grows by 2. A driver that repeats the load after the barrier gets 3.
// Spec: OpenCL C, Synchronization Functions
/*!
[config]
# symptoms: wrong_value
# features: barriers
clc_version_min: 12
build_options: -cl-std=CL1.2

[test]
name: shrunk
kernel_name: generated
global_size: 4 0 0
local_size: 4 0 0
arg_in: 0 buffer uint[4] 8 43 88 58
arg_out: 0 buffer uint[4] 10 45 90 60
!*/

kernel void generated(global uint *out) {
    uint gid = get_global_id(0);
    uint saved = out[gid];
    out[gid] = 1u;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[gid] = saved + 2u;
}
