// The group has two work-items, so neither reaches the barrier. Only work-item 1 replaces its value, by 1 % 1.
// Spec: OpenCL C, Synchronization Functions
/*!
[config]
# symptoms: crash
# features: branches switches barriers structs
clc_version_min: 12
build_options: -cl-std=CL1.2

[test]
name: shrunk
kernel_name: generated
global_size: 2 0 0
local_size: 2 0 0
arg_in: 0 buffer ushort[2] 4717 49958
arg_out: 1 buffer uint[2] 4717 0
!*/

typedef struct { ushort value; } Inner;
typedef struct { Inner inner; } Outer;
kernel void generated(constant Outer *in, global uint *out) {
    uint lid = get_local_id(0);
    uint gid = get_global_id(0);
    uint size = get_local_size(0);
    Inner copy = in[gid].inner;
    switch (size) {
    case 1:
        barrier(CLK_LOCAL_MEM_FENCE);
        break;
    default:
        if (lid) {
        }
    case 3:
        switch (lid % 2u) {
        default:
            copy.value = 1u % lid;
        case 0:;
        }
    }
    if (lid & 2u)
        out[gid] = 5u;
    out[gid] = copy.value;
}
