// Kernels that are bound by the bandwidth of buffers or images.
//
// utests/bench/buffer.rs defines:
//   READS  the vectors that each work-item reads: 16
//   T      the type of the elements: uint4

#define NEAREST (CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST)

// template: read_vectors
kernel void read_vectors(global const uint4 *in, global uint *sums) {
    uint sum = 0;
    for (int row = 0; row < READS; row++) {
        uint4 vector = in[row * get_global_size(0) + get_global_id(0)];
        sum += vector.x ^ vector.y ^ vector.z ^ vector.w;
    }
    sums[get_global_id(0)] = sum;
}

// template: copy_elements
kernel void copy_elements(global const T *in, global T *out) {
    out[get_global_id(0)] = in[get_global_id(0)];
}

// template: read_texels
kernel void read_texels(read_only image2d_t in, global uchar4 *out) {
    const sampler_t nearest = NEAREST;
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    out[at.y * get_global_size(0) + at.x] = convert_uchar4(read_imageui(in, nearest, at));
}

// template: copy_texels
kernel void copy_texels(read_only image2d_t in, write_only image2d_t out) {
    const sampler_t nearest = NEAREST;
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imageui(out, at, read_imageui(in, nearest, at));
}
