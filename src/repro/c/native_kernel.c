static void CL_CALLBACK add_to_each(void *arguments) {
    struct { cl_uint *values; size_t count, amount; } given;
    memcpy(&given, arguments, sizeof given);
    for (size_t i = 0; i < given.count; i++)
        given.values[i] += given.amount;
}
