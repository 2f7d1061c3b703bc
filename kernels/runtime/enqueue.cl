// Each parent is one work-item. It stores 1 in `*accepted` if every enqueue succeeded.

// template: child_captures
kernel void child_captures(global uint *values, uint count, uint amount, global int *accepted) {
    uint captured = amount + 1;
    *accepted = enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(count), ^{
        values[get_global_id(0)] = values[get_global_id(0)] * 31 + captured;
    }) == CLK_SUCCESS;
}

// template: child_waits_for_parent
kernel void child_waits_for_parent(global uint *values, uint count, uint amount, global int *accepted) {
    *accepted = enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(count), ^{
        values[get_global_id(0)] = values[get_global_id(0)] * 31 + amount + 2;
    }) == CLK_SUCCESS;
    for (uint i = 0; i < count; i++)
        values[i] = values[i] * 31 + amount + 1;
}

// template: children_follow_events
// The first child is held back by a user event until the second has been enqueued behind a marker.
kernel void children_follow_events(global uint *values, uint count, uint amount, global int *accepted) {
    queue_t queue = get_default_queue();
    clk_event_t gate = create_user_event(), first, marker;
    int status = enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(count), 1, &gate, &first, ^{
        values[get_global_id(0)] = values[get_global_id(0)] * 31 + amount + 1;
    });
    status |= enqueue_marker(queue, 1, &first, &marker);
    status |= enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(count), 1, &marker, NULL, ^{
        values[get_global_id(0)] = values[get_global_id(0)] * 31 + amount + 2;
    });
    *accepted = status == CLK_SUCCESS && is_valid_event(gate);
    set_user_event_status(gate, CL_COMPLETE);
    release_event(gate);
    release_event(first);
    release_event(marker);
}

// template: child_has_local_memory
kernel void child_has_local_memory(global uint *values, uint count, uint amount, global int *accepted) {
    *accepted = enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(count, 1), ^(local void *memory) {
        volatile local uint *words = memory;
        words[0] = values[get_global_id(0)], words[4] = amount + 1;
        values[get_global_id(0)] = words[0] * 31 + words[4];
    }, 20u) == CLK_SUCCESS;
}

// template: child_has_offset
kernel void child_has_offset(global uint *values, uint count, uint amount, global int *accepted) {
    size_t offset[2] = {5, 9}, items[2] = {count / 3, 3}, group[2] = {1, 1};
    *accepted = enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_2D(offset, items, group), ^{
        size_t i = (get_global_id(1) - 9) * get_global_size(0) + get_global_id(0) - 5;
        if (i < count)
            values[i] = values[i] * 31 + amount + 1;
    }) == CLK_SUCCESS;
}

// template: child_enqueues_again step_and_go_on
void step_and_go_on(global uint *values, uint count, uint amount, global int *accepted) {
    for (uint i = 0; i < count; i++)
        values[i] = values[i] * 31 + amount + 1;
    *accepted = enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(count), ^{
        values[get_global_id(0)] = values[get_global_id(0)] * 31 + amount + 2;
    }) == CLK_SUCCESS;
}

kernel void child_enqueues_again(global uint *values, uint count, uint amount, global int *accepted) {
    enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(1), ^{
        step_and_go_on(values, count, amount, accepted);
    });
}
