// A copy of a struct has all of its members, whatever its size.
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
arg_out: 0 buffer uint[1] 18
!*/

typedef struct { uchar first, second, third; } S;
kernel void generated(global uint *out) {
    S original = (S){11, 18, 25};
    S copy = original;
    out[get_global_id(0)] = copy.second;
}
