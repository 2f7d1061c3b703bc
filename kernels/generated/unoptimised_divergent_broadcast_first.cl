// Not all lanes need call `sub_group_broadcast_first`, and each work-item doubles its element once after the branch.
// Spec: OpenCL C, Built-in Sub-Group Ballot Functions
/*!
[config]
# symptoms: crash wrong_value
# features: sub-groups unoptimised ballots divergent-lanes
clc_version_min: 30
build_options: -cl-std=CL3.0 -cl-opt-disable
require_device_extensions: cl_khr_subgroup_ballot

[test]
name: shrunk
kernel_name: generated
global_size: 2 0 0
local_size: 2 0 0
arg_in: 0 buffer uint[2] 78 82
arg_out: 0 buffer uint[2] 156 164
!*/

kernel void generated(global uint *out) {
    uint lid = get_local_id(0);
    uint gid = get_global_id(0);
    short first;
    if (lid) first = sub_group_broadcast_first((short)1);
    out[gid] *= 2u;
}
