// For memory that kernels get by address: unified shared memory, and buffers with a device address.

kernel void mix_in(global uint *dst, global const uint *src) {
    size_t i = get_global_id(0);
    dst[i] = dst[i] * 31 + src[i];
}

kernel void mix_in_constant(global uint *dst, constant uint *src) {
    size_t i = get_global_id(0);
    dst[i] = dst[i] * 31 + src[i];
}

// The addresses are kept as integers, since older compilers refuse pointers to pointers as arguments.
kernel void mix_in_indirectly(global const ulong *addresses) {
    size_t i = get_global_id(0);
    global uint *dst = (global uint *)(uintptr_t)addresses[0];
    global const uint *src = (global const uint *)(uintptr_t)addresses[1];
    dst[i] = dst[i] * 31 + src[i];
}

kernel void store_address(global ulong *address, global const uint *pointer) {
    *address = (uintptr_t)pointer;
}

kernel void add_atomically(global uint *sum, uint step) {
    atomic_add(sum, step * (uint)get_global_id(0));
}
