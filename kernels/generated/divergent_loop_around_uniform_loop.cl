// After the barrier, work-item n makes n + 1 rounds and adds 1 in each. That all agree on the inner
// loop's count does not make them agree on the outer one's.
// Spec: OpenCL C, Synchronization Functions
/*!
[config]
# symptoms: wrong_value
# features: loops barriers
clc_version_min: 12
build_options: -cl-std=CL1.2

[test]
name: shrunk
kernel_name: generated
global_size: 2 0 0
local_size: 2 0 0
arg_out: 0 buffer uint[2] 2 3
!*/

kernel void generated(global uint *out) {
    uint lid = get_local_id(0);
    uint gid = get_global_id(0);
    local uint tile[2];
    tile[lid] = 1u;
    barrier(CLK_LOCAL_MEM_FENCE);
    uint outer, inner;
    for (outer = 0; outer < lid % 3u + 1u; outer++) {
        for (inner = 0; inner < (uint)get_group_id(0) % 3u + 1u; inner++) {
        }
        tile[lid] += 1u;
    }
    out[gid] = tile[lid];
}
