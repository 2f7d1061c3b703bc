// The only work-item passes the branch by, so the vector keeps its components, rounded towards zero.
// Spec: OpenCL C, Synchronization Functions
/*!
[config]
# symptoms: crash
# features: branches barriers integers floats vectors
clc_version_min: 12
build_options: -cl-std=CL1.2

[test]
name: shrunk
kernel_name: generated
global_size: 1 0 0
local_size: 1 0 0
arg_in: 0 buffer float3[1] 0 -1.75 -1
arg_out: 1 buffer float4[1] 0 -1 -1 0
!*/

kernel void generated(global const float3 *in, global float4 *out) {
    uint lid = get_local_id(0);
    uint gid = get_global_id(0);
    float3 whole = convert_float3(convert_char3(in[gid]));
    if (lid) {
        whole = (float3)(1.0f);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[gid] = whole.xyzx;
}
