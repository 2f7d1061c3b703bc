// utests/runtime/link.rs defines WITH_HEADERS where it passes the two headers as programs.
#ifdef WITH_HEADERS
#include "offset.h"
#include "nested/scale.h"
extern constant int callee_table[2];
#define ENTRY(x) callee_table[x & 1]
#else
#define OFFSET 0
#define SCALE 1
#define ENTRY(x) 2000
#endif

int callee(int x);

kernel void answer(global int *dst, int x) {
    *dst = SCALE * callee(x) + ENTRY(x) + OFFSET;
}
