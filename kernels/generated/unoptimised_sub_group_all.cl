// The only work-item is lane 0 of sub-group 0, and it makes both stores. Switching optimisation off
// must not change that.
// Spec: OpenCL C, Sub-Group Functions
/*!
[config]
# symptoms: error_code crash
# features: sub-groups unoptimised
clc_version_min: 30
build_options: -cl-std=CL3.0 -cl-opt-disable
require_device_features: subgroups

[test]
name: shrunk
kernel_name: generated
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 buffer uint[1] 1
arg_out: 1 buffer uint[1] 0
!*/

kernel void generated(global uint *out, global uint *lanes) {
    uint gid = get_global_id(0);
    lanes[gid] = get_sub_group_id() * 1000 + get_sub_group_local_id();
    uint unused = sub_group_all(as_int(1u)) != 0;
    out[gid] = 1u;
}
