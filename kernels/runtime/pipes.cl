// A packet that could not be moved leaves its place in `dst` unwritten.
//
// utests/runtime/pipes.rs defines:
//   T          the packet's type: int
//   COUNT      the number of packets that a kernel moves
//   SCOPED(f)  f, or f with work_group_ or sub_group_ before it
//   REFUSAL    an expression that tries the empty pipe p, and tells whether that failed

// template: write_pipe_plain
kernel void write_pipe_plain(write_only pipe T p, global const T *src, global int *status) {
    for (uint i = 0; i < COUNT; i++)
        status[i] = write_pipe(p, &src[i]);
}

// template: read_pipe_plain
kernel void read_pipe_plain(read_only pipe T p, global T *dst, global int *status) {
    for (uint i = 0; i < COUNT; i++)
        status[i] = read_pipe(p, &dst[i]);
}

// template: write_pipe_reserved
// One work-item, one sub-group or one work-group reserves all packets, and fills them out of order.
kernel void write_pipe_reserved(write_only pipe T p, global const T *src, global int *status) {
    reserve_id_t id = SCOPED(reserve_write_pipe)(p, COUNT);
    if (is_valid_reserve_id(id)) {
        for (int i = COUNT - 1 - (int)get_local_id(0); i >= 0; i -= get_local_size(0))
            status[i] = write_pipe(p, id, i, &src[i]);
        SCOPED(commit_write_pipe)(p, id);
    }
}

// template: read_pipe_reserved
kernel void read_pipe_reserved(read_only pipe T p, global T *dst, global int *status) {
    reserve_id_t id = SCOPED(reserve_read_pipe)(p, COUNT);
    if (is_valid_reserve_id(id)) {
        for (int i = COUNT - 1 - (int)get_local_id(0); i >= 0; i -= get_local_size(0))
            status[i] = read_pipe(p, id, i, &dst[i]);
        SCOPED(commit_read_pipe)(p, id);
    }
}

// template: count_packets
kernel void count_packets(read_only pipe T p, global uint *dst) {
    dst[0] = get_pipe_num_packets(p);
    dst[1] = get_pipe_max_packets(p);
}

// template: read_empty_pipe
kernel void read_empty_pipe(read_only pipe T p, global int *dst) {
    T packet;
    *dst = REFUSAL;
}
