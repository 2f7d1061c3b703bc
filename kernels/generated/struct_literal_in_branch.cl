// A struct may be assigned a compound literal after its declaration. It is never read, so only the
// atomic shows: 21 & 1 is 1.
// Spec: OpenCL C, The OpenCL C Programming Language
// Spec: OpenCL C, Alignment of Types
/*!
[config]
# symptoms: crash
# features: branches structs atomics
clc_version_min: 30
require_device_features: int64
build_options: -cl-std=CL3.0

[test]
name: shrunk
kernel_name: generated
global_size: 1 0 0
local_size: 1 0 0
arg_in: 0 buffer uint[1] 21
arg_out: 0 buffer uint[1] 1
!*/

typedef struct { ulong values[3]; } S;
kernel void generated(global uint *out) {
    uint gid = get_global_id(0);
    S unread;
    if (1u) unread = (S){{11, 18, 25}};
    atomic_and(&out[gid], 1u);
}
