// A copy keeps the value that the host passed, whatever is assigned to the argument afterwards.
// The host passes the struct as a vector of the same size.
// Spec: OpenCL API, Setting Kernel Arguments
// Spec: OpenCL C, Alignment of Types
/*!
[config]
# symptoms: wrong_value
# features: structs struct-arguments
clc_version_min: 12
build_options: -cl-std=CL1.2

[test]
name: shrunk
kernel_name: generated
global_size: 1 0 0
local_size: 1 0 0
arg_in: 0 uint2 5 1391586078
arg_out: 1 buffer uint[1] 1391586078
!*/

typedef struct { uint first, second; } S;
kernel void generated(S argument, global uint *out) {
    S copy = argument;
    argument.second = 1u;
    out[get_global_id(0)] = copy.second;
}
