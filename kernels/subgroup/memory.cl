// Sub-groups that work on memory together. Each kernel first records its layout; the host then
// gives each sub-group a region of its own, which starts at `starts[item]`.
//
// utests/subgroup/barrier.rs defines, for `pass_around`:
//   MEMORY    in_local or in_global
//   FENCE     the barrier's arguments: CLK_LOCAL_MEM_FENCE
// utests/subgroup/block.rs defines, for `block` and `image_block`:
//   FUNCTION  the function under test: intel_sub_group_block_read_us4
//   T         the type of each lane's value: ushort4
//   ELEMENT   the type of its components: ushort
//   WRITES    1 for a write, 0 for a read
//   IS_LOCAL  1 for a block in local memory, 0 for one in global memory
//   ACCESS    read_only or write_only
// The harness repeats a block marked `each part` for each case that shares the kernel, with PART as its number.

#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif

// Groups follow each other on the last axis.
#define GROUP (get_group_id(0) + get_group_id(1) + get_group_id(2))
#define ITEM ((get_global_id(2) * get_global_size(1) + get_global_id(1)) * get_global_size(0) + get_global_id(0))
#define LANE_IDS (uint4)(get_sub_group_id(), get_sub_group_local_id(), get_max_sub_group_size(), 0)

// template: pass_around
// In each round every lane leaves its value in memory and takes that of a lane further on.
kernel void pass_around(global uint4 *lane_ids, global const uint *starts, global const uint *rounds,
                        global const uint *members, global uint *values, global uint *in_global,
                        local uint *in_local) {
    size_t item = ITEM;
    lane_ids[item] = LANE_IDS;
    in_global += GROUP * get_local_size(0) * get_local_size(1) * get_local_size(2);
    uint start = starts[item], lane = get_sub_group_local_id(), value = values[item];
    for (uint round = 1; round <= rounds[item]; round++) {
        MEMORY[start + lane] = value;
        sub_group_barrier(FENCE);
        value = value * 3 + MEMORY[start + (lane + round) % members[item]];
        sub_group_barrier(FENCE);
    }
    values[item] = value;
}

// template: block
// Each group has `span` bytes of `memory`; with none, only the layout is recorded.
kernel void block(global uint4 *lane_ids, global const uint *starts, global uchar *memory, global void *values,
                  local ulong2 *staging, uint span, uint part) {
    size_t item = ITEM;
    lane_ids[item] = LANE_IDS;
    global uchar *in_global = memory + GROUP * span;
    local uchar *in_local = (local uchar *)staging;
#if IS_LOCAL
    event_t copy = async_work_group_copy(in_local, in_global, span, 0);
    wait_group_events(1, &copy);
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
    // each part
    if (part == PART && span > 0) {
#if IS_LOCAL
        local ELEMENT *p = (local ELEMENT *)(in_local + starts[item]);
#else
        global ELEMENT *p = (global ELEMENT *)(in_global + starts[item]);
#endif
#if WRITES
        FUNCTION(p, ((global T *)values)[item]);
#else
        ((global T *)values)[item] = FUNCTION(p);
#endif
    }
    // end part
#if IS_LOCAL
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    copy = async_work_group_copy(in_global, in_local, span, 0);
    wait_group_events(1, &copy);
#endif
}

// template: image_block
// Each group has `span` bytes of the image, in whole rows; with none, only the layout is recorded.
kernel void image_block(global uint4 *lane_ids, global const uint *starts, ACCESS image2d_t image,
                        global void *values, uint pitch, uint span, uint part) {
    size_t item = ITEM;
    lane_ids[item] = LANE_IDS;
    // each part
    if (part == PART && span > 0) {
        uint start = GROUP * span + starts[item];
        int2 byte_coord = (int2)(start % pitch, start / pitch);
#if WRITES
        FUNCTION(image, byte_coord, ((global T *)values)[item]);
#else
        ((global T *)values)[item] = FUNCTION(image, byte_coord);
#endif
    }
    // end part
}
