// utests/runtime/link/unlike.rs compiles this with SIDE as 1 and as 2. Each side has its own `struct item`.

int other_side(int x);

#if SIDE == 1
struct item { char tag; int values[3]; };
constant struct item items[2] = {{1, {2, 3, 4}}, {5, {6, 7, 8}}};

kernel void answer(global int *dst, int x) {
    struct item copy = items[x & 1];
    *dst = copy.values[x % 3] + other_side(x);
}
#else
struct item { short values[5]; int2 pair; };
constant struct item other_items[2] = {{{0}, (int2)(0, 0)}, {{10, 20, 30, 40, 50}, (int2)(600, 700)}};

int other_side(int x) {
    struct item copy = other_items[x & 1];
    return copy.values[x % 5] + copy.pair.y;
}
#endif
