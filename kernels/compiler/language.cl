// Each work-item makes a RESULT from the words A and B. utests/compiler/language.rs has the same in Rust.
//
// utests/compiler/snippet.rs defines:
//   A_INDEX  get_global_id(0); in a `uniform` case get_group_id(0), so that a work-group shares A

#define ARGUMENTS global uint *out, global const uint2 *in, global uint *work, constant uint *table, local uint *shared
#define A in[A_INDEX].x
#define B in[get_global_id(0)].y
#define RESULT out[get_global_id(0)]
#define MIX(x, y) ((x) * 31u + (y))

// template: many_arguments weigh
__attribute__((noinline)) uint weigh(char c, uint i, uchar u, float f, short s, uint2 v, ushort w, bool p, uint j,
                                     char d, uint k, uint l) {
    return MIX(MIX(MIX(MIX(MIX(c + i, u + (uint)f), s + v.x), v.y + w), p + j), d + k) - l;
}

kernel void many_arguments(ARGUMENTS) {
    uint a = A, b = B;
    RESULT = weigh(as_char4(a).x, b, b, a & 63, as_short2(b).x, (uint2)(a, 5), a, b & 6, 7, -8, ~a, 10);
}

// template: aggregates triple turned widened
typedef struct { uchar first; uint rest[2]; } triple;

__attribute__((noinline)) triple turned(triple t) {
    t.rest[t.first & 1] += t.first;
    t.first = 200;
    return t;
}

__attribute__((noinline)) uint8 widened(uint3 v) {
    return (uint8)(v, 1, v.zyx, 2);
}

kernel void aggregates(ARGUMENTS) {
    triple before = {A, {B, 4}}, after = turned(before);
    uint8 v = widened((uint3)(after.first, after.rest[0], after.rest[1]));
    RESULT = MIX(MIX(MIX(v.s0, v.s5), v.s4 + v.s7), before.first + before.rest[0]);
}

// template: call_chain inner middle outer
__attribute__((noinline)) uint inner(uint x, private uint *calls) {
    return MIX(x, ++*calls);
}

static inline uint middle(uint x, private uint *calls) {
    return x & 1 ? inner(inner(x, calls), calls) : x >> 1;
}

__attribute__((noinline)) uint outer(uint x, uint times, private uint *calls) {
    while (times--)
        x = middle(x, calls);
    return x;
}

kernel void call_chain(ARGUMENTS) {
    uint calls = 0, x = outer(B, A % 5, &calls);
    RESULT = MIX(x, calls);
}

// template: kernel_calls_kernel callee
kernel void callee(global uint *out, uint value) {
    if (value & 1)
        return;
    RESULT += value;
}

kernel void kernel_calls_kernel(ARGUMENTS) {
    RESULT = A;
    callee(out, B);
    RESULT *= 3;
}

// template: promotions
kernel void promotions(ARGUMENTS) {
    uint a = A, b = B;
    uchar u = a, v = b;
    char c = as_char4(b).x;
    ushort w = a;
    uint facts = (u + v > 255) + 2 * (u - v < 0) + 4 * (c < a) + 8 * (c < u) + 16 * (~u == 255 - u);
    RESULT = MIX(MIX(MIX(facts, u << 4), (u + v) / 2), -w >> 3);
}

// template: assignments
kernel void assignments(ARGUMENTS) {
    uint a = A, b = B, words[2] = {a, b}, i = 0;
    uchar u = a;
    ushort w;
    uint chained = w = b;
    u += 200;
    u >>= 1;
    words[i++] += u--;
    words[i--] ^= ++w;
    u *= 0.5f;
    RESULT = MIX(MIX(MIX(words[0], words[1]), chained + i), u);
}

// template: literals colour
enum colour { RED = -2, GREEN, BLUE = 1 << 20, BLACK };

kernel void literals(ARGUMENTS) {
    uint values[] = {0777, 0XaBu, '\n', '\xff', GREEN, BLACK, sizeof(1u), sizeof 'a', -1 < 0u, -7 / 2, -7 % 2,
                     as_uint(0x1.8p-3f), as_uint(16777217.0f), vec_step(int3), sizeof(char3), 1 << 33 % 32};
    RESULT = values[A + B & 15];
}

// template: vector_literals
kernel void vector_literals(ARGUMENTS) {
    uint a = A, b = B, lanes[16];
    uint2 pair = (uint2)(a, b);
    uint3 same = (uint3)(b + 1);
    vstore16((uint16)(1, pair, same, (uint4)(pair.yx, (uint2)(7)), (uint4)a, 8, a ^ b), 0, lanes);
    RESULT = MIX(lanes[a & 15], lanes[b & 15]);
}

// template: scopes
kernel void scopes(ARGUMENTS) {
    uint x = A, y = B;
    {
        uint x = y + 1;
        for (uint y = 0; y < 2; y++)
            x += y;
        y = x;
    }
    typedef struct { uint first, second; } pair;
    RESULT = MIX(x, ((pair){.second = y, .first = 1}).second) + sizeof(x++) + x;
}

// template: expansion
#define PASTE(left, right) left##right
#define TEXT(words) #words
#define EXPANDED_TEXT(words) TEXT(words)
#define APPLY(macro, argument) macro(argument)
#define TWICE(x) (2 * \
                  (x))
#define TEN 10
kernel void expansion(ARGUMENTS) {
    uint value1 = A, itself = B;
#define itself (itself + 1)
    uint lengths = sizeof TEXT(TEN) + 16 * sizeof EXPANDED_TEXT(TEN) + 256 * sizeof TEXT(  a   "b"  );
    RESULT = MIX(MIX(PASTE(value, 1), APPLY(TWICE, itself)), lengths + PASTE(0x, 1000));
}

// template: conditions
#define LEVEL 3
kernel void conditions(ARGUMENTS) {
    uint x = A;
#if LEVEL > 3 || defined(NEVER_DEFINED) || NEVER_DEFINED
#error a false condition was taken
#elif LEVEL * 2 == 6 && -1 < 0 && (1 ? 2 : 1 / 0)
    x = MIX(x, 1);
#ifndef LEVEL
    x = 0;
#endif
#else
    x = MIX(x, 2);
#endif
#undef LEVEL
#ifdef LEVEL
    x = 0;
#endif
#line 5000 "named.cl"
    RESULT = MIX(MIX(x, __LINE__), __FILE__[B % 9]) + __func__[1];
}
