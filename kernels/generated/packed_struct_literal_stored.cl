// In a packed struct the uint starts at byte 1. Its value is the same in either byte order.
// Spec: OpenCL C, Specifying Attributes of Types
/*!
[config]
# symptoms: wrong_value
# features: structs packed
clc_version_min: 12
build_options: -cl-std=CL1.2

[test]
name: shrunk
kernel_name: generated
global_size: 1 0 0
local_size: 1 0 0
arg_in: 0 buffer uchar[5] repeat 99
arg_out: 0 buffer uchar[5] 11 18 19 19 18
!*/

typedef struct __attribute__((packed)) { uchar tag; uint value; } S;
kernel void generated(global S *out) {
    out[get_global_id(0)] = (S){11, 0x12131312};
}
