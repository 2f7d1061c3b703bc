static cl_uint checksum(const void *bytes, size_t size) {
    cl_uint sum = 0x811c9dc5;
    for (size_t i = 0; i < size; i++) sum = (sum ^ ((const cl_uchar *)bytes)[i]) * 0x1000193;
    return sum;
}
