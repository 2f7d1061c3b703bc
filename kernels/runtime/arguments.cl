typedef struct { int a; char b; } pair;
typedef float real;

kernel void described(global const float4 *input, constant int *table, local volatile unsigned int *scratch,
                      global uchar *restrict bytes, const unsigned short count, int2 point, pair by_value,
                      global real *const fixed) {
    *scratch = count + *table + point.y + by_value.b;
    *bytes = *scratch;
    *fixed = input->y;
}

#ifdef __IMAGE_SUPPORT__
kernel void described_images(read_only image2d_t source, write_only image2d_t target, sampler_t sampler) {
    write_imageui(target, (int2)0, read_imageui(source, sampler, (int2)0));
}
#endif
