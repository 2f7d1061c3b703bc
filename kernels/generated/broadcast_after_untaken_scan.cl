// No group is empty, so the branch is never taken, and the only work-item broadcasts 1 to itself.
// Spec: OpenCL C, Sub-Group Functions
/*!
[config]
# symptoms: wrong_value crash
# features: branches loops sub-groups
clc_version_min: 30
build_options: -cl-std=CL3.0
require_device_features: subgroups

[test]
name: shrunk
kernel_name: generated
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 buffer uint[1] 1
!*/

kernel void generated(global uint *out) {
    uint lid = get_local_id(0);
    uint gid = get_global_id(0);
    uint size = get_local_size(0);
    local uint tile[1];
    uint value, round;
    if (size == 0u) {
        for (round = 0; round < lid; round++) {
        }
        value = sub_group_scan_exclusive_min(tile[1u % size]);
    }
    value = sub_group_broadcast(1u, 1u % size);
    out[gid] = value;
}
