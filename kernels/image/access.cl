// tracked.rs, access.rs, sampling.rs and queries.rs in utests/image define:
//   IMAGE                 the image's type: image2d_t
//   AXES                  the components of a 4-vector that address it: xy
//   READ, WRITE           the functions under test: read_imagef and write_imagef
//   VALUE                 the 4-vector that the host exchanges: float4
//   TO_VALUE, FROM_VALUE  convert from and to what the function takes: convert_float4 and convert_half4 for halves
// for `sample`:
//   POINT                 the type of the coordinates: float4 or int4
//   SAMPLER               argument, at_program_scope, or the name that DECLARATION declares
//   DECLARATION           nothing, or: const sampler_t NAME = MODES
// and for `query`:
//   ACCESS                read_only or write_only
//   ANSWER                the call under test, as an int4 or a scalar: get_image_width(image)
// The harness repeats a block marked `each part` for each case that shares the kernel, with PART as its number.

#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif
#ifdef cl_khr_3d_image_writes
#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable
#endif
#ifdef cl_khr_depth_images
#pragma OPENCL EXTENSION cl_khr_depth_images : enable
#endif

#define WHICH(x, a, b, c, d) (x == a ? 1 : x == b ? 2 : x == c ? 3 : x == d ? 4 : 0)

// template: read_texels
kernel void read_texels(read_only IMAGE image, global const int4 *at, global VALUE *dst) {
    size_t i = get_global_id(0);
    dst[i] = TO_VALUE(READ(image, at[i].AXES));
}

// template: write_texels
kernel void write_texels(write_only IMAGE image, global const int4 *at, global const VALUE *src) {
    size_t i = get_global_id(0);
    WRITE(image, at[i].AXES, FROM_VALUE(src[i]));
}

// template: sample at_program_scope
constant sampler_t at_program_scope = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_LINEAR;

// Colours are stored as bits, so that all builtins can share the kernel.
kernel void sample(read_only IMAGE image, global const POINT *at, global uint4 *dst, sampler_t argument, uint part) {
    size_t i = get_global_id(0);
    // each part
    DECLARATION;
    if (part == PART)
        dst[i] = as_uint4(READ(image, SAMPLER, at[i].AXES));
    // end part
}

// template: update_texels
// The second read must see the item's own write.
kernel void update_texels(read_write IMAGE image, global const int4 *at) {
    size_t i = get_global_id(0);
    WRITE(image, at[i].AXES, READ(image, at[i].AXES).yzwx);
    atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, memory_order_acq_rel, memory_scope_work_item);
    WRITE(image, at[i].AXES, ~READ(image, at[i].AXES));
}

// template: query
kernel void query(ACCESS IMAGE image, global int4 *dst, uint part) {
    // each part
    if (part == PART)
        *dst = ANSWER;
    // end part
}

// template: mix_images fetch
uint4 fetch(read_only image2d_t image, sampler_t sampler, int2 at) {
    return read_imageui(image, sampler, at);
}

// Several images and samplers in one kernel, passed on to a function.
kernel void mix_images(read_only image2d_t a, sampler_t edge, write_only image2d_t sum, read_only image2d_t b,
                       sampler_t border, write_only image2d_t difference) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    uint4 left = fetch(a, edge, at - (int2)(1, 0)), above = fetch(b, border, at - (int2)(0, 1));
    write_imageui(sum, at, left + above);
    write_imageui(difference, at, left - above);
}
