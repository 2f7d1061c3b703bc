// A struct in constant memory may be passed by value, which copies it.
// Spec: OpenCL C, The OpenCL C Programming Language
// Spec: OpenCL C, Alignment of Types
/*!
[config]
# symptoms: build
# features: calls structs unoptimised
clc_version_min: 12
build_options: -cl-std=CL1.2 -cl-opt-disable

[test]
name: shrunk
kernel_name: generated
global_size: 1 0 0
local_size: 1 0 0
arg_in: 0 buffer uint[2] 3 4
arg_out: 1 buffer uint[1] 7
!*/

typedef struct { uint first, second; } Inner;
typedef struct { Inner inner; } Outer;
void store_sum(Inner copy, global uint *out) {
    *out = copy.first + copy.second;
}

kernel void generated(constant Outer *in, global uint *out) {
    store_sum(in[get_global_id(0)].inner, out);
}
