// Each work-item makes a RESULT from the words A and B. utests/compiler/arrays.rs has the same in Rust.
//
// utests/compiler/snippet.rs defines:
//   A_INDEX  get_global_id(0); in a `uniform` case get_group_id(0), so that a work-group shares A

#define ARGUMENTS global uint *out, global const uint2 *in, global uint *work, constant uint *table, local uint *shared
#define A in[A_INDEX].x
#define B in[get_global_id(0)].y
#define RESULT out[get_global_id(0)]
#define MIX(x, y) ((x) * 31u + (y))

// template: indexed
kernel void indexed(ARGUMENTS) {
    uint a = A, b = B, words[11];
    for (uint i = 0; i < 11; i++)
        words[i] = b + i;
    words[a % 11] = a;
    if (b & 1)
        words[b % 11] *= 3;
    RESULT = MIX(MIX(words[(a ^ b) % 11], words[4]), words[10]);
}

// template: partly_initialised
// The initialiser runs in each iteration, and zeroes the elements that it does not name.
kernel void partly_initialised(ARGUMENTS) {
    uint a = A, b = B, x = 0;
    for (uint round = 0; round < 2; round++) {
        uint words[16] = {7, a, [9] = 5, 6};
        x = MIX(x, words[b & 15]);
        words[b & 15] = 1000;
        x = MIX(x, words[a & 15]);
    }
    RESULT = x;
}

// template: two_dimensions
kernel void two_dimensions(ARGUMENTS) {
    uint a = A, b = B;
    ushort grid[3][5];
    for (uint row = 0; row < 3; row++)
        for (uint column = 0; column < 5; column++)
            grid[row][column] = a * row + column;
    ushort(*line)[5] = &grid[b % 3];
    (*line)[a % 5] = 0xffff;
    RESULT = MIX(grid[a % 3][b % 5], (*line)[4]);
}

// template: of_bytes
kernel void of_bytes(ARGUMENTS) {
    uint a = A, b = B;
    union { uint words[2]; char bytes[8]; } both = {{a, b}};
    both.bytes[a & 7] = -100;
    RESULT = MIX(MIX(both.words[0], both.words[1]), both.bytes[b & 7]);
}

// template: of_vectors
kernel void of_vectors(ARGUMENTS) {
    uint a = A, b = B;
    uint3 points[4];
    for (uint i = 0; i < 4; i++)
        points[i] = (uint3)(a, b, 9) + i;
    points[a & 3].y = 77;
    uint3 point = points[b & 3];
    RESULT = MIX(MIX(point.x, point.y), point.z) + sizeof points;
}

// template: sorted sort
void sort(private uint *words, uint count) {
    for (uint i = 1; i < count; i++)
        for (private uint *p = words + i; p > words && p[-1] > *p; p--) {
            uint held = *p;
            *p = p[-1];
            p[-1] = held;
        }
}

kernel void sorted(ARGUMENTS) {
    uint a = A, b = B, words[] = {a, b, a ^ b, a * 3, 1000, ~b};
    sort(words, 6);
    RESULT = MIX(words[a % 6], words[1]);
}

// template: one_of_two
kernel void one_of_two(ARGUMENTS) {
    uint a = A, b = B, first[3] = {1, 2, a}, second[5] = {b, 4, 5, 6, 7};
    private uint *chosen = b & 4 ? first : second + 2;
    chosen[a % 3] += 100;
    RESULT = MIX(first[b % 3], second[b % 5]);
}

// template: large
kernel void large(ARGUMENTS) {
    uint a = A, b = B, words[1000];
    for (uint i = b % 50; i < 1000; i += 50)
        words[i] = MIX(a, i);
    RESULT = words[b % 1000] ^ words[950 + b % 50];
}

// template: of_each_width chars shorts longs floats scalar
constant char chars[] = {-128, 127, -1, 3, 0};
constant ushort shorts[2][3] = {{65535, 1}, {0x8000, 300, 7}};
constant long longs[] = {LONG_MIN, -2, 0x123456789abcdef};
constant float floats[] = {0x1.fffffep127f, -0.0f, 0.1f};
constant uint scalar = 6 * 7 + sizeof chars;

kernel void of_each_width(ARGUMENTS) {
    uint a = A, b = B;
    ulong wide = longs[b % 3];
    uint x = MIX(MIX(scalar, chars[a % 5]), shorts[b & 1][a % 3]);
    RESULT = MIX(MIX(MIX(x, (uint)wide), (uint)(wide >> 32)), as_uint(floats[a % 3]));
}

// template: of_structs entry entries
typedef struct { uchar tag; short3 point; uint last; } entry;
constant entry entries[3] = {{1, (short3)(-2, 3, 4), 5}, {200, (short3)(6), 0xfffffff0}, {.last = 8}};

kernel void of_structs(ARGUMENTS) {
    entry copy = entries[A % 3];
    constant entry *other = &entries[B % 3];
    RESULT = MIX(MIX(MIX(copy.tag, copy.point.x), other->point.z), other->last + copy.last);
}

// template: strings letters
constant char letters[] = "a\tb\\\x41\101" "z\377";

kernel void strings(ARGUMENTS) {
    uint x = "0123456789"[A % 11];
    for (constant char *letter = letters + B % 9; *letter; letter++)
        x = MIX(x, *letter);
    RESULT = x;
}

// template: in_kernel
kernel void in_kernel(ARGUMENTS) {
    constant uint primes[] = {2, 3, 5, 7, 11, 13, 0x7fffffff};
    constant uint4 vector = (uint4)(10, 20, 30, 40);
    RESULT = MIX(primes[A % 7], B & 1 ? vector.w : vector.y);
}

// template: argument_or_table squares
constant uint squares[] = {0, 1, 4, 9, 16, 25, 36, 49};

kernel void argument_or_table(ARGUMENTS) {
    uint a = A, b = B;
    constant uint *chosen = b & 2 ? table + 40 : squares;
    RESULT = MIX(MIX(chosen[a & 7], table[b & 63]), ((constant uchar *)table)[a & 255]);
}
