// utests/group_size/heavy.rs defines:
//   WORDS           the length of the private table
//   BETWEEN         a barrier, or nothing
//   DECLARED_WORDS  the length of the local table, or 0 to use the argument

// template: private_table
// Each work-item holds a table across a barrier, and then follows the links in it.
kernel void private_table(global uint *out, global const uint *seeds) {
    uint table[WORDS];
    uint value = seeds[get_global_id(0)];
    for (uint at = 0; at < WORDS; at++)
        table[at] = value = value * 69069 + at;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint hop = 0; hop < WORDS; hop++)
        value = value * 3 + table[(value >> 16) % WORDS];
    out[get_global_id(0)] = value;
}

// template: large_table
// Each work-item fills a table, and then reads both its ends and a few words that no compiler can foresee.
kernel void large_table(global uint *out, global const uint *seeds, uint hops) {
    uint table[WORDS];
    uint seed = seeds[get_global_id(0)];
    for (uint at = 0; at < WORDS; at++)
        table[at] = (seed ^ at) * 69069;
    BETWEEN;
    uint value = table[0] ^ table[WORDS - 1];
    for (uint hop = 0; hop < hops; hop++)
        value = value * 3 + table[(value >> 8) % WORDS];
    out[get_global_id(0)] = value;
}

// template: live_values
// Each work-item holds 64 values across a barrier, which strains registers and not memory.
kernel void live_values(global uint *out, volatile global uint16 *values) {
    volatile global uint16 *mine = values + get_global_id(0) * 4;
    uint16 a = mine[0], b = mine[1], c = mine[2], d = mine[3];
    barrier(CLK_GLOBAL_MEM_FENCE);
    vstore16(a + 3 * b + 5 * c + 7 * d, get_global_id(0), out);
}

// template: local_table
// A group fills its local memory, and each work-item sums words that others wrote.
kernel void local_table(global uint *out, uint words, local uint *argument) {
#if DECLARED_WORDS
    local uint table[DECLARED_WORDS];
#else
    local uint *table = argument;
#endif
    uint me = get_local_id(0), size = get_local_size(0), group = get_group_id(0);
    for (uint at = me; at < words; at += size)
        table[at] = (at + 1) * (at + group + 77);
    barrier(CLK_LOCAL_MEM_FENCE);
    uint sum = 0;
    for (uint at = me; at < words; at += size)
        sum = sum * 3 + table[words - 1 - at];
    out[get_global_id(0)] = sum;
}
