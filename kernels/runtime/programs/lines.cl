// utests/runtime/programs/text.rs changes the form of this text, and defines OFFSET as a number.
#define SCALED(x) \
    (1000 * (x))

kernel void answer(global int *dst, int x) {
    // A comment ends with its line.
    *dst = SCALED(x) + OFFSET + __LINE__;
}
