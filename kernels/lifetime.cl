// An argument of each kind, since a driver keeps something else for each.
kernel void stage(global uint *dst, constant uint *src, local uint *staged, uint amount) {
    staged[0] = src[get_global_id(0)];
    dst[get_global_id(0)] = staged[0] + amount;
}

#ifdef __IMAGE_SUPPORT__
kernel void sample(global uint4 *dst, read_only image2d_t image, sampler_t sampler) {
    int i = get_global_id(0);
    dst[i] = read_imageui(image, sampler, (int2)(i, 0));
}
#endif
