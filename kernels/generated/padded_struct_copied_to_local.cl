// The struct has six bytes, and `middle` is the third.
// Spec: OpenCL C, The OpenCL C Programming Language
// Spec: OpenCL C, Alignment of Types
/*!
[config]
# symptoms: wrong_value
# features: structs
clc_version_min: 12
build_options: -cl-std=CL1.2

[test]
name: shrunk
kernel_name: generated
global_size: 1 0 0
local_size: 1 0 0
arg_in: 0 buffer uchar[6] 1 2 38 4 5 6
arg_out: 1 buffer uint[1] 38
!*/

typedef struct { ushort first; uchar middle; ushort last; } S;
kernel void generated(constant S *in, global uint *out) {
    uint lid = get_local_id(0);
    local S tile[1];
    tile[lid] = in[get_global_id(0)];
    out[get_global_id(0)] = tile[lid].middle;
}
