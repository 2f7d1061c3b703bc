kernel void sequence_sample(global uchar *out, uint amount, read_only image2d_t image, sampler_t sampler) {
    int i = get_global_id(0);
    out[i] = read_imageui(image, sampler, (int2)(i, 0)).x + amount;
}
