// Kernels with a parameter of each kind. Their arguments are set, and they are never launched.

typedef struct { int a; char b; } pair;

kernel void value_parameters(global int *to, constant int *table, local int *scratch, char small, int3 vector,
                             pair by_value) {
    *scratch = *table + small + vector.z + by_value.b;
    *to = *scratch;
}

#if defined(__IMAGE_SUPPORT__) && __OPENCL_C_VERSION__ >= 120
kernel void image_parameters(read_only image1d_t line, read_only image1d_buffer_t of_buffer,
                             read_only image1d_array_t lines, read_only image2d_t plane,
                             read_only image2d_array_t planes, write_only image2d_t target,
                             write_only image1d_buffer_t target_of_buffer, sampler_t sampler) {
    uint4 sum = read_imageui(line, 0) + read_imageui(of_buffer, 0) + read_imageui(lines, (int2)0) +
                read_imageui(plane, sampler, (int2)0) + read_imageui(planes, (int4)0);
    write_imageui(target, (int2)0, sum);
    write_imageui(target_of_buffer, 0, sum);
}
#endif
