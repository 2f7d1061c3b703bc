// The last item wraps to -32768. Its abs is 32768, which as a short is -32768 again and leaves a remainder of -2.
// Spec: OpenCL C, Integer Functions
/*!
[config]
# symptoms: wrong_value
# features: builtins integers arrays array-loops
clc_version_min: 12
build_options: -cl-std=CL1.2

[test]
name: shrunk
kernel_name: generated
dimensions: 1
global_size: 7 0 0
local_size: 7 0 0
arg_in: 0 buffer short[7] -27327 -12338 32766 21601 32766 14280 32767
arg_in: 1 buffer uint[7] 30 6 27 14 69 88 84
arg_out: 1 buffer uint[7] 4294939969 4294954960 32766 21604 32766 14280 32766
!*/

kernel void generated(global const short *in0, global uint *out0) {
    uint lid = get_local_id(0);
    uint gid = get_global_id(0);
    local short tile0[7];
    tile0[lid] = in0[gid];
    short a0[2];
    a0[1u] = tile0[lid];
    uchar v0;
    for (v0 = (uchar)0; v0 < (uchar)2; v0 += (uchar)1) {
        a0[1] = as_short((ushort)((ushort)a0[1] + (ushort)(short)(as_short(abs(a0[1])) % (short)3)));
    }
    out0[gid] = (uint)a0[1u];
}
