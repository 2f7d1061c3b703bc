// Each work-item makes a RESULT from the words A and B. utests/compiler/loops.rs has the same in Rust.
//
// utests/compiler/snippet.rs defines:
//   A_INDEX  get_global_id(0); in a `uniform` case get_group_id(0), so that a work-group shares A
// utests/compiler/loops.rs defines, for `many_iterations`:
//   INNER    the count of the inner loop: 1 or inner

#define ARGUMENTS global uint *out, global const uint2 *in, global uint *work, constant uint *table, local uint *shared
#define A in[A_INDEX].x
#define B in[get_global_id(0)].y
#define RESULT out[get_global_id(0)]
#define MIX(x, y) ((x) * 31u + (y))
// Eight words of global memory that the work-item has to itself.
#define WORK (work + 8 * get_global_id(0))

// template: break_and_continue
kernel void break_and_continue(ARGUMENTS) {
    uint a = A, x = B;
    for (uint i = 0; i < a % 7; i++) {
        if (x & 4) {
            x += 3;
            continue;
        }
        for (uint j = i; j < 6; j++) {
            x = MIX(x, j);
            if (x % 5 == 0)
                break;
        }
        if (x % 3 == 0)
            break;
    }
    RESULT = x;
}

// template: do_while_continue
kernel void do_while_continue(ARGUMENTS) {
    uint left = A % 6, x = B;
    do {
        x = MIX(x, left);
        if (x & 2)
            continue;
        x >>= 1;
    } while (left--);
    RESULT = x;
}

// template: rotating_values
kernel void rotating_values(ARGUMENTS) {
    uint a = A, x = B, y = a, z = 1, before = 0;
    for (uint i = 0; i < a % 19; i++) {
        before = x;
        x = y;
        y = z;
        z = before + (i & 1);
    }
    RESULT = MIX(MIX(MIX(x, y), z), before);
}

// template: counter_after_exit
// The counter is the same for all items inside the loop, and differs after it.
kernel void counter_after_exit(ARGUMENTS) {
    uint a = A, b = B, i = 0, word;
    while (1) {
        word = table[i];
        if ((word ^ b) % 5 == 0 || i == a % 16)
            break;
        i++;
    }
    RESULT = MIX(word, i);
}

// template: wrapping_counters
kernel void wrapping_counters(ARGUMENTS) {
    uint a = A, b = B, x = 0;
    for (uchar i = 250 + a % 5; i != b % 7; i++)
        x = MIX(x, i);
    for (uint i = a; i != a + 12; i += 3)
        x = MIX(x, i < a);
    for (int i = b % 5; i >= -3; i -= 2)
        x = MIX(x, i);
    RESULT = x;
}

// template: sums_of_counter
// A compiler may put formulas in place of these.
kernel void sums_of_counter(ARGUMENTS) {
    uint a = A, b = B, sum = 0, squares = 0;
    for (uint i = 0; i < a % 23; i++) {
        sum += b + i;
        squares += sum * i;
    }
    RESULT = MIX(sum, squares);
}

// template: invariant_branch
// The division must not be made ahead of its guard.
kernel void invariant_branch(ARGUMENTS) {
    uint a = A, b = B, x = 3;
    for (uint i = 0; i < b % 9; i++)
        x = a ? MIX(x, b / a) : x + i;
    RESULT = x;
}

// template: carried_through_memory
kernel void carried_through_memory(ARGUMENTS) {
    uint a = A, distance = 1 + a % 3;
    WORK[0] = WORK[1] = WORK[2] = B;
    for (uint i = 3; i < 8; i++)
        WORK[i] = MIX(WORK[i - distance], i);
    RESULT = WORK[7] ^ WORK[a & 7];
}

// template: long_body
#define STEP x = MIX(x, a) ^ x >> 9;
#define TIMES_4(code) code code code code
kernel void long_body(ARGUMENTS) {
    uint a = A, x = B;
    for (uint left = x % 16 == 1 ? 2 : 0; left; left--) {
        TIMES_4(TIMES_4(TIMES_4(STEP STEP)))
    }
    RESULT = x;
}

// template: many_live_values
kernel void many_live_values(ARGUMENTS) {
    uint a = A;
    uint16 steps = (uint16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    uint16 p = B + steps, q = p * p, r = q ^ a, s = r + p;
    for (uint i = 0; i < a % 4; i++) {
        p += s.s123456789abcdef0;
        q ^= p;
        r += q;
        s = MIX(s, r);
    }
    uint16 all = p ^ q ^ r ^ s;
    uint4 some = all.s0123 + all.s4567 + all.s89ab + all.scdef;
    RESULT = some.x + some.y + some.z + some.w;
}

// template: many_iterations
kernel void many_iterations(global uint *out, global const uint *counts, uint inner) {
    uint x = get_global_id(0);
    for (uint i = 0; i < counts[get_global_id(0)]; i++)
        for (uint j = 0; j < INNER; j++)
            x = (x ^ x >> 15) * 0x2c1b3c6d + i;
    out[get_global_id(0)] = x;
}
