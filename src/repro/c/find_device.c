static cl_device_id find_device(const char *wanted) {
    cl_platform_id platforms[16] = {0};
    cl_device_id devices[256] = {0};
    char name[512] = "";
    CHECK(clGetPlatformIDs(15, platforms, NULL));
    for (int p = 0, d = 0; platforms[p]; p++)
        for (clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, 16, &devices[d], NULL); devices[d]; d++) {
            clGetDeviceInfo(devices[d], CL_DEVICE_NAME, sizeof name, name, NULL);
            if (!strncmp(name, wanted, strlen(wanted))) return devices[d];
        }
    fprintf(stderr, "note: the failure was on %s; this is another device, which may lack what it needs\n", wanted);
    return devices[0];
}
