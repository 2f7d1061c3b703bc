// utests/compiler/swizzle.rs defines:
//   T               the type of the components: int
//   TARGET, SOURCE  the types of the vectors: int4 and int8
//   ASSIGN(v)       the assignment under test: v.xy = source.s31
//   IN_MEMORY       1 to assign to global memory, 0 to a private variable
// The harness repeats a block marked `each part` for each case that shares the kernel, with PART as its number.

// template: assign
// Each work-item has 16 elements of `targets` and of `sources`, and uses a vector at the start of each.
kernel void assign(global T *targets, global const T *sources, uint part) {
    size_t first = get_global_id(0) * 16;
    // each part
    if (part == PART) {
        global TARGET *in_memory = (global TARGET *)(targets + first);
        SOURCE source = *(global const SOURCE *)(sources + first);
#if IN_MEMORY
        ASSIGN((*in_memory));
#else
        TARGET target = *in_memory;
        ASSIGN(target);
        *in_memory = target;
#endif
    }
    // end part
}
