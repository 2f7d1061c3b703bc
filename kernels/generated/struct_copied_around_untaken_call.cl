// The call is not made, so `kept` and `copy` both hold the input: each work-item stores 10 + 10.
// Spec: OpenCL C, The OpenCL C Programming Language
// Spec: OpenCL C, Alignment of Types
/*!
[config]
# symptoms: wrong_value
# features: branches calls structs
clc_version_min: 12
build_options: -cl-std=CL1.2

[test]
name: shrunk
kernel_name: generated
global_size: 1 0 0
local_size: 1 0 0
arg_in: 0 uint 2
arg_in: 1 buffer uchar[4] 10 20 30 40
arg_in: 2 buffer uint[1] 63
arg_out: 2 buffer uint[1] 20
!*/

typedef struct { uchar bytes[4]; } S;
S pass(S value, global uint *out) {
    uint lid = get_local_id(0);
    uint gid = get_global_id(0);
    out[gid] = lid;
    return value;
}
kernel void generated(uint two, global const S *in, global uint *out) {
    uint lid = get_local_id(0);
    uint gid = get_global_id(0);
    uint twelve = 12u;
    S kept = in[gid];
    S copy;
    if (two != 2u) kept = pass(copy, out);
    copy = kept;
    out[gid] = (uint)kept.bytes[twelve % 4] + (uint)copy.bytes[lid % 4];
}
