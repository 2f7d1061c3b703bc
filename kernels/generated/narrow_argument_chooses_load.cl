// The argument is not above 244, so the constant is chosen.
// Spec: OpenCL C, Ternary Selection Operator
/*!
[config]
# symptoms: wrong_value
# features: integers
clc_version_min: 12
build_options: -cl-std=CL1.2

[test]
name: shrunk
kernel_name: generated
global_size: 1 0 0
local_size: 1 0 0
arg_in: 0 buffer uchar[1] 65
arg_in: 1 uchar 216
arg_out: 2 buffer char[1] 1
!*/

kernel void generated(global const uchar *in, uchar limit, global char *out) {
    uint gid = get_global_id(0);
    out[gid] = limit > 244 ? as_char(in[gid]) : (char)1;
}
