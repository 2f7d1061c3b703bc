// utests/runtime/link/unlike.rs compiles this twice and links the two objects. It defines:
//   SIDE  1 or 2
//   SEED  a number that differs from case to case and from side to side

// Each side has its own of these, under the same names.
static constant int table[2] = {SEED, 7 * SIDE};
static __attribute__((noinline)) int own(int x) {
    return table[x & 1] + table[~x & 1] * x;
}

typedef struct { char tag; int values[5]; } parcel;
int declared_and_never_used(int x);
parcel fill(int x);
int exchange(local int *slots, int x);
kernel void second(global int *dst, int x);

#if SIDE == 1
kernel void first(global int *dst, int x) {
    local int slots[4];
    second(dst, x);
    int item = get_global_id(0);
    dst[item] += own(x) + 100 * fill(x).values[item] + exchange(slots, 1000 * item);
}
#else
parcel fill(int x) {
    parcel filled = {1, {x, x + 1, x + 2, x + 3, x + 4}};
    return filled;
}

int exchange(local int *slots, int x) {
    slots[get_local_id(0)] = x;
    barrier(CLK_LOCAL_MEM_FENCE);
    return slots[get_local_size(0) - 1 - get_local_id(0)];
}

kernel void second(global int *dst, int x) {
    dst[get_global_id(0)] = max(own(x), 0);
}
#endif
