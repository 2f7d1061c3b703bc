// utests/barrier/fences.rs defines:
//   BARRIER           the call under test: barrier(CLK_LOCAL_MEM_FENCE)
//   WRITTEN, RELAYED  the memory that carries values past the first and the second barrier: in_local or in_global

// template: exchange
// Each work-item takes the value at the other end of its group, and then that of the next item.
kernel void exchange(global uint *out, global const uint *in, global uint *in_global, local uint *in_local, uint room) {
    size_t size = get_local_size(0) * get_local_size(1) * get_local_size(2);
    size_t me = (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0);
    size_t item = (get_global_id(2) * get_global_size(1) + get_global_id(1)) * get_global_size(0) + get_global_id(0);
    in_global += ((get_group_id(2) * get_num_groups(1) + get_group_id(1)) * get_num_groups(0) + get_group_id(0)) * room;
    WRITTEN[me] = in[item];
    BARRIER;
    RELAYED[room / 2 + me] = WRITTEN[size - 1 - me] * 3;
    BARRIER;
    out[item] = RELAYED[room / 2 + (me + 1) % size];
}
