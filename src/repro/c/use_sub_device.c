// The last of the sub-devices that have half of the compute units.
static cl_device_id sub_device_of(cl_device_id device) {
    cl_uint units, count;
    cl_device_id parts[3];
    CHECK(clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL));
    cl_device_partition_property halves[] = {CL_DEVICE_PARTITION_EQUALLY, units / 2, 0};
    CHECK(clCreateSubDevices(device, halves, 3, parts, &count));
    return parts[count - 1];
}
