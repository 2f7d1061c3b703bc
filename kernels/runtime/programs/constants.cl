// What a program of any version may hold, for utests/runtime/programs/sample.rs. It defines:
//   SEED   a number that no other build of this file has
//   ITEMS  the size of the work-group

typedef struct { uchar tag; short factor; int weight; } record;

constant int primes[4] = {2, 3, 5, SEED};
constant char word[] = "constant";

kernel void inner(global int *dst, int x) {
    dst[get_global_id(0)] += x * primes[get_global_id(0) % 4] + word[get_global_id(0)];
}

__attribute__((reqd_work_group_size(ITEMS, 1, 1)))
kernel void outer(global int *dst, local int *passed, record given, uchar4 bytes) {
    local int declared[100];
    size_t item = get_local_id(0), opposite = ITEMS - 1 - item;
    declared[33 * item] = given.weight * (int)item;
    passed[item] = primes[given.tag % 6] + bytes.z * (int)item;
    barrier(CLK_LOCAL_MEM_FENCE);
    dst[item] = declared[33 * opposite] + passed[opposite] + given.tag;
    inner(dst, given.factor);
}
