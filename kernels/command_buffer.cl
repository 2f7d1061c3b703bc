// Each run leaves another value, so the result tells how often the kernel has run.
kernel void next_value(global uint *values, global const uint *previous) {
    size_t i = get_global_id(0);
    values[i] = previous[i] * 31 + (uint)i + 1;
}

kernel void mix_bytes(global const uchar *from, global uchar *to) {
    size_t i = get_global_id(0);
    to[i] = (uchar)(to[i] * 3 + from[i]);
}

// Takes long enough for a command that does not wait for it to get ahead.
kernel void take_time(global uint *value) {
    uint x = *value;
    for (uint round = 0; round < 500000; round++)
        x = (x ^ x >> 7) * 31 + round;
    *value = x;
}

#define PACKED(query) (uint)(query(0) | query(1) << 8 | query(2) << 16)
#define FROM_OFFSET(axis) (get_global_id(axis) - get_global_offset(axis))

kernel void write_shape(global uint4 *out, uint room) {
    size_t item = FROM_OFFSET(0) + get_global_size(0) * (FROM_OFFSET(1) + get_global_size(1) * FROM_OFFSET(2));
    if (item < room)
        out[item] = (uint4)(PACKED(get_global_id), PACKED(get_global_size) | get_work_dim() << 24,
                            PACKED(get_local_id), PACKED(get_local_size));
}

typedef struct {
    uint first, middle, last;
} Triple;

// The result depends on an argument of each kind.
kernel void combine(global uint *out, global const uint *in, constant uint *table, local uint *scratch, uchar small,
                    uint4 vector, Triple triple) {
    size_t i = get_global_id(0), lane = get_local_id(0);
    scratch[lane] = in ? in[i] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = scratch[lane ^ 1] + 3 * table[i] + 5 * small + 7 * vector.x + 11 * vector.w + 13 * triple.first +
             17 * triple.last;
}

__attribute__((reqd_work_group_size(2, 1, 1))) kernel void in_pairs(global uint *out) {
    out[get_global_id(0)] = (uint)get_local_size(0);
}

#ifdef __IMAGE_SUPPORT__
// Each row of `to` gets that of `from`, a texel further right. The sampler decides what lies left of the edge.
kernel void shift_right(read_only image2d_t from, sampler_t sampler, write_only image2d_t to) {
    int2 at = (int2)((int)get_global_id(0), (int)get_global_id(1));
    write_imageui(to, at, read_imageui(from, sampler, at - (int2)(1, 0)));
}

kernel void shift_right_without_sampler(read_only image2d_t from, write_only image2d_t to) {
    int2 at = (int2)((int)get_global_id(0), (int)get_global_id(1));
    write_imageui(to, at, read_imageui(from, (int2)(max(at.x - 1, 0), at.y)));
}
#endif
