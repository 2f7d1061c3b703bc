// C reserves these names only for external linkage. None does what the C function does, and the kernel has loops
// that a compiler may turn into calls of the real ones.

#define OWN static __attribute__((noinline))

OWN int memcpy(int x) { return x + 1; }
OWN int memset(int x) { return x + 20; }
OWN int strlen(constant char *text) { return text[0]; }
OWN int puts(constant char *text) { return text[1]; }
OWN float sqrtf(float x) { return x + 300; }
OWN float fabsf(float x) { return x - 4000; }
OWN int malloc(int x) { return 2 * x; }

kernel void answer(global int *dst, int x) {
    int cleared[200], copied[200];
    for (int i = 0; i < 200; i++)
        cleared[i] = 0;
    cleared[x] = memcpy(x) + memset(x) + strlen("A") + puts("AB") + (int)sqrtf(x) + (int)fabsf(x) + malloc(x);
    for (int i = 0; i < 15 * x; i++)
        copied[i] = cleared[i];
    *dst = copied[x * x / 11] + copied[x * x];
}
