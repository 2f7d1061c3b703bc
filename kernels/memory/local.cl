// utests/memory/arguments.rs defines T, the type that a local argument points to.

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

// template: three_arrays
// Two local arguments around a declared array: each item fills its slot in all three and reads its
// neighbour's. The odd-sized byte array comes first, to push the next one off its alignment.
kernel void three_arrays(local uchar *bytes, local T *values, global const T *src, global T *dst, global uint *other) {
    local uint declared[64];
    uint i = get_global_id(0), me = get_local_id(0), next = (me + 1) % get_local_size(0);
    bytes[me] = 3 * i + 1;
    values[me] = src[i];
    declared[me] = 1000 * i + 7;
    barrier(CLK_LOCAL_MEM_FENCE);
    dst[i] = values[next];
    other[3 * i] = bytes[next];
    other[3 * i + 1] = declared[next];
    other[3 * i + 2] = (size_t)values % sizeof(T);
}

// template: two_blocks
// Fills two local arguments from end to end, then reads each backwards.
kernel void two_blocks(local uint *a, uint a_count, local uint *b, uint b_count, global uint *dst) {
    uint me = get_local_id(0), step = get_local_size(0), group = get_group_id(0);
    for (uint i = me; i < a_count; i += step)
        a[i] = 2 * i + group;
    for (uint i = me; i < b_count; i += step)
        b[i] = ~(3 * i + group);
    barrier(CLK_LOCAL_MEM_FENCE);
    dst += group * (a_count + b_count);
    for (uint i = me; i < a_count; i += step)
        dst[i] = a[a_count - 1 - i];
    for (uint i = me; i < b_count; i += step)
        dst[a_count + i] = b[b_count - 1 - i];
}
