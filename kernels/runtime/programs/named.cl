// utests/runtime/programs/names.rs defines these as the names under test, and SEED as a number:
//   FIRST, SECOND  two kernels
//   FUNCTION       a function that both call
//   TABLE          a constant
//   ARGUMENT       the second argument of each kernel
//   SCRATCH        a local variable

constant int TABLE[2] = {SEED, 5};

__attribute__((noinline)) int FUNCTION(int x) {
    return TABLE[x & 1] * x + TABLE[~x & 1];
}

kernel void FIRST(global int *dst, int ARGUMENT) {
    local volatile int SCRATCH[2];
    SCRATCH[ARGUMENT & 1] = FUNCTION(ARGUMENT);
    *dst = SCRATCH[1];
}

kernel void SECOND(global int *dst, int ARGUMENT) {
    *dst = -FUNCTION(ARGUMENT);
}
