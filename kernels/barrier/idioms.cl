// Everyday uses of barriers in one-dimensional groups. How each is spelled is the point, so they
// share little. `tile` has two words for each work-item, and `scratch` one.

#define PARAMETERS global uint *out, global const uint *in, global uint *scratch, local uint *tile, uint n
#define ME get_local_id(0)
#define SIZE get_local_size(0)
#define ITEM get_global_id(0)
#define SYNC barrier(CLK_LOCAL_MEM_FENCE)

// template: sum_halving
kernel void sum_halving(PARAMETERS) {
    tile[ME] = in[ITEM];
    for (size_t half_size = SIZE / 2; half_size > 0; half_size /= 2) {
        SYNC;
        if (ME < half_size)
            tile[ME] += tile[ME + half_size];
    }
    if (ME == 0)
        out[ITEM] = tile[0];
}

// template: sum_folding
kernel void sum_folding(PARAMETERS) {
    uint me = ME, left = SIZE;
    tile[me] = in[ITEM];
    SYNC;
    while (left > 1) {
        uint kept = (left + 1) / 2;
        if (me + kept < left)
            tile[me] += tile[me + kept];
        left = kept;
        SYNC;
    }
    if (me == 0)
        out[ITEM] = tile[0];
}

// template: sum_pairs_by_mask
kernel void sum_pairs_by_mask(PARAMETERS) {
    tile[ME] = in[ITEM];
    SYNC;
    for (uint reach = 1; reach < SIZE; reach <<= 1) {
        if (ME + reach < SIZE && !(ME & (reach + reach - 1)))
            tile[ME] += tile[ME + reach];
        SYNC;
    }
    if (ME == 0)
        out[ITEM] = tile[0];
}

// template: sum_pairs_by_remainder
kernel void sum_pairs_by_remainder(PARAMETERS) {
    int me = ME, size = SIZE;
    tile[me] = in[ITEM];
    SYNC;
    for (int reach = 1; reach < size; reach *= 2) {
        if (me % (2 * reach) == 0 && me + reach < size)
            tile[me] += tile[me + reach];
        SYNC;
    }
    if (me == 0)
        out[ITEM] = tile[0];
}

// template: sum_pairs_by_index
kernel void sum_pairs_by_index(PARAMETERS) {
    tile[ME] = in[ITEM];
    uint reach = 1;
    do {
        SYNC;
        size_t at = 2 * reach * ME;
        if (at + reach < SIZE)
            tile[at] += tile[at + reach];
    } while ((reach *= 2) < SIZE);
    if (ME == 0)
        out[ITEM] = tile[0];
}

// template: sum_unrolled
#define LEVEL(reach) \
    if (SIZE > reach) { \
        if (ME < reach && ME + reach < SIZE) \
            tile[ME] += tile[ME + reach]; \
        SYNC; \
    }
kernel void sum_unrolled(PARAMETERS) {
    tile[ME] = in[ITEM];
    SYNC;
    LEVEL(64) LEVEL(32) LEVEL(16) LEVEL(8) LEVEL(4) LEVEL(2) LEVEL(1)
    if (ME == 0)
        out[ITEM] = tile[0];
}

// template: sum_by_leader
kernel void sum_by_leader(PARAMETERS) {
    tile[ME] = in[ITEM];
    SYNC;
    if (ME != 0)
        return;
    uint sum = 0;
    for (size_t at = 0; at < SIZE; at++)
        sum += tile[at];
    out[ITEM] = sum;
}

// template: sum_in_global_memory
kernel void sum_in_global_memory(PARAMETERS) {
    scratch[ITEM] = in[ITEM];
    for (size_t reach = 1; reach < SIZE; reach *= 2) {
        barrier(CLK_GLOBAL_MEM_FENCE);
        if (ME % (2 * reach) == 0 && ME + reach < SIZE)
            scratch[ITEM] += scratch[ITEM + reach];
    }
    if (ME == 0)
        out[ITEM] = scratch[ITEM];
}

// template: sum_by_atomics
kernel void sum_by_atomics(PARAMETERS) {
    local uint total;
    if (ME == SIZE - 1)
        total = 0;
    SYNC;
    atomic_add(&total, in[ITEM]);
    SYNC;
    if (ME == 0)
        out[ITEM] = total;
}

// template: scan_in_place
kernel void scan_in_place(PARAMETERS) {
    tile[ME] = in[ITEM];
    for (uint reach = 1; reach < SIZE; reach *= 2) {
        SYNC;
        uint before = ME >= reach ? tile[ME - reach] : 0;
        SYNC;
        tile[ME] += before;
    }
    out[ITEM] = tile[ME];
}

// template: scan_swapping_buffers
kernel void scan_swapping_buffers(PARAMETERS) {
    local uint *from = tile, *to = tile + SIZE;
    from[ME] = in[ITEM];
    SYNC;
    for (size_t reach = 1; reach < SIZE; reach *= 2) {
        if (ME >= reach)
            to[ME] = from[ME] + from[ME - reach];
        else
            to[ME] = from[ME];
        SYNC;
        local uint *written = to;
        to = from;
        from = written;
    }
    out[ITEM] = from[ME];
}

// template: scan_up_and_down
kernel void scan_up_and_down(PARAMETERS) {
    uint me = ME, reach = 1;
    tile[me] = in[ITEM];
    for (; reach < SIZE; reach *= 2) {
        SYNC;
        uint at = (me + 1) * 2 * reach - 1;
        if (at < SIZE)
            tile[at] += tile[at - reach];
    }
    while (reach /= 2) {
        SYNC;
        uint at = (me + 1) * 2 * reach - 1;
        if (at + reach < SIZE)
            tile[at + reach] += tile[at];
    }
    SYNC;
    out[ITEM] = tile[me];
}

// template: scan_taking_turns
kernel void scan_taking_turns(PARAMETERS) {
    local uint running;
    for (size_t turn = 0; turn < SIZE; turn++) {
        if (ME == turn)
            out[ITEM] = running = in[ITEM] + (turn ? running : 0);
        SYNC;
    }
}

// template: sort_until_settled
// The number of rounds depends on the data, through a flag in local memory.
kernel void sort_until_settled(PARAMETERS) {
    local int moved;
    tile[ME] = in[ITEM];
    do {
        SYNC;
        if (ME == 0)
            moved = 0;
        for (uint parity = 0; parity < 2; parity++) {
            SYNC;
            if (ME % 2 == parity && ME + 1 < SIZE && tile[ME] > tile[ME + 1]) {
                uint larger = tile[ME];
                tile[ME] = tile[ME + 1];
                tile[ME + 1] = larger;
                atomic_inc(&moved);
            }
        }
        SYNC;
    } while (moved);
    out[ITEM] = tile[ME];
}

// template: guard_with_untaken_return
// The inner condition contradicts the outer one, but only at run time: `scratch` holds `n`.
kernel void guard_with_untaken_return(PARAMETERS) {
    size_t me = ME, bound = scratch[0];
    tile[me] = 1;
    SYNC;
    if (me < n) {
        if (me >= bound)
            return;
        tile[me] = in[ITEM];
    }
    SYNC;
    out[ITEM] = tile[SIZE - 1 - me];
}

// template: diverge_after_conditional_barrier
kernel void diverge_after_conditional_barrier(PARAMETERS) {
    int me = ME, item = ITEM;
    if (n) {
        barrier(CLK_GLOBAL_MEM_FENCE);
        if (me > 0) {
            out[item] = in[item];
            if (get_group_id(0) == 0)
                scratch[me] = 0;
        }
    }
}

// template: state_machine
kernel void state_machine(PARAMETERS) {
    uint value = in[ITEM];
    for (int state = 0; state < (int)n; state++) {
        switch (state % 3) {
        case 0:
            value ^= 0xf0;
            SYNC;
            break;
        case 1:
            value -= 9;
            SYNC;
            continue;
        default:
            value *= 7;
        }
        value += 2;
    }
    out[ITEM] = value;
}
