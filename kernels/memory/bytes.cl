// Lets the device read and change a buffer, so that tests see its copy and not only the host's.

kernel void copy_bytes(global const uchar *src, global uchar *dst) {
    size_t i = get_global_id(0);
    dst[i] = src[i];
}

kernel void add_to_bytes(global uchar *bytes, uchar amount) {
    size_t i = get_global_id(0);
    bytes[i] += amount;
}

kernel void swap_bytes(global uchar *a, global uchar *b) {
    size_t i = get_global_id(0);
    uchar kept = a[i];
    a[i] = b[i];
    b[i] = kept;
}

kernel void copy_constant_bytes(constant uchar *src, global uchar *dst, uint first) {
    size_t i = get_global_id(0);
    dst[i] = src[first + i];
}

kernel void is_null(global const uint *maybe, global uint *dst) {
    *dst = maybe ? *maybe : 7;
}
