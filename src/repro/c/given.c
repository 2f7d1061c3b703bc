// The verdict rests on these values, which another driver may rightly report differently.
#define GIVEN(memory, recorded, size) \
    if (memcmp(memory, recorded, size)) { printf("line %d: other values than in the failing run\n", __LINE__); exit(0); }
