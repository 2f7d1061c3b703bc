#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_2_2_APIS
#include <CL/cl.h>
#include <malloc.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static cl_platform_id platform;
static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static cl_int status;
static int wrong;

#define ALIGNED _Alignas(128)
#define REQUIRE(condition) \
    if (!(condition)) { printf("line %d: status %d\n", __LINE__, status); exit(1); }
#define CHECK(call) REQUIRE((status = (call)) == CL_SUCCESS)
