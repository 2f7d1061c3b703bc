// OpenCL C has no C library, so these names are the program's own. None does what the C function does, and the
// kernel has the loops that a compiler may turn into calls of the real ones.

int memcpy(int x) { return x + 1; }
int memset(int x) { return x + 20; }
int strlen(constant char *text) { return text[0]; }
int puts(constant char *text) { return text[1]; }
float sqrtf(float x) { return x + 300; }
float fabsf(float x) { return x - 4000; }
int malloc(int x) { return 2 * x; }

kernel void answer(global int *dst, int x) {
    int cleared[200], copied[200];
    for (int i = 0; i < 200; i++)
        cleared[i] = 0;
    cleared[x] = memcpy(x) + memset(x) + strlen("A") + puts("AB") + (int)sqrtf(x) + (int)fabsf(x) + malloc(x);
    for (int i = 0; i < 15 * x; i++)
        copied[i] = cleared[i];
    *dst = copied[x * x / 11] + copied[x * x];
}
