// utests/extension/kernel_clock.rs defines:
//   READ       the function that gives a ulong: clock_read_device
//   READ_HILO  the one that gives a uint2: clock_read_hilo_device

// template: sample_clock
kernel void sample_clock(global uint *out) {
    ulong first = READ(), last = first;
    // A slow clock ticks at last.
    for (uint polls = 0; last == first && polls < 1 << 22; polls++)
        last = READ();
    out[0] = last != first;

    // The clock may wrap around once.
    uint steps_back = 0;
    for (uint round = 0; round < 8; round++) {
        uint2 halves = READ_HILO();
        ulong joined = upsample(halves.hi, halves.lo), next = READ();
        steps_back += (joined < last) + (next < joined);
        last = next;
    }
    out[1] = steps_back;
}
