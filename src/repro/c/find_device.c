static cl_device_id find_device(const char *wanted) {
    cl_platform_id platforms[16] = {0};
    cl_device_id first = NULL;
    CHECK(clGetPlatformIDs(16, platforms, NULL));
    for (int p = 0; p < 16 && platforms[p]; p++) {
        cl_device_id devices[16] = {0};
        clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, 16, devices, NULL);
        for (int d = 0; d < 16 && devices[d]; d++) {
            char name[512] = "";
            clGetDeviceInfo(devices[d], CL_DEVICE_NAME, sizeof name, name, NULL);
            if (!strncmp(name, wanted, strlen(wanted))) return devices[d];
            if (!first) first = devices[d];
        }
    }
    fprintf(stderr, "note: the failure was on %s; this is another device, which may lack what it needs\n", wanted);
    return first;
}
