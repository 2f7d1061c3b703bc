// Each work-item makes a RESULT from the words A and B. utests/compiler/branches.rs has the same in Rust.
//
// utests/compiler/snippet.rs defines:
//   A_INDEX  get_global_id(0); in a `uniform` case get_group_id(0), so that a work-group shares A

#define ARGUMENTS global uint *out, global const uint2 *in, global uint *work, constant uint *table, local uint *shared
#define A in[A_INDEX].x
#define B in[get_global_id(0)].y
#define RESULT out[get_global_id(0)]
#define MIX(x, y) ((x) * 31u + (y))
// Eight words of global memory that the work-item has to itself.
#define WORK (work + 8 * get_global_id(0))

// template: across_blocks
kernel void across_blocks(ARGUMENTS) {
    uint a = A, b = B;
    bool p = a < b, q = a & 8, r = false;
    if (b & 2) {
        r = p;
        p = !q;
        WORK[0] = a;
    } else if (b & 4) {
        q = p != q;
        r = true;
    }
    if (a & 1) {
        WORK[1] = b;
        q = q && !r;
    }
    RESULT = p | q << 1 | r << 2;
}

// template: across_iterations
kernel void across_iterations(ARGUMENTS) {
    uint a = A, b = B;
    bool seen = false, odd = false, before = true;
    for (uint i = 0; i < a % 13; i++) {
        bool bit = b >> i & 1;
        seen |= bit && before == odd;
        before = odd;
        if (bit)
            odd = !odd;
    }
    RESULT = seen | odd << 1 | before << 2;
}

// template: short_circuit
kernel void short_circuit(ARGUMENTS) {
    uint a = A, b = B, calls = 0;
    bool p = (calls += 1, a & 1) && (calls += 2, b & 2) || (calls += 4, b & 1) && !(calls += 8, a & 4);
    uint chosen = a & 2 ? (calls += 16, b) : b & 4 ? (calls += 32, a) : 5;
    RESULT = MIX(chosen, calls * 2 + p);
}

// template: from_wide_values
kernel void from_wide_values(ARGUMENTS) {
    uint a = A, b = B;
    bool high = a & 0xffff0000, wide = (ulong)b << 32, fraction = (b & 3) * 0.25f, negative_zero = -(float)(a & 1);
    RESULT = high | wide << 1 | fraction << 2 | negative_zero << 3;
}

// template: as_number
kernel void as_number(ARGUMENTS) {
    uint a = A, b = B;
    bool p = a > b, q = b & 16, sum = p;
    sum += q;
    RESULT = MIX(MIX(MIX(p + q, -p), (p > q) + 2 * (p - q)), (uint)(q * 6.0f) + sum);
}

// template: in_memory
kernel void in_memory(ARGUMENTS) {
    uint a = A, b = B;
    struct { bool first; uchar between; bool bits[8]; } flags = {a & 2, 0xfe};
    for (uint i = 0; i < 8; i++)
        flags.bits[(i + a) & 7] = b & 0x101u << i;
    flags.bits[b & 7] ^= flags.first;
    RESULT = flags.between + flags.bits[b & 7] + 2 * flags.bits[b >> 1 & 7];
}

// template: dense
kernel void dense(ARGUMENTS) {
    uint a = A, b = B;
    switch (a) {
    case 1: b += 7; break;
    case 2: b ^= 0x55; break;
    case 3: b *= 3; break;
    case 4: b >>= 2; break;
    case 6: b = ~b; break;
    case 7: b <<= 5; break;
    case 8: b /= 9; break;
    default: b -= 11;
    }
    RESULT = b;
}

// template: of_128_cases
// More than a driver's stack of nested conditions may hold, if it turns each case into an `else`.
#define CASE(n) case n: WORK[n % 8] = MIX(b, n) >> n % 5; break;
#define FOUR_CASES(n) CASE((n)) CASE((n + 1)) CASE((n + 2)) CASE((n + 3))
#define SIXTEEN_CASES(n) FOUR_CASES(n) FOUR_CASES(n + 4) FOUR_CASES(n + 8) FOUR_CASES(n + 12)
kernel void of_128_cases(ARGUMENTS) {
    uint a = A % 128, b = B;
    switch (a) {
        SIXTEEN_CASES(0) SIXTEEN_CASES(16) SIXTEEN_CASES(32) SIXTEEN_CASES(48)
        SIXTEEN_CASES(64) SIXTEEN_CASES(80) SIXTEEN_CASES(96) SIXTEEN_CASES(112)
    }
    RESULT = WORK[a % 8];
}

// template: sparse
kernel void sparse(ARGUMENTS) {
    uint a = A, b = B;
    switch ((int)a) {
    case INT_MIN: b += 1; break;
    case -65536: b *= 5; break;
    case -1: b ^= 0xf0; break;
    case 0: b >>= 1; break;
    case 0xffff: b = ~b; break;
    case INT_MAX: b -= 9; break;
    }
    RESULT = b;
}

// template: of_constants
kernel void of_constants(ARGUMENTS) {
    uint x;
    switch (A + B) {
    case 3: x = 900; break;
    case 4: x = 17; break;
    case 5: x = 0x80000001; break;
    case 6: case 9: x = 4; break;
    case 7: x = 65536; break;
    case 10: x = 0; break;
    default: x = 77;
    }
    RESULT = x;
}

// template: fall_through
kernel void fall_through(ARGUMENTS) {
    uint x = B;
    switch (A & 7) {
    case 5: x = MIX(x, 1);
    case 0: x = MIX(x, 2);
        if (x & 1)
            break;
    default: x = MIX(x, 3);
    case 2: x = MIX(x, 4);
        break;
    case 7: x = MIX(x, 5);
    case 3: x = MIX(x, 6);
    }
    RESULT = x;
}

// template: nested
kernel void nested(ARGUMENTS) {
    uint a = A, b = B, x = 1;
    switch (a % 3) {
    case 0:
        switch (b & 3) {
        case 0: x = a; break;
        case 2: x = b; break;
        }
        x = MIX(x, 2);
        break;
    case 2:
        switch (b % 5) {
        case 1: RESULT = 3; return;
        default: x = a ^ b;
        }
    case 1:
        x = MIX(x, 4);
    }
    RESULT = x;
}

// template: on_char_and_long
kernel void on_char_and_long(ARGUMENTS) {
    uint a = A, b = B, x = 0;
    switch (as_char((uchar)a)) {
    case -1: x = 1; break;
    case 255: x = 2; break;
    case -2: x = 3; break;
    case 5: x = 4; break;
    }
    switch ((ulong)a << 32 | b) {
    case 1: x += 10; break;
    case 0x100000000: x += 20; break;
    case 0x100000001: x += 30; break;
    case 0xffffffff: x += 40; break;
    case ULONG_MAX: x += 50; break;
    }
    RESULT = x;
}

// template: state_machine
kernel void state_machine(ARGUMENTS) {
    uint x = B, state = A & 3;
    for (uint step = 0; step < 9; step++) {
        switch (state) {
        case 0: state = x & 1 ? 2 : 1; break;
        case 1: state = 3; x += step; continue;
        case 2: state = x >> 3 & 3; break;
        default: state = 0; step++;
        }
        x = MIX(x, state);
    }
    RESULT = x;
}

// template: forward
kernel void forward(ARGUMENTS) {
    uint a = A, x = B;
    if (a & 1)
        goto second;
    if (x & 2)
        goto third;
    x = MIX(x, 1);
    if (a & 2)
        goto done;
second:
    x = MIX(x, 2);
    if (x & 4)
        goto done;
third:
    x = MIX(x, 3);
done:
    RESULT = x;
}

// template: backward
kernel void backward(ARGUMENTS) {
    uint left = A % 11, x = B;
again:
    x = MIX(x, left);
    if (left > 5 && x & 2) {
        left -= 3;
        goto again;
    }
    x ^= x >> 7;
    if (left--)
        goto again;
    RESULT = x;
}

// template: out_of_loops
kernel void out_of_loops(ARGUMENTS) {
    uint a = A, x = B, i, j;
    for (i = 0; i < 4; i++) {
        for (j = 0; j <= a % 5; j++) {
            x = MIX(x, j);
            if (x % 11 == 0)
                goto found;
            if (x % 7 == 0)
                goto next;
        }
        x += 100;
    next:;
    }
    j = 9;
found:
    RESULT = MIX(MIX(x, i), j);
}

// template: into_other_branch
kernel void into_other_branch(ARGUMENTS) {
    uint a = A, x = B;
    if (a & 1) {
        x = MIX(x, 1);
        if (x & 4)
            goto inside;
        x = MIX(x, 2);
    } else if (x & 1) {
        x = MIX(x, 3);
    inside:
        x = MIX(x, a);
    }
    RESULT = x;
}

// template: guards
kernel void guards(ARGUMENTS) {
    uint a = A, b = B;
    RESULT = 1;
    if (a == b)
        return;
    RESULT = MIX(a, b);
    if (a & 1) {
        if (b & 2)
            return;
        RESULT += 5;
    } else if (b > a) {
        RESULT = 2;
        return;
    }
    RESULT ^= 0xff00;
}

// template: from_loops
kernel void from_loops(ARGUMENTS) {
    uint a = A, x = B;
    for (uint i = 0; i < a % 6; i++)
        for (uint j = 0; j < 3; j++) {
            RESULT = x = MIX(x, i + j);
            if (x % 9 == 0)
                return;
        }
    RESULT = ~x;
}

// template: from_function first_set
uint first_set(uint bits, uint from) {
    if (!bits)
        return 99;
    for (uint i = from; i < 32; i++)
        if (bits >> i & 1)
            return i;
    return 50 + from;
}

kernel void from_function(ARGUMENTS) {
    uint a = A, b = B;
    RESULT = MIX(first_set(b, a & 31), b & 1 ? first_set(a, 2) : 7);
}
