kernel void add_index(global uint *values) {
    size_t i = get_global_id(0);
    values[i] += i + 1;
}

// Links are kept as integers, since older compilers refuse pointers to pointers as arguments.
typedef struct { ulong next; ulong value; } node;

kernel void link_nodes(global node *from, global node *to) {
    size_t i = get_global_id(0);
    from[i].next = (ulong)(uintptr_t)&to[get_global_size(0) - 1 - i];
}

kernel void follow_links(global const node *nodes, global ulong *dst) {
    size_t i = get_global_id(0);
    dst[i] = ((global const node *)(uintptr_t)nodes[i].next)->value;
}

kernel void copy_constants(constant uint *src, global uint *dst) {
    size_t i = get_global_id(0);
    dst[i] = src[i];
}

kernel void copy_words(global const uint *src, global uint *dst) {
    size_t i = get_global_id(0);
    dst[i] = src[i];
}

kernel void is_null(global const uint *pointer, global uint *dst) {
    *dst = pointer == 0;
}

kernel void follow_pointer(global const ulong *address, global uint *dst) {
    size_t i = get_global_id(0);
    dst[i] = ((global uint *)(uintptr_t)*address)[i]++;
}

kernel void count_up(volatile global uint *counter) {
    atomic_add(counter, 3);
}
