// The block runs once, and again while the count is below the local id: once in work-items 0 and 1, and twice in 2.
// Spec: OpenCL C, The OpenCL C Programming Language
/*!
[config]
# symptoms: wrong_value
# features: loops unoptimised gotos
clc_version_min: 12
build_options: -cl-std=CL1.2 -cl-opt-disable

[test]
name: shrunk
kernel_name: generated
global_size: 3 0 0
local_size: 3 0 0
arg_in: 0 buffer uint[3] 21 43 5
arg_out: 0 buffer uint[3] 42 86 20
!*/

kernel void generated(global uint *out) {
    uint lid = get_local_id(0);
    uint gid = get_global_id(0);
    uint count = 0;
again:
    for (uint i = 0; i < 1u; i++) {
    }
    out[gid] *= 2u;
    if (++count < lid) goto again;
}
