// Each run leaves another value, so the result tells how often the kernel has run.
kernel void next_value(global uint *values, global const uint *previous) {
    size_t i = get_global_id(0);
    values[i] = previous[i] * 31 + (uint)i + 1;
}
