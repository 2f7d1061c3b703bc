// Variables that belong to a program, for utests/runtime/programs/sample.rs. It defines:
//   SEED  a number that no other build of this file has

global char odd = 3;
global int total = SEED;
global int aligned[3] __attribute__((aligned(128))) = {7, 8, 9};
global int zeroed[10000];
global int *global middle = &aligned[1];
constant int steps[2] = {10, 20};
constant int *constant step_table[2] = {&steps[1], &steps[0]};

int next_ticket(void) {
    static global int ticket = 500;
    return ticket++;
}

// Gives each variable's value, and then changes it.
kernel void advance(global int *dst) {
    dst[0] = odd++;
    dst[1] = total;
    total += *step_table[odd < 0];
    dst[2] = aligned[1];
    // A driver that has lost the initialisers then fails without a crash.
    if (middle == &aligned[1])
        *middle += 2;
    dst[3] = zeroed[9999]--;
    dst[4] = next_ticket();
    // Through memory, so that the compiler cannot answer from the attribute.
    volatile uintptr_t address = (uintptr_t)aligned;
    dst[5] = address % 128;
}

kernel void read_total(global int *dst) {
    *dst = total;
}
