// This builds only if REPAIRED is defined. utests/runtime/programs/failures.rs looks for the directive's word in the log.
#ifndef REPAIRED
#error stopped_on_purpose
#endif

kernel void answer(global int *dst, int x) {
    *dst = x + REPAIRED;
}
