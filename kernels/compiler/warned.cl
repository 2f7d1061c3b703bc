// The specification asks for a warning here.
#pragma OPENCL EXTENSION cl_utest_no_such_extension : disable
kernel void warned(global uint *out, global const float *in) {
    out[get_global_id(0)] = 7;
}
