#define EXPECT_PRINTED(condition) \
    if (!(condition)) { printf("got \"%.*s\", expected %s\n", (int)printed_size, printed, #condition); wrong = 1; }
