#define EXPECT(element, condition) { \
    __auto_type got = element; \
    if (!(condition)) { printf("%s is %.20Lg, expected %s\n", #element, (long double)got, #condition); wrong = 1; } }
