// A struct of ulongs is only 8-byte aligned, so copying its literal must not use wider accesses.
// Each work-item adds 18 and 32 to `middle` of its input.
// Spec: OpenCL C, The OpenCL C Programming Language
// Spec: OpenCL C, Alignment of Types
/*!
[config]
# symptoms: error_code
# features: structs unoptimised
clc_version_min: 12
require_device_features: int64
build_options: -cl-std=CL1.2 -cl-opt-disable

[test]
name: shrunk
kernel_name: generated
global_size: 2 0 0
local_size: 2 0 0
arg_in: 0 buffer ulong[8] 1 2 3 4 5 6 7 8
arg_out: 1 buffer uint[2] 53 57
!*/

typedef struct { ulong pair[2]; ulong middle; ulong last; } wide;
kernel void generated(constant wide *in, global uint *out) {
    uint item = get_global_id(0);
    uint middle = (uint)in[item].middle;
    wide literal = (wide){{11, 18}, 25, 32};
    out[item] = middle + (uint)literal.pair[1] + (uint)literal.last;
}
