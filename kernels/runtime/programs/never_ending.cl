// Kernels with a path that must never run. utests/runtime/programs/never_ending.rs defines:
//   TAKEN  1 for kernels that are only built, or `taken` for those that are launched with that argument as 0
// and the macros that choose groups of kernels below. Undefined behaviour is always behind a further
// condition, since a compiler may refuse a program that cannot avoid it.

#define SYNCHRONISE barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#ifdef __has_builtin
#if __has_builtin(__builtin_unreachable)
#define UNREACHABLE __builtin_unreachable()
#endif
#endif
#ifndef UNREACHABLE
#define UNREACHABLE for (;;) {}
#endif

#define WITH_PATH(name, path)                                     \
    kernel void name(volatile global int *dst, int x, int taken) { \
        size_t item = get_global_id(0);                           \
        dst[item] = x + (int)item;                                \
        if (TAKEN) {                                              \
            path                                                  \
        }                                                         \
        dst[item] *= 3;                                           \
    }

#ifdef loops
WITH_PATH(empty_loop, for (;;) {})
WITH_PATH(storing_loop, for (;;) dst[item] += x;)
#endif

#ifdef barrier_in_loop
WITH_PATH(synchronising_loop, for (;;) { dst[item] += x; SYNCHRONISE; })
#endif

#ifdef loops_beside_barriers
WITH_PATH(loop_after_barrier, SYNCHRONISE; for (;;) dst[item]++;)
WITH_PATH(inner_loop, for (int i = 0; i < x; i++) { SYNCHRONISE; if (dst[item] == i) for (;;) {} })
#endif

#ifdef undefined
WITH_PATH(unreachable_default, switch (dst[item]) { case 1: dst[item] = 4; break; case 2: x++; break; case 5: return; default: UNREACHABLE; })
WITH_PATH(unreachable_after_barrier, if (x > 3) { SYNCHRONISE; dst[item] = 1; UNREACHABLE; } SYNCHRONISE;)
WITH_PATH(null_store, if (x > 3) { SYNCHRONISE; *(global int *)0 = x; })
#endif
