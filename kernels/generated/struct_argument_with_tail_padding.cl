// The size of a struct includes the padding after its last member, so the argument takes 8 bytes.
// The host passes the struct as a vector of that size.
// Spec: OpenCL API, Setting Kernel Arguments
// Spec: OpenCL C, Alignment of Types
/*!
[config]
# symptoms: error_code
# features: structs struct-arguments
clc_version_min: 12
build_options: -cl-std=CL1.2

[test]
name: shrunk
kernel_name: generated
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 buffer uint[1] 7
arg_in: 1 ushort4 1 2 7 0
!*/

typedef struct { uint wide; ushort narrow; } Inner;
typedef struct { Inner inner; } Outer;
kernel void generated(global uint *out, Outer argument) {
    out[get_global_id(0)] = argument.inner.narrow;
}
