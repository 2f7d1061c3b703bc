// Work-items 0 and 1 make one outer round and work-item 2 makes two, and each round multiplies by 4.
// There is no barrier, so no work-item may follow another's count.
// Spec: OpenCL C, The OpenCL C Programming Language
/*!
[config]
# symptoms: wrong_value
# features: loops
clc_version_min: 12
build_options: -cl-std=CL1.2

[test]
name: shrunk
kernel_name: generated
global_size: 3 0 0
local_size: 3 0 0
arg_in: 0 buffer uint[3] 53 58 7
arg_out: 0 buffer uint[3] 212 232 112
!*/

kernel void generated(global uint *out) {
    uint lid = get_local_id(0);
    uint gid = get_global_id(0);
    uint outer = 0, inner;
    do {
        for (inner = 0; inner < 2u; inner++)
            out[gid] *= 2u;
    } while (++outer < lid);
}
