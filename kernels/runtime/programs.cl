#ifndef FACTOR
#define FACTOR 3
#endif

int twice(int x) {
    return 2 * x;
}

kernel void answer(global int *dst, int x) {
    *dst = FACTOR * x + 1;
}

__attribute__((reqd_work_group_size(1, 1, 1))) kernel void other_answer(global int *dst, int x) {
    *dst = twice(x) - FACTOR;
}
