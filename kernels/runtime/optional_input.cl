kernel void copy_or_mark(global uint *out, global const uint *in) { out[0] = in ? in[0] : 0xABC; }
