// Each work-item has its own array of ones, and stores 0 to the element after that of its id. So only work-item 0
// changes element 1. The pointer never takes the address of the scalar.
// Spec: OpenCL C, Indirection Operator
/*!
[config]
# symptoms: wrong_value
# features: integers pointers arrays
clc_version_min: 12
build_options: -cl-std=CL1.2

[test]
name: shrunk
kernel_name: generated
global_size: 16 0 0
local_size: 16 0 0
arg_out: 0 buffer uint[16] 0 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1
!*/

kernel void generated(global uint *out) {
    uint gid = get_global_id(0);
    short array[64];
    for (uint i = 0u; i < 64u; i++) {
        array[i] = 1;
    }
    short scalar;
    private short *pointer = (uint)array[1] > 1u ? &scalar : &array[(uint)get_global_id(0)];
    pointer[1] = as_short((ushort)(1 - (ushort)pointer[0]));
    out[gid] = (uint)array[1];
}
