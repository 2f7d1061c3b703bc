// Work-item n stores 1 - (0 + 1 + ... + n-1). An optimiser may turn the loop into a 33-bit product.
// Spec: OpenCL C, The OpenCL C Programming Language
/*!
[config]
# symptoms: error_code
# features: loops
clc_version_min: 12
build_options: -cl-std=CL1.2

[test]
name: shrunk
kernel_name: generated
global_size: 4 0 0
local_size: 4 0 0
arg_out: 0 buffer uint[4] 1 1 0 0xfffffffe
!*/

kernel void generated(global uint *out) {
    uint lid = get_local_id(0);
    uint sum = 1u;
    for (uint i = 0; i < lid; i++) {
        sum -= i;
    }
    out[lid] = sum;
}
