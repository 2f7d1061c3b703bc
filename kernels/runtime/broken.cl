kernel void answer(global int *dst, int x) {
#ifndef REPAIRED
    *dst = never_declared;
#else
    *dst = x + 9 * REPAIRED;
#endif
}
