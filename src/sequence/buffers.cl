kernel void sequence_add(global uchar *out, uint amount, global const uchar *in) {
    size_t i = get_global_id(0);
    out[i] = (in ? in[i] : 0) + amount + i + SALT;
}

// A work-group has one work-item.
kernel void sequence_stage(global uchar *out, uint amount, constant uchar *in, local volatile uchar *a,
                           local volatile uchar *b) {
    size_t i = get_global_id(0), j = 299 - i % 300;
    for (uint k = 0; k < 300; k++) a[k] = k + amount;
    for (uint k = 0; k < 300; k++) b[k] = 3 * k;
    out[i] = in[i] + a[j] + b[j] + SALT;
}

#ifdef VARIABLE
global uchar count = 41;
kernel void sequence_count(global uchar *out, uint amount) { out[0] = (count += amount) + SALT; }
#endif
