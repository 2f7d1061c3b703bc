// The bits of a float are a `uint` like any other, and 2.25 is 0x40100000.
// Spec: OpenCL C, OpenCL C 1.x Legacy Atomics
/*!
[config]
# symptoms: crash
# features: atomics floats
clc_version_min: 12
build_options: -cl-std=CL1.2

[test]
name: shrunk
kernel_name: generated
global_size: 1 0 0
local_size: 1 0 0
arg_in: 0 buffer uint[1] 0x35
arg_out: 0 buffer uint[1] 0x40100035
arg_in: 1 buffer float[1] 2.25
!*/

kernel void generated(global uint *out, global const float *in) {
    uint gid = get_global_id(0);
    atomic_or(&out[gid], as_uint(fmax(in[gid], 1.0f)));
}
