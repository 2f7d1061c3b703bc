// The result tells the local size that the code was made for.
kernel void reverse_groups(global uint *values, local uint *staged) {
    size_t i = get_global_id(0), lane = get_local_id(0);
    staged[lane] = values[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    values[i] = staged[get_local_size(0) - 1 - lane];
}
