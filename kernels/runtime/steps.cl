// Steps do not commute, so the result tells in which order they ran.
kernel void take_step(global uint *values, uint amount) {
    size_t i = get_global_id(0);
    values[i] = values[i] * 31 + amount;
}

kernel void combine(global const uint *a, global const uint *b, global uint *dst) {
    size_t i = get_global_id(0);
    dst[i] = a[i] * 7 - b[i];
}

kernel void double_vectors(global uint16 *values) {
    values[get_global_id(0)] *= 2;
}
