#define EXPECT(type, memory, index, condition) do { \
    type got = ((type *)memory)[index]; \
    if (!(condition)) { printf("[%d]: got %.20Lg, expected %s\n", index, (long double)got, #condition); wrong = 1; } \
} while (0)
