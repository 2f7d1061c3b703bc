// Each work-item adds to one counter after the other, and each counter gets an amount of its own.
//
// utests/bench/atomic.rs defines:
//   COUNTERS  a power of two: 4096
//   TRIPS     the additions of each work-item: 8

// template: add_in_global
kernel void add_in_global(global uint *totals) {
    for (uint trip = 0; trip < TRIPS; trip++) {
        uint counter = (get_global_id(0) + trip) % COUNTERS;
        atomic_add(&totals[counter], 2 * counter + 1);
    }
}

// template: add_in_local
kernel void add_in_local(global uint *totals) {
    local uint own[COUNTERS];
    for (uint counter = get_local_id(0); counter < COUNTERS; counter += get_local_size(0))
        own[counter] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint trip = 0; trip < TRIPS; trip++) {
        uint counter = (get_global_id(0) + trip) % COUNTERS;
        atomic_add(&own[counter], 2 * counter + 1);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint counter = get_local_id(0); counter < COUNTERS; counter += get_local_size(0))
        atomic_add(&totals[counter], own[counter]);
}
