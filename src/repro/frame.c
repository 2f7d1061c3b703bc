//
// Build with `cc FILE -lOpenCL`, and choose the driver with OCL_ICD_VENDORS.
// Exits 0 if the driver is right; a hang ends by SIGALRM.
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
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

// if EXPECT(
#define EXPECT(type, memory, index, condition) do { \
    type got = ((type *)memory)[index]; \
    if (!(condition)) { printf("[%d]: got %.20Lg, expected %s\n", index, (long double)got, #condition); wrong = 1; } \
} while (0)

// if WRITTEN(
#define WRITTEN(value) memcmp(&value, "\xa5\xa5\xa5\xa5\xa5\xa5\xa5\xa5", sizeof value)

// if GIVEN(
// The verdict rests on these values, which another driver may rightly report differently.
#define GIVEN(memory, recorded, size) \
    if (memcmp(memory, recorded, size)) { printf("line %d: other values than in the failing run\n", __LINE__); exit(0); }

// if note_
// A callback's record: how often it ran, the event's status, and its turn among callbacks.
static void note_event(cl_event event, cl_int reached, void *record) {
    static _Atomic int turns;
    _Atomic int *fields = record;
    fields[1] = reached;
    fields[2] = ++turns;
    fields[0]++;
}
__attribute__((unused)) static void note_object(void *object, void *record) { note_event(NULL, 0, record); }
#define AWAIT(record) for (int i = 0; i < 10000 && !*(_Atomic int *)record; i++) usleep(1000)

// if from_half(
static double from_half(cl_half bits) {
    int exponent = bits >> 10 & 31, fraction = bits & 1023;
    double size = exponent == 31 ? (fraction ? NAN : INFINITY)
                : exponent ? (1024 + fraction) * 0x1p-25 * (1 << exponent) : fraction * 0x1p-24;
    return bits >> 15 ? -size : size;
}

// if start_capture(
static FILE *capture;
static int real_stdout;
static void start_capture(void) {
    fflush(stdout);
    real_stdout = dup(STDOUT_FILENO);
    REQUIRE((capture = tmpfile()) && dup2(fileno(capture), STDOUT_FILENO) >= 0);
}

// if end_capture(
static char printed[1 << 22];
static size_t printed_size;
static void end_capture(void) {
    fflush(stdout);
    dup2(real_stdout, STDOUT_FILENO);
    rewind(capture);
    printed_size = fread(printed, 1, sizeof printed, capture);
}

// if EXPECT_PRINTED(
#define EXPECT_PRINTED(condition) \
    if (!(condition)) { printf("got \"%.*s\", expected %s\n", (int)printed_size, printed, #condition); wrong = 1; }

// if printed_is(
#define printed_is(text) (printed_size == sizeof text - 1 && !memcmp(printed, text, printed_size))

// if printed_is_shuffled(
static int printed_is_shuffled(const char *text) {
    long counts[256] = {0}, none[256] = {0};
    for (size_t i = 0; i < printed_size; i++) counts[(unsigned char)printed[i]]++;
    while (*text) counts[(unsigned char)*text++]--;
    return !memcmp(counts, none, sizeof none);
}

// if fail_unless_finished
// A driver that calls exit(0) must not look right.
static int finished;
static void fail_unless_finished(void) {
    fflush(stdout);
    if (!finished) _exit(1);
}

// if clBuildProgram(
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

DECLARATIONS

int main(void) {
CALLS
    return wrong;
}
