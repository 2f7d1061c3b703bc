// function.rs and spellings.rs in utests/work_item define:
//   ASK(dimension)  the call under test: get_global_id(dimension)
//   DIMENSION(n)    the argument of the nth call: n, or dimensions[n] to hide it from the compiler
//   BEFORE          nothing, or barrier(CLK_LOCAL_MEM_FENCE)
// The harness repeats a block marked `each part` for each case that shares the kernel, with PART as its number.

// The linear id of the calling work-item; a stray one gets the guard band after the last.
// These are macros so that only `ask_in_call` depends on calls.
#ifdef CL_VERSION_1_1
#define FROM_OFFSET(axis) (get_global_id(axis) - get_global_offset(axis))
#else
#define FROM_OFFSET(axis) get_global_id(axis)
#endif
#define LINEAR_ID ((FROM_OFFSET(2) * get_global_size(1) + FROM_OFFSET(1)) * get_global_size(0) + FROM_OFFSET(0))
#define OWN_SLOT (LINEAR_ID < items ? LINEAR_ID : items)

// template: ask
// Each work-item stores what ASK gives for the three dimensions that DIMENSION yields.
kernel void ask(global uint *out, global const uint *dimensions, uint items, uint part) {
    size_t item = OWN_SLOT;
    global size_t *mine = (global size_t *)out + item * 3;
    BEFORE;
    // each part
    if (part == PART) {
        mine[0] = ASK(DIMENSION(0));
        mine[1] = ASK(DIMENSION(1));
        mine[2] = ASK(DIMENSION(2));
    }
    // end part
}

// template: ask_in_loop
kernel void ask_in_loop(global uint *out, global const uint *dimensions, uint items, uint part) {
    global size_t *mine = (global size_t *)out + OWN_SLOT * 3;
    // each part
    if (part == PART)
        for (uint dimension = dimensions[0]; dimension <= dimensions[2]; dimension++)
            *mine++ = ASK(dimension);
    // end part
}

// template: ask_in_call asked
__attribute__((noinline)) size_t asked(uint dimension, uint part) {
    // each part
    if (part == PART)
        return ASK(dimension);
    // end part
    return 0;
}

kernel void ask_in_call(global uint *out, global const uint *dimensions, uint items, uint part) {
    global size_t *mine = (global size_t *)out + OWN_SLOT * 3;
    mine[0] = asked(0, part);
    mine[1] = asked(dimensions[1], part);
    mine[2] = asked(2, part);
}
