// Kernels for the queries of utests/runtime/kernels/objects.rs.

typedef struct { int first; int second; } pair;
struct tagged { int member; };
enum colour { RED, GREEN };

#ifdef WITH_NO_ARGUMENTS
// A declaration is not a second kernel.
kernel void no_arguments(void);
kernel void no_arguments(void) {}
#endif

__attribute__((vec_type_hint(uint4))) __attribute__((work_group_size_hint(2,3,4)))
kernel void hinted(global struct tagged *tagged, enum colour colour, global void *anything,
                   global const volatile unsigned char *restrict all, unsigned bare, local float3 *points) {}

kernel void cloned(global int *dst, local int *scratch, pair by_value, int4 vector, global int *absent) {
    scratch[20] = by_value.first;
    barrier(CLK_LOCAL_MEM_FENCE);
    *dst = scratch[20] + by_value.second + vector.w + (absent ? 0 : 1000);
}
