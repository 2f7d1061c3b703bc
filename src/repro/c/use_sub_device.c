// Goes on with the last of the sub-devices that have half of the compute units.
static void use_sub_device(void) {
    cl_uint units, count;
    cl_device_id parts[3];
    CHECK(clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL));
    cl_device_partition_property halves[] = {CL_DEVICE_PARTITION_EQUALLY, units / 2, 0};
    CHECK(clCreateSubDevices(device, halves, 3, parts, &count));
    device = parts[count - 1];
    context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    CHECK(status);
    queue = clCreateCommandQueue(context, device, 0, &status);
    CHECK(status);
}
