static cl_int status;
#define REQUIRE(condition) if (!(condition)) { printf("line %d: status %d\n", __LINE__, status); exit(1); }
#define CHECK(call) REQUIRE((status = (call)) == CL_SUCCESS)
#define CREATED(call) ({ void *object = call; CHECK(status); object; })
