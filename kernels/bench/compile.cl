// A kernel whose size and kind the host chooses, to time the compiler.
//
// utests/bench/compile.rs defines:
//   ITEMS  the number of work-items: 64
//   SALT   a number that makes the program differ from those built before
//   BODY   some of the steps below: BRANCH BRANCH BRANCH

#define MIX(x) (rotate(x, 7u) * 0x9E3779B1u + SALT)

#define PLAIN x = MIX(x);

#define BRANCH                        \
    if (x & 256)                      \
        x = MIX(x) ^ in[x % ITEMS];   \
    else                              \
        x += in[(x >> 9) % ITEMS];

#define EXCHANGE                                                    \
    shared[get_local_id(0)] = x;                                    \
    barrier(CLK_LOCAL_MEM_FENCE);                                   \
    x = MIX(x) ^ shared[(get_local_id(0) + 1) % get_local_size(0)]; \
    barrier(CLK_LOCAL_MEM_FENCE);

// A compiler ignores a pragma that it does not know.
#define UNROLLED_GATHERS(trips) \
    _Pragma("unroll") for (int trip = 0; trip < trips; trip++) x = MIX(x) ^ in[x % ITEMS];

kernel void compiled(global const uint *in, global uint *out) {
    local uint shared[ITEMS];
    uint x = in[get_global_id(0)];
    BODY
    out[get_global_id(0)] = x;
}
