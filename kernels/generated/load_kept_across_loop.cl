// The variable keeps what was loaded before the store, also past a loop that has no barrier in it.
// Spec: OpenCL C, The OpenCL C Programming Language
/*!
[config]
# symptoms: wrong_value
# features: loops structs
clc_version_min: 12
build_options: -cl-std=CL1.2

[test]
name: shrunk
kernel_name: generated
global_size: 1 0 0
local_size: 1 0 0
arg_in: 0 buffer uint[2] 1 2
arg_out: 1 buffer uint[1] 4
arg_in: 2 buffer uint[2] 3 4
arg_out: 2 buffer uint[2] 1 2
!*/

typedef struct { uint first, second; } Pair;
kernel void generated(global const Pair *in, global uint *out, global Pair *pairs) {
    uint gid = get_global_id(0);
    uint old = pairs[gid].second;
    for (uint i = 0; i < 3u; i++) {
        pairs[gid] = in[gid];
    }
    out[gid] = old;
}
