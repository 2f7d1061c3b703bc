// Any non-zero predicate is true (OpenCL C, Work-group Collective Functions), not only an odd one.
// Spec: OpenCL C, Work-group Collective Functions
/*!
[config]
# symptoms: wrong_value crash
# features: collectives
clc_version_min: 30
build_options: -cl-std=CL3.0
require_device_features: work_group_collective_functions

[test]
name: shrunk
kernel_name: generated
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 buffer uint[1] 1
!*/

kernel void generated(global uint *out) {
    out[get_global_id(0)] = work_group_all(0xfffe) != 0;
}
