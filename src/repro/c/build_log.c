static cl_int build_or_show_log(cl_program program, cl_uint count, const cl_device_id *devices, const char *options,
                                void (CL_CALLBACK *notify)(cl_program, void *), void *data) {
    static char text[1 << 20];
    cl_int built = clBuildProgram(program, count, devices, options, notify, data);
    if (built == CL_BUILD_PROGRAM_FAILURE &&
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof text, text, NULL) == CL_SUCCESS)
        puts(text);
    return built;
}
#define clBuildProgram build_or_show_log
