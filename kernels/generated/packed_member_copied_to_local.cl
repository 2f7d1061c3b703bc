// A packed struct is aligned to one byte, so `inner` starts at byte 1, and a copy keeps its value.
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
arg_in: 0 buffer uchar[5] 11 18 19 19 18
arg_out: 1 buffer uint[1] 0x12131312
!*/

typedef struct __attribute__((packed)) { uint value; } Inner;
typedef struct { uchar tag; Inner inner; } Outer;
kernel void generated(global const Outer *in, global uint *out) {
    uint lid = get_local_id(0);
    local Outer tile[1];
    tile[lid] = in[get_global_id(0)];
    out[get_global_id(0)] = tile[lid].inner.value;
}
