// utests/runtime/link/unlike.rs compiles this with SIDE as 1 and as 2.

static global int own = 100 * SIDE;
int advance_other_side(void);

#if SIDE == 1
extern global int common[2];
global int *global pointer = &common[1];

kernel void answer(global int *dst, int x) {
    *pointer += x;
    *dst = advance_other_side() + ++own;
}
#else
global int common[2] = {1, 5000};

int advance_other_side(void) {
    own += 10;
    return common[1] + own;
}
#endif
