// An array in a struct argument can be indexed at run time, like any private array.
// The host passes the struct as a vector of the same size.
// Spec: OpenCL API, Setting Kernel Arguments
// Spec: OpenCL C, Alignment of Types
/*!
[config]
# symptoms: crash
# features: structs struct-arguments
clc_version_min: 12
build_options: -cl-std=CL1.2

[test]
name: shrunk
kernel_name: generated
global_size: 2 0 0
local_size: 1 0 0
arg_in: 0 uint 2
arg_in: 1 ushort8 1 2 3 4 50 60 70 80
arg_out: 2 buffer uint[2] repeat 120
!*/

typedef struct { uint unused[2]; ushort values[4]; } S;
kernel void generated(uint index, S argument, global uint *out) {
    out[get_global_id(0)] = (uint)argument.values[0] + (uint)argument.values[index % 4];
}
