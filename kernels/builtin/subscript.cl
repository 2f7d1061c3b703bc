// utests/builtin/subscript.rs defines:
//   T     the type of the elements: uchar
//   BODY  what the work-item i does: if (i < n) out[i] = in[i];
// The harness repeats a block marked `each part` for each case that shares the kernel, with PART as its number.

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif

// template: copy_elements
kernel void copy_elements(global T *restrict out, global const T *restrict in, uint first_out, uint first_in, uint n,
                          uint part) {
    size_t i = get_global_id(0);
    out += first_out;
    in += first_in;
    // each part
    if (part == PART) {
        BODY
    }
    // end part
}
