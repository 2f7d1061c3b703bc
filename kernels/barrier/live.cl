// Private values that each work-item must find unchanged after a barrier. The parameters are those of idioms.cl.

#define PARAMETERS global uint *out, global const uint *in, global uint *scratch, local uint *tile, uint n
#define ME get_local_id(0)
#define MIRROR (get_local_size(0) - 1 - ME)
#define ITEM get_global_id(0)
#define SYNC barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)

// template: narrow_scalars
kernel void narrow_scalars(PARAMETERS) {
    volatile global const uint *mine = in + ITEM;
    char low = as_char((uchar)*mine);
    ushort high = *mine >> 16;
    bool odd = *mine & 0x100;
    float real = *mine >> 8;
    SYNC;
    out[ITEM] = (uint)low + (odd ? high : 5) + (uint)real;
}

// template: vectors
kernel void vectors(PARAMETERS) {
    volatile global const uint *mine = in + ITEM;
    uchar3 bytes = convert_uchar3((uint3)*mine >> (uint3)(0, 8, 16));
    uint16 wide = *mine * (uint16)(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16);
    SYNC;
    out[ITEM] = bytes.x + bytes.z + shuffle(wide, (uint2)(ME, n)).x;
}

// template: array
kernel void array(PARAMETERS) {
    uint multiples[7];
    for (uint at = 0; at < 7; at++)
        multiples[at] = in[ITEM] * (at + 2);
    SYNC;
    multiples[ME % 7] += 1;
    SYNC;
    out[ITEM] = multiples[n] + multiples[ME % 7];
}

// template: aligned_struct
kernel void aligned_struct(PARAMETERS) {
    struct { uchar tag; uint8 lanes; uchar bytes[3]; } kept = { ME, (uint8)in[ITEM], { 1, 2, 3 } };
    kept.bytes[ME % 3] = 40;
    SYNC;
    out[ITEM] = kept.tag + kept.lanes.s5 + kept.bytes[n % 3] + (uint)((size_t)&kept.lanes % 32);
}

// template: pointer_to_private
kernel void pointer_to_private(PARAMETERS) {
    uint first = 1, second = 2;
    uint *chosen = in[ITEM] & 1 ? &first : &second;
    SYNC;
    *chosen = in[ITEM];
    SYNC;
    out[ITEM] = first * 3 + second;
}

// template: pointers_to_memory
kernel void pointers_to_memory(PARAMETERS) {
    local uint *theirs = tile + MIRROR;
    global uint *result = out + ITEM;
    tile[ME] = in[ITEM];
    SYNC;
    *result = *theirs;
}

// template: loaded_from_global
// The place that the value came from is overwritten, so loading it again would be wrong.
kernel void loaded_from_global(PARAMETERS) {
    uint old = scratch[ITEM];
    scratch[ITEM] = in[ITEM];
    SYNC;
    out[ITEM] = old * 3 + scratch[ITEM - ME + MIRROR];
}

// template: loaded_from_local
kernel void loaded_from_local(PARAMETERS) {
    tile[ME] = in[ITEM];
    SYNC;
    uint theirs = tile[MIRROR];
    SYNC;
    tile[ME] = n;
    SYNC;
    out[ITEM] = tile[MIRROR] * 3 + theirs;
}

// template: atomic_result
// The operation has a side effect, so repeating it would be wrong.
kernel void atomic_result(PARAMETERS) {
    uint old = atomic_add(scratch + ITEM, in[ITEM]);
    SYNC;
    out[ITEM] = old * 2 + scratch[ITEM - ME + MIRROR];
}

// template: swapped_in_loop
kernel void swapped_in_loop(PARAMETERS) {
    uint previous = ME, current = in[ITEM];
    for (uint round = 0; round < n; round++) {
        SYNC;
        uint next = previous + current;
        previous = current;
        current = next;
    }
    out[ITEM] = previous;
}

// template: set_in_branch
// Each arm assigns a constant, yet the value differs between work-items.
kernel void set_in_branch(PARAMETERS) {
    uint kind = 10;
    if (in[ITEM] & 4) {
        kind = 20;
        scratch[ITEM] = 0;
    }
    SYNC;
    out[ITEM] = kind;
}

// template: counted_in_loop
kernel void counted_in_loop(PARAMETERS) {
    uint count = 0;
    while (in[ITEM] >> count & 1 && count < 20)
        count++;
    SYNC;
    out[ITEM] = count;
}

// template: changed_parameter
kernel void changed_parameter(PARAMETERS) {
    out += ITEM;
    n += in[ITEM];
    SYNC;
    *out = n;
}
