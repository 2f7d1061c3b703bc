// Whole kernels, as programs write them.
//
// utests/bench/application.rs defines:
//   TILE  the side of a work-group: 16

// template: matrix_product
kernel void matrix_product(global const float *a, global const float *b, global float *product) {
    local float tile_of_a[TILE][TILE], tile_of_b[TILE][TILE];
    uint side = get_global_size(0), column = get_global_id(0), row = get_global_id(1);
    uint x = get_local_id(0), y = get_local_id(1);
    float sum = 0;
    for (uint start = 0; start < side; start += TILE) {
        tile_of_a[y][x] = a[row * side + start + x];
        tile_of_b[y][x] = b[(start + y) * side + column];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint k = 0; k < TILE; k++)
            sum += tile_of_a[y][k] * tile_of_b[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    product[row * side + column] = sum;
}

// template: scan
kernel void scan(global const uint *in, global uint *sums, local uint *shared) {
    uint item = get_local_id(0), sum = in[get_global_id(0)];
    for (uint distance = 1; distance < get_local_size(0); distance *= 2) {
        shared[item] = sum;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (item >= distance)
            sum += shared[item - distance];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    sums[get_global_id(0)] = sum;
}

// template: stencil
kernel void stencil(global const float *in, global float *out) {
    uint side = get_global_size(0), last = side - 1, x = get_global_id(0), y = get_global_id(1);
    out[y * side + x] = 4 * in[y * side + x]
                      + in[y * side + ((x - 1) & last)] + in[y * side + ((x + 1) & last)]
                      + in[((y - 1) & last) * side + x] + in[((y + 1) & last) * side + x];
}
