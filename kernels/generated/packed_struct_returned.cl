// Copying, passing and returning a struct of seven bytes keeps its second byte.
// Spec: OpenCL C, Specifying Attributes of Types
/*!
[config]
# symptoms: wrong_value
# features: calls structs packed unoptimised
clc_version_min: 12
build_options: -cl-std=CL1.2 -cl-opt-disable

[test]
name: shrunk
kernel_name: generated
global_size: 1 0 0
local_size: 1 0 0
arg_in: 0 buffer uchar[7] 21 38 55 72 89 106 123
arg_out: 1 buffer uint[1] 38
!*/

typedef struct __attribute__((packed)) { uchar bytes[3]; uint word; } S;
S same(S value) {
    return value;
}

kernel void generated(global const S *in, global uint *out) {
    S first = in[get_global_id(0)];
    S second = first;
    S returned = same(second);
    out[get_global_id(0)] = returned.bytes[1];
}
