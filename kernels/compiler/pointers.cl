// Each work-item makes a RESULT from the words A and B. utests/compiler/pointers.rs has the same in Rust.
//
// utests/compiler/snippet.rs defines:
//   A_INDEX  get_global_id(0); in a `uniform` case get_group_id(0), so that a work-group shares A
// utests/compiler/qualifier_functions.rs defines, for `to_named_space`:
//   CONVERT  the function under test: to_local
//   SPACE    the address space of its result: local
//   OWN      the work-item's memory in that space: SHARED

#define ARGUMENTS global uint *out, global const uint2 *in, global uint *work, constant uint *table, local uint *shared
#define A in[A_INDEX].x
#define B in[get_global_id(0)].y
#define RESULT out[get_global_id(0)]
#define MIX(x, y) ((x) * 31u + (y))
// Eight words of global memory that the work-item has to itself.
#define WORK (work + 8 * get_global_id(0))
// The same in local memory.
#define SHARED (shared + 8 * get_local_id(0))
// The most work-items in a work-group.
#define GROUP 24

// template: narrow_stores
kernel void narrow_stores(ARGUMENTS) {
    uint a = A, b = B;
    WORK[0] = a;
    SHARED[0] = b;
    ((global uchar *)WORK)[b & 3] = 0x9c;
    ((local uchar *)SHARED)[a & 3] = 0xe1;
    RESULT = MIX(WORK[0], SHARED[0]);
}

// template: may_alias
kernel void may_alias(ARGUMENTS) {
    uint a = A, b = B;
    global uint *p = WORK + (a & 1), *q = WORK + (b & 1);
    local uint *r = SHARED + (a >> 1 & 1), *s = SHARED + (b >> 1 & 1);
    *p = a;
    *q = b;
    *r = 5;
    *s = 6;
    *q += *r;
    RESULT = MIX(*p, *s);
}

// template: local_variables
kernel void local_variables(ARGUMENTS) {
    local uchar bytes[GROUP + 1];
    local uint4 vectors[GROUP];
    local ushort shorts[GROUP];
    uint a = A, b = B, lane = get_local_id(0);
    bytes[lane] = a;
    vectors[lane] = (uint4)(a, b, 3, 4);
    shorts[lane] = b;
    SHARED[7] = ~a;
    local uint *chosen = b & 1 ? SHARED + 7 : (local uint *)&vectors[lane] + 1;
    RESULT = MIX(MIX(MIX(bytes[lane], shorts[lane]), *chosen), (uintptr_t)vectors % sizeof(uint4));
}

// template: arithmetic
kernel void arithmetic(ARGUMENTS) {
    int i = A & 7, j = B & 7;
    global uint *end = WORK + 8, *p = end - 1 - i, *q = &end[-8 + j];
    local uint *r = SHARED + i, *s = SHARED + j;
    *p = 40;
    uint order = (p < q) + 2 * (p == q) + 4 * (r >= s);
    RESULT = MIX(MIX(MIX((uint)(p - q), (uint)((local char *)s - (local char *)r)), order), WORK[7 - i]);
}

// template: through_integers
kernel void through_integers(ARGUMENTS) {
    uint a = A, b = B, own[2] = {1, 2};
    WORK[a & 7] = b;
    SHARED[b & 7] = a;
    volatile uintptr_t addresses[] = {(uintptr_t)&WORK[a & 7], (uintptr_t)&SHARED[b & 7], (uintptr_t)&own[a & 1],
                                      (uintptr_t)&table[b & 63]};
    uint x = MIX(*(global uint *)addresses[0], *(local uint *)addresses[1]);
    RESULT = MIX(MIX(x, *(private uint *)addresses[2]), *(constant uint *)addresses[3]);
}

// template: stored_pointers
kernel void stored_pointers(ARGUMENTS) {
    uint a = A, b = B, own = 9;
    struct { global uint *far; local uint *near; constant uint *fixed; private uint *mine; } bases[2] = {
        {WORK, SHARED + 1, table + 3, &own}, {WORK + 1, SHARED, table + 5, &a}};
    WORK[0] = 1, WORK[1] = 2, SHARED[0] = 3, SHARED[1] = 4;
    global uint *private *indirect = &bases[a & 1].far;
    **indirect += 10;
    RESULT = MIX(MIX(MIX(*bases[b & 1].far, *bases[b & 1].near), *bases[b & 1].fixed), *bases[b & 1].mine);
}

// template: null_pointers
// The first word of local memory may have address 0, and is still not null.
kernel void null_pointers(ARGUMENTS) {
    uint a = A, b = B;
    global uint *far = a & 1 ? WORK : 0;
    local uint *near = b & 1 ? shared : 0;
    constant uint *fixed = b & 2 ? table : 0;
    private uint *mine = a & 2 ? &b : 0;
    RESULT = (far != 0) + 2 * !near + (fixed ? *fixed << 2 : 4) + (mine ? *mine << 3 : 8);
}

// template: private_variables
kernel void private_variables(ARGUMENTS) {
    uint a = A;
    volatile uint x = B;
    volatile short narrow[3] = {-1, 2, 3};
    for (volatile uint i = 0; i < a % 5; i++) {
        x = MIX(x, narrow[i % 3]);
        narrow[i % 3] = x & 0xff;
    }
    RESULT = x;
}

// template: global_and_local
kernel void global_and_local(ARGUMENTS) {
    volatile global uint *far = WORK;
    volatile local uint *near = SHARED;
    far[0] = A;
    near[0] = B;
    for (uint i = 1; i < 4; i++) {
        far[i] = MIX(near[i - 1], far[0]);
        near[i] = far[i]++ ^ i;
    }
    RESULT = MIX(far[3], near[3]);
}

// template: vectors_and_structs
kernel void vectors_and_structs(ARGUMENTS) {
    uint a = A, b = B;
    volatile global uint4 *vector = (volatile global uint4 *)WORK;
    struct pair { uchar low; uint high; } plain = {a, b};
    volatile struct pair copy = plain;
    *vector = (uint4)(a, b, 1, 2);
    copy.high += (*vector).x;
    uint4 loaded = *vector;
    RESULT = MIX(MIX(copy.low, copy.high), loaded.y + loaded.w);
}

// template: parameter bump
__attribute__((noinline)) uint bump(uint *word, uint by) {
    return *word += by;
}

kernel void parameter(ARGUMENTS) {
    uint a = A, b = B, own = 3;
    WORK[0] = a;
    SHARED[0] = b;
    uint x = MIX(MIX(bump(WORK, 1), bump(SHARED, 2)), bump(&own, a));
    RESULT = MIX(x, MIX(MIX(WORK[0], SHARED[0]), own + 1));
}

// template: changes_in_loop
kernel void changes_in_loop(ARGUMENTS) {
    uint a = A, b = B, own = 3, *bases[] = {WORK, SHARED, &own}, *p = bases[a % 3];
    WORK[0] = 1;
    SHARED[0] = 2;
    for (uint i = 0; i < 4; i++) {
        *p = MIX(*p, b);
        p = bases[(b >> 2 * i) % 3];
    }
    RESULT = MIX(MIX(WORK[0], SHARED[0]), own);
}

// template: cast_back
kernel void cast_back(ARGUMENTS) {
    uint a = A, b = B, own[8], *p = a % 3 == 0 ? (uint *)WORK : a % 3 == 1 ? (uint *)SHARED : (uint *)own;
    p += b & 7;
    *p = b;
    uint word = a % 3 == 0 ? *(global uint *)p : a % 3 == 1 ? *(local uint *)p : *(private uint *)p;
    RESULT = MIX(word, (p == (uint *)(WORK + 1)) + 2 * (p == (uint *)(SHARED + 2)) + 4 * (p == own + 3));
}

// template: null_stays_null
kernel void null_stays_null(ARGUMENTS) {
    uint a = A, b = B;
    local uint *near = a & 1 ? shared : NULL;
    private uint *mine = a & 2 ? &b : NULL;
    uint *volatile widened[] = {near, mine, NULL};
    uint *p = widened[b % 3];
    RESULT = (p == NULL) + 2 * ((local uint *)widened[0] == NULL) + 4 * ((global uint *)widened[2] == NULL);
}

// template: builtin_argument
kernel void builtin_argument(ARGUMENTS) {
    uint a = A, b = B, own[8], *bases[] = {WORK, SHARED, own}, *p = bases[b % 3];
    vstore3((uint3)(a, b, 7), 1, p);
    frexp((float)(1 + (a & 255)), (int *)p + 2);
    uint4 loaded = vload4(0, p + 2);
    RESULT = MIX(MIX(MIX(loaded.x, loaded.y), loaded.z), loaded.w);
}

// template: to_named_space
// A device with one flat memory can convert a pointer from any space, and then need not give NULL.
kernel void to_named_space(ARGUMENTS) {
    uint a = A, b = B, own[8], *bases[] = {WORK, SHARED, own}, *p = bases[a % 3] + (b & 7);
    *p = b;
    SPACE uint *named = CONVERT(p);
    RESULT = bases[a % 3] == (uint *)OWN ? (named ? MIX(*named, (uint *)named == p) : 0) : !named || (uint *)named == p;
}

// template: fence_flags
kernel void fence_flags(ARGUMENTS) {
    uint *bases[] = {WORK, SHARED};
    cl_mem_fence_flags flags = get_fence(bases[B & 1]);
    RESULT = flags & ~(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE | CLK_IMAGE_MEM_FENCE);
}
