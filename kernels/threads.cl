// The result tells which amounts were added, and in which order.
kernel void mix_in(global uint *values, uint amount) {
    size_t i = get_global_id(0);
    values[i] = values[i] * 31 + amount;
}
