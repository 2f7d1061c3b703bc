// utests/group_size/aligned.rs defines:
//   ALIGNMENT  what the arrays ask for, in bytes
//   IN_LOCAL   1 for arrays in local memory, 0 for private ones
//   GROUP      the most work-items in a work-group

// template: aligned_arrays
// Two aligned arrays of odd sizes follow one of bytes. Each work-item reports their addresses, of which `masks` keep
// the low bits where no compiler can assume them, and then an element of each array.
kernel void aligned_arrays(global uint *out, global const uint *seeds, uint2 masks) {
#if IN_LOCAL
    local uchar before[3 * GROUP];
    local uchar first[3 * GROUP] __attribute__((aligned(ALIGNMENT)));
    local uint16 second[3 * GROUP] __attribute__((aligned(ALIGNMENT)));
    size_t mine = 3 * get_local_id(0);
#else
    uchar before[3];
    uchar first[3] __attribute__((aligned(ALIGNMENT)));
    uint16 second[3] __attribute__((aligned(ALIGNMENT)));
    size_t mine = 0;
#endif
    uint seed = seeds[get_global_id(0)];
    for (uint at = 0; at < 3; at++) {
        before[mine + at] = (uchar)(seed + at);
        first[mine + at] = (uchar)(seed >> 8 * at);
        second[mine + at] = (uint16)(seed * (at + 2));
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    out += 5 * get_global_id(0);
    out[0] = (uint)(size_t)first & masks.x;
    out[1] = (uint)(size_t)second & masks.y;
    out[2] = before[mine + seed % 3];
    out[3] = first[mine + seed % 3];
    out[4] = second[mine + seed % 3].sf;
}
