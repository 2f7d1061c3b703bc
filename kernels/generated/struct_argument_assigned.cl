// Each work-item has its own copy of an argument, so both save the value that the host passed (0 and 7)
// before they overwrite it. The host passes the struct as a vector of the same size.
// Spec: OpenCL API, Setting Kernel Arguments
// Spec: OpenCL C, Alignment of Types
/*!
[config]
# symptoms: wrong_value
# features: structs struct-arguments
clc_version_min: 12
build_options: -cl-std=CL1.2

[test]
name: shrunk
kernel_name: generated
global_size: 2 0 0
local_size: 2 0 0
arg_in: 0 buffer uint[16] 100 0 0 0 0 0 0 10 200 0 0 0 0 0 0 20
arg_in: 1 uint8 0 0 0 0 0 0 0 7
arg_out: 2 buffer uint[2] 107 207
!*/

typedef struct { uint first; uint middle[6]; uint last; } S;
kernel void generated(global const S *in, S argument, global uint *out) {
    uint lid = get_local_id(0);
    local S tile[2];
    tile[lid] = argument;
    argument = in[lid];
    out[lid] = argument.first + tile[lid].last;
}
