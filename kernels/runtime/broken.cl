// This builds only if REPAIRED is defined as a number, which tests in utests/runtime do.
kernel void answer(global int *dst, int x) {
#ifndef REPAIRED
    *dst = never_declared;
#else
    *dst = x + 9 * REPAIRED;
#endif
}
