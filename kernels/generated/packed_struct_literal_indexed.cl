// A packed struct may lie at any address, so copying its literal must not assume an alignment.
// Spec: OpenCL C, Specifying Attributes of Types
/*!
[config]
# symptoms: error_code
# features: structs packed
clc_version_min: 12
build_options: -cl-std=CL1.2

[test]
name: shrunk
kernel_name: generated
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 buffer uint[1] 11
!*/

typedef struct __attribute__((packed)) { uint values[2]; } S;
kernel void generated(global uint *out) {
    uint lid = get_local_id(0);
    S literal = (S){{11, 18}};
    out[get_global_id(0)] = literal.values[lid % 2];
}
