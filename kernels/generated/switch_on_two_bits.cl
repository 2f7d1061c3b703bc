// 4 % 4 is 0, so work-item 4 stores as 0 and 3 do. An optimiser may narrow the selector to two bits.
// Spec: OpenCL C, The OpenCL C Programming Language
/*!
[config]
# symptoms: wrong_value
# features: switches
clc_version_min: 12
build_options: -cl-std=CL1.2

[test]
name: shrunk
kernel_name: generated
global_size: 5 0 0
local_size: 5 0 0
arg_in: 0 buffer uint[5] repeat 9
arg_out: 0 buffer uint[5] 1 9 9 1 1
!*/

kernel void generated(global uint *out) {
    uint lid = get_local_id(0);
    switch (lid % 4u) {
    case 3:
    case 0:
        out[lid] = 1u;
    }
}
