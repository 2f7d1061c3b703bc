kernel void rotate_left(global const uint *in, global uint *out, uint by) {
    size_t i = get_global_id(0);
    out[i] = rotate(in[i], by);
}
