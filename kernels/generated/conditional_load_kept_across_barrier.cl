// Work-item 0 reads its element while it holds 1. The later store and the barrier do not change what it read.
// Spec: OpenCL C, Synchronization Functions
/*!
[config]
# symptoms: wrong_value
# features: barriers
clc_version_min: 12
build_options: -cl-std=CL1.2

[test]
name: shrunk
kernel_name: generated
global_size: 2 0 0
local_size: 2 0 0
arg_out: 0 buffer uint[2] 1 1
!*/

kernel void generated(global uint *out) {
    uint lid = get_local_id(0);
    uint gid = get_global_id(0);
    local uint tile[2];
    tile[lid] = 1u;
    uint saved = lid ? 1u : tile[lid];
    tile[lid] = 2u;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[gid] = saved;
}
