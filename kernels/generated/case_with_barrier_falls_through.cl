// The selector is 2, so only the default runs, and it subtracts once. The barrier is in a case that
// no work-item enters.
// Spec: OpenCL C, Synchronization Functions
/*!
[config]
# symptoms: wrong_value
# features: switches barriers atomics
clc_version_min: 12
build_options: -cl-std=CL1.2

[test]
name: shrunk
kernel_name: generated
global_size: 1 0 0
local_size: 1 0 0
arg_in: 0 uint 2
arg_in: 1 buffer uint[1] 53
arg_out: 1 buffer uint[1] 52
!*/

kernel void generated(uint selector, global uint *out) {
    uint gid = get_global_id(0);
    switch (selector) {
    case 0:
        barrier(CLK_LOCAL_MEM_FENCE);
    default:
        atomic_sub(&out[gid], 1u);
    }
}
