// Takes the device of this name, or else the first.
static void set_up(const char *wanted) {
    cl_platform_id platforms[16];
    cl_device_id devices[16];
    cl_uint platform_count, device_count;
    char name[512] = "";
    CHECK(clGetPlatformIDs(16, platforms, &platform_count));
    for (cl_uint p = 0; p < platform_count && p < 16; p++) {
        if (clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, 16, devices, &device_count) != CL_SUCCESS)
            continue;
        for (cl_uint d = 0; d < device_count && d < 16; d++) {
            clGetDeviceInfo(devices[d], CL_DEVICE_NAME, sizeof name, name, NULL);
            if (!device || !strncmp(name, wanted, strlen(wanted)))
                platform = platforms[p], device = devices[d];
        }
    }
    context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    CHECK(status);
    CHECK(clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL));
    if (strncmp(name, wanted, strlen(wanted)))
        fprintf(stderr, "note: the failure was on %s; this is %s, which may lack what the case needs\n", wanted, name);
    queue = clCreateCommandQueue(context, device, 0, &status);
    CHECK(status);
}
