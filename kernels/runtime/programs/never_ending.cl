// utests/runtime/programs/never_ending.rs defines:
//   PATH  statements that must never run: for (;;) {}

#define SYNCHRONISE barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#ifdef __has_builtin
#if __has_builtin(__builtin_unreachable)
#define UNREACHABLE __builtin_unreachable()
#endif
#endif
#ifndef UNREACHABLE
#define UNREACHABLE for (;;) {}
#endif

// template: always
kernel void always(global int *dst, int x) {
    size_t item = get_global_id(0);
    dst[item] = x;
    PATH
}

// template: only_if
kernel void only_if(global int *dst, int x, int taken) {
    size_t item = get_global_id(0);
    dst[item] = x + (int)item;
    if (taken) {
        PATH
    }
    dst[item] *= 3;
}
