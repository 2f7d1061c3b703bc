// The call in the loop returns the 8 that was in the buffer, and the call after the loop stores that again.
// Spec: OpenCL C, The OpenCL C Programming Language
/*!
[config]
# symptoms: wrong_value
# features: loops calls
clc_version_min: 12
build_options: -cl-std=CL1.2

[test]
name: shrunk
kernel_name: generated
global_size: 1 0 0
local_size: 1 0 0
arg_in: 0 buffer uint[1] 8
arg_out: 0 buffer uint[1] 8
!*/

uint store_and_return(uint *stored, uint returned, global uint *out) {
    out[get_global_id(0)] = *stored;
    return returned;
}

kernel void generated(global uint *out) {
    uint one = 1u, result, round = 0;
    do {
        result = store_and_return(&one, out[get_global_id(0)], out);
    } while (++round < (uint)get_local_id(0));
    store_and_return(&result, 1u, out);
}
