kernel void store_constant(global uint *out) {
    out[0] = 42;
}
