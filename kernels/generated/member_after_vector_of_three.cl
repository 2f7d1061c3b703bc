// A vector of three takes the room of four, also in the literal of a struct, so the array after it starts with 32.
// Spec: OpenCL C, Alignment of Types
/*!
[config]
# symptoms: wrong_value
# features: structs integers vectors
clc_version_min: 12
build_options: -cl-std=CL1.2

[test]
name: shrunk
kernel_name: generated
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_in: 0 buffer uint[4] 25 47 64 46
arg_out: 0 buffer uint[4] 32 47 64 46
!*/

typedef struct { ushort3 m0; uint m1[4]; } S0;
kernel void generated(global uint *out0) {
    uint lid = get_local_id(0);
    uint gid = get_global_id(0);
    S0 s0 = (S0){(ushort3)(11, 18, 25), {32, 39, 46, 53}};
    out0[gid] = s0.m1[lid % 4];
}
