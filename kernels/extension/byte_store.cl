// utests/extension/byte_store.rs defines:
//   T  a type of less than 32 bits: uchar

#if __OPENCL_VERSION__ < 110
#pragma OPENCL EXTENSION cl_khr_byte_addressable_store : enable
#endif

// template: store_two_of_three
kernel void store_two_of_three(global T *dst, global const T *src) {
    size_t i = get_global_id(0);
    if (i % 3 != 1)
        dst[i] = src[i];
}
