// The element is below 1, so it is chosen.
// Spec: OpenCL C, Ternary Selection Operator
/*!
[config]
# symptoms: crash
# features: integers arrays
clc_version_min: 12
build_options: -cl-std=CL1.2

[test]
name: shrunk
kernel_name: generated
global_size: 1 0 0
local_size: 1 0 0
arg_in: 0 buffer char[2] 65 -50
arg_out: 1 buffer char[1] -50
!*/

kernel void generated(global const char *in, global char *out) {
    uint gid = get_global_id(0);
    out[gid] = 1 > in[gid * 2 + 1u] ? in[gid * 2 + 1u] : (char)1;
}
