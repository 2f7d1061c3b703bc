// The least work that still shows how many launches have run.

kernel void count(global uint *total, uint amount) {
    if (get_global_id(0) == 0)
        *total += amount;
}
