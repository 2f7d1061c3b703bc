#ifdef WITH_HEADERS
#include "offset.h"
#include "nested/scale.h"
#else
#define OFFSET 0
#define SCALE 1
#endif

int callee(int x);
extern constant int callee_table[2];

kernel void answer(global int *dst, int x) {
    *dst = SCALE * callee(x) + callee_table[x & 1] + OFFSET;
}
