static void show_log(cl_program program, cl_device_id device) {
    static char text[1 << 20];
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof text, text, NULL);
    puts(text);
}
