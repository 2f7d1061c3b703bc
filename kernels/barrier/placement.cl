// Barriers in uniform control flow, each followed by work in which the work-items diverge.

#define PARAMETERS global uint *out, global const uint *in, local uint *tile, uint n, uint limit

#define BEGIN \
    uint size = get_local_size(0) * get_local_size(1) * get_local_size(2); \
    uint me = (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0); \
    uint item = (get_global_id(2) * get_global_size(1) + get_global_id(1)) * get_global_size(0) + get_global_id(0); \
    uint v = in[item], side = 0

// Takes in the value of the item at the other end of the group. The halves of `tile` alternate,
// so one barrier is enough.
#define MEET \
    tile[side + me] = v; \
    barrier(CLK_LOCAL_MEM_FENCE); \
    v = v * 3 + tile[side + size - 1 - me]; \
    side = size - side

#define STEP(k) MEET; WORK(k)

// utests/barrier/placement.rs defines WORK as one of these. Every local id is below `limit`.
#define plain(k) out[item] = v += k

// Unlike the others, it gives another result if a driver runs it twice.
#define update_in_memory(k) out[item] += v + k

#define nested_branch(k) \
    if (me >= 2) { \
        out[item] = v += k; \
        if (get_group_id(0) == 1) \
            out[item] = v ^= 0x5500; \
    }

#define varying_loop(k) \
    for (uint turn = 0; turn < me % 4; turn++) \
        out[item] = v = v * 5 + k

#define varying_switch(k) \
    switch (v >> 30) { \
    case 0: v += k; \
    case 1: out[item] = v; break; \
    case 3: out[item] = v = ~v; \
    }

#define untaken_return(k) \
    if (me % 3 != 1) { \
        if (me >= limit) \
            return; \
        out[item] = v += k; \
    }

// template: in_sequence
kernel void in_sequence(PARAMETERS) {
    BEGIN;
    STEP(1);
    STEP(2);
}

// template: in_branch
kernel void in_branch(PARAMETERS) {
    BEGIN;
    out[item] = v;
    if (n > 1) {
        STEP(1);
    }
}

// template: in_both_branches
kernel void in_both_branches(PARAMETERS) {
    BEGIN;
    if ((n + get_group_id(0)) % 2) {
        STEP(1);
    } else {
        STEP(2);
        if (n > 2) {
            STEP(3);
        }
    }
    WORK(4);
}

// template: after_return
kernel void after_return(PARAMETERS) {
    BEGIN;
    STEP(1);
    if (get_group_id(0) >= n)
        return;
    STEP(2);
}

// template: in_for_loop
kernel void in_for_loop(PARAMETERS) {
    BEGIN;
    for (uint round = 0; round < n + get_group_id(0); round++) {
        STEP(round);
    }
}

// template: in_loop_with_break
kernel void in_loop_with_break(PARAMETERS) {
    BEGIN;
    uint round = 0;
    while (true) {
        STEP(1);
        if (round++ == n)
            break;
        STEP(2);
    }
}

// template: in_loop_with_continue
kernel void in_loop_with_continue(PARAMETERS) {
    BEGIN;
    uint round = 0;
    do {
        WORK(1);
        if (round % 3 == 1)
            continue;
        STEP(round);
    } while (++round < n);
}

// template: in_nested_loops
kernel void in_nested_loops(PARAMETERS) {
    BEGIN;
    for (uint outer = 0; outer < n; outer++) {
        for (uint inner = 0; inner < outer; inner++) {
            STEP(inner);
        }
        WORK(9);
    }
}

// template: in_branches_in_loops
// A branch holds nothing but its barrier, so several paths lead from one barrier to the next and to the loop's end.
kernel void in_branches_in_loops(PARAMETERS) {
    BEGIN;
    for (uint outer = 0; outer < 2; outer++) {
        for (uint inner = 0; inner < 2; inner++) {
            WORK(outer + 1);
            if (n > get_group_id(0))
                barrier(CLK_LOCAL_MEM_FENCE);
            if (n > 1)
                barrier(CLK_GLOBAL_MEM_FENCE);
            WORK(inner + 3);
        }
    }
}

// template: in_switch
kernel void in_switch(PARAMETERS) {
    BEGIN;
    for (uint round = 0; round <= n; round++) {
        switch (round % 4) {
        case 0: STEP(1);
        case 1: STEP(2); break;
        case 2: MEET; continue;
        }
        WORK(3);
    }
}

// template: with_goto
kernel void with_goto(PARAMETERS) {
    BEGIN;
    uint round = 0;
again:
    STEP(1);
    if (round == n)
        goto done;
    round++;
    MEET;
    goto again;
done:
    WORK(2);
}

// template: in_called_function meet meet_often
__attribute__((noinline)) uint meet(uint v, local uint *tile, uint me, uint size, uint *next_side) {
    uint side = *next_side;
    MEET;
    *next_side = side;
    return v;
}

uint meet_often(uint times, uint v, local uint *tile, uint me, uint size, uint *side) {
    while (times--)
        v = meet(v, tile, me, size, side);
    return v;
}

kernel void in_called_function(PARAMETERS) {
    BEGIN;
    v = meet(v, tile, me, size, &side);
    WORK(1);
    v = meet_often(n, v, tile, me, size, &side);
    WORK(2);
}
