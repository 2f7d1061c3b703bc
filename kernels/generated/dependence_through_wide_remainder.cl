// The first round copies element 0 to element 1, and each odd round after it reads that copy, so both end as 4.
// A vectoriser must see that the rounds depend on each other, though the index is the remainder of a `long`.
// Spec: OpenCL C, The OpenCL C Programming Language
/*!
[config]
# symptoms: wrong_value
# features: integers arrays array-loops
clc_version_min: 12
build_options: -cl-std=CL1.2
require_device_features: int64

[test]
name: shrunk
kernel_name: generated
global_size: 1 0 0
local_size: 1 0 0
arg_in: 0 buffer int[2] 4 -6
arg_out: 0 buffer int[2] 4 4
!*/

kernel void generated(global int *out) {
    uint lid = get_local_id(0);
    uint gid = get_global_id(0);
    for (long i = 0; i < (long)(50u - lid); i++) {
        out[gid * 2 + 1L] = out[gid * 2 + i % 2L];
    }
}
