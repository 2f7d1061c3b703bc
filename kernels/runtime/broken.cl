kernel void answer(global int *dst, int x) {
#ifndef REPAIRED
    *dst = never_declared;
#endif
    *dst = x + 9;
}
