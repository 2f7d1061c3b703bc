// A compiler may turn this into a saturating subtraction, which it must then be able to run.
// Spec: OpenCL C, Operators
/*!
[config]
# symptoms: error_code
# features:
clc_version_min: 12
build_options: -cl-std=CL1.2

[test]
name: shrunk
kernel_name: generated
global_size: 3 0 0
local_size: 3 0 0
arg_out: 0 buffer uint[3] 0 0 4294967295
!*/

kernel void generated(global uint *out) {
    uint lid = get_local_id(0);
    out[get_global_id(0)] = 1u - (lid < 2u ? 1u : lid);
}
