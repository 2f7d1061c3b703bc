// Only the two low bits of a mask choose among four components, so 7 chooses the last.
// Spec: OpenCL C, Miscellaneous Vector Functions
/*!
[config]
# symptoms: wrong_value
# features: floats vectors
clc_version_min: 12
build_options: -cl-std=CL1.2

[test]
name: shrunk
kernel_name: generated
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 buffer float4[1] 1 1 1 1
!*/

kernel void generated(global float4 *out) {
    uint gid = get_global_id(0);
    out[gid] = shuffle((float4)(1.0f), (uint4)(7u));
}
