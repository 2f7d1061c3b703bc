// utests/barrier/async_copy.rs defines, for `async_copy`:
//   T                             the type that is copied: int4
//   COPY(in_global, in_local, n)  the call under test: async_work_group_copy(in_local, in_global, n, 0)
// and T for `prefetch_rest` too.
// The harness repeats a block marked `each part` for each case that shares the kernel, with PART as its number.

#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define ME get_local_id(0)
#define SIZE get_local_size(0)
#define FIRST (get_group_id(0) * SIZE)

// template: async_copy
// Each group has `room` elements of `memory`, and as many of `tiles` that hold its tile before and after.
kernel void async_copy(global T *memory, global T *tiles, local T *tile, uint room, uint count, uint stride, uint part) {
    memory += get_group_id(0) * room;
    tiles += get_group_id(0) * room;
    for (size_t at = ME; at < room; at += SIZE)
        tile[at] = tiles[at];
    barrier(CLK_LOCAL_MEM_FENCE);
    event_t done;
    // each part
    done = COPY(memory + 1, tile + 2, part == PART ? count : 0);
    wait_group_events(1, &done);
    // end part
    for (size_t at = ME; at < room; at += SIZE)
        tiles[room - 1 - at] = tile[room - 1 - at];
}

// template: prefetch_rest
// From byte `first` on, `memory` has an element for each work-item, which reports that element's first byte.
kernel void prefetch_rest(global uchar *out, global const uchar *memory, uint first, uint part) {
    size_t i = get_global_id(0);
    // each part
    if (part == PART) {
        global const T *mine = (global const T *)(memory + first) + i;
        prefetch(mine, get_global_size(0) - i);
        out[i] = *(global const uchar *)mine;
    }
    // end part
}

// The kernels below have the parameters of idioms.cl, and reverse each group's values.
// template: one_event
kernel void one_event(global uint *out, global const uint *in, global uint *scratch, local uint *tile, uint n) {
    event_t arrived = async_work_group_copy(tile, in + FIRST, SIZE, 0);
    wait_group_events(1, &arrived);
    out[FIRST + ME] = tile[SIZE - 1 - ME];
}

// template: shared_event
kernel void shared_event(global uint *out, global const uint *in, global uint *scratch, local uint *tile, uint n) {
    event_t arrived = async_work_group_copy(tile, in + FIRST + SIZE - 1, 1, 0);
    for (size_t at = 1; at < SIZE; at++)
        arrived = async_work_group_copy(tile + at, in + FIRST + SIZE - 1 - at, 1, arrived);
    wait_group_events(1, &arrived);
    out[FIRST + ME] = tile[ME];
}

// template: event_list
kernel void event_list(global uint *out, global const uint *in, global uint *scratch, local uint *tile, uint n) {
    event_t arrived[2];
    arrived[0] = async_work_group_strided_copy(tile, in + FIRST, (SIZE + 1) / 2, 2, 0);
    arrived[1] = async_work_group_copy(tile + SIZE, in + FIRST, SIZE, 0);
    wait_group_events(2, arrived);
    size_t mirror = SIZE - 1 - ME;
    out[FIRST + ME] = tile[mirror % 2 ? SIZE + mirror : mirror / 2];
}

// template: round_trip fetch
__attribute__((noinline)) void fetch(local uint *to, global const uint *from) {
    event_t arrived = async_work_group_copy(to, from, SIZE, 0);
    wait_group_events(1, &arrived);
}

kernel void round_trip(global uint *out, global const uint *in, global uint *scratch, local uint *tile, uint n) {
    fetch(tile, in + FIRST);
    tile[SIZE + ME] = tile[SIZE - 1 - ME];
    barrier(CLK_LOCAL_MEM_FENCE);
    event_t left = async_work_group_copy(out + FIRST, tile + SIZE, SIZE, 0);
    wait_group_events(1, &left);
}

// template: after_prefetch
kernel void after_prefetch(global uint *out, global const uint *in, global uint *scratch, local uint *tile, uint n) {
    prefetch(in + FIRST + ME, SIZE - ME);
    out[FIRST + ME] = in[FIRST + SIZE - 1 - ME];
}
