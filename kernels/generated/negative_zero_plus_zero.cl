// The sum of -0 and +0 is +0. Only `-cl-no-signed-zeros` lets a compiler drop the addition.
// Spec: OpenCL C, OpenCL Numerical Compliance
/*!
[config]
# symptoms: wrong_value
# features: floats
clc_version_min: 12
build_options: -cl-std=CL1.2

[test]
name: shrunk
kernel_name: generated
global_size: 1 0 0
local_size: 1 0 0
arg_in: 0 buffer float[1] -0.0
arg_out: 1 buffer uint[1] 0
!*/

kernel void generated(global const float *in, global uint *out) {
    uint gid = get_global_id(0);
    out[gid] = as_uint(in[gid] + 0.0f);
}
