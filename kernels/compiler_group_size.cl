// Each work-item stores its own linear id.
kernel void compiler_group_size(global uint *dst) {
    size_t row = get_global_id(2) * get_global_size(1) + get_global_id(1);
    size_t item = row * get_global_size(0) + get_global_id(0);
    dst[item] = (uint)item;
}

// utests/group_size/unaligned.rs defines WANT_BIT_FIELDS for the test of true bit-fields.
#if defined(WANT_BIT_FIELDS) && defined(__cl_clang_bitfields)
#pragma OPENCL EXTENSION __cl_clang_bitfields : enable
#define HAS_BIT_FIELDS 1
struct span {
    unsigned begin : 16;
    unsigned end : 16;
    unsigned origin;
};
#else
#define HAS_BIT_FIELDS 0
struct span {
    ushort begin;
    ushort end;
    uint origin;
};
#endif

kernel void has_bit_fields(global uint *answer) {
    *answer = HAS_BIT_FIELDS;
}

// Each of the first `active` work-items paints the elements of its span.
kernel void compiler_group_size4(global const struct span *src, global uint *dst, uint active, uint colour) {
    uint item = (uint)get_global_id(0);
    if (item >= active)
        return;
    struct span mine = src[item];
    for (uint at = mine.begin; at <= mine.end; at++)
        dst[mine.origin + at] = colour;
}
